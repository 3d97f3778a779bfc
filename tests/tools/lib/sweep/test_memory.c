/* Fails each allocation of a sweep's threads in turn. */
#include "tools/formats/spec/axis.h"
#include "tools/formats/spec/load.h"
#include "tools/lib/sweep/sweep.h"

#include <stdatomic.h>
#include <string.h>

#include <cmocka.h>

static atomic_long until_failure = -1;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

void *__wrap_malloc(size_t size)
{
    return until_failure-- == 0 ? NULL : __real_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Returns whether the sweep came to that allocation. */
static bool sweep_with_failure(long allocation, unsigned threads)
{
    ux_arena_t arena = {0};
    static const char *const varied[] = {"ucx=1.18|1.22", "UCX_RNDV_THRESH=1k..8k+1k"};
    ux_sweep_t sweep = {&arena, .shard.count = 1};
    ux_error_t error;
    assert_int_equal(ux_spec_set(&arena, &sweep.space.base, "machine", "laptop", &error), UX_OK);
    for (size_t i = 0; i < UX_COUNT(varied); i++) {
        ux_axis_t axis;
        assert_int_equal(ux_axis_read(&arena, &sweep.space.base, varied[i], &axis, &error), UX_OK);
        assert_int_equal(ux_space_add(&arena, &sweep.space, axis, NULL, &error), UX_OK);
    }
    assert_int_equal(ux_space_finish(&arena, &sweep.space, NULL, &error), UX_OK);
    ux_sweep_open(&sweep, NULL);

    until_failure = allocation;
    const ux_status_t status = ux_sweep_run(&sweep, threads, &error);
    const bool failed = atomic_exchange(&until_failure, -1) < 0;
    assert_int_equal(status, failed ? UX_UNAVAILABLE : UX_OK);
    assert_int_equal(sweep.groups.scenarios, failed ? 0 : 16);
    assert_true(!failed || strstr(error.message, "out of memory") != NULL);
    ux_sweep_close(&sweep);
    ux_arena_free(&arena);
    return failed;
}

static void test_a_thread_with_no_memory_ends_the_sweep_with_an_error(void **state)
{
    (void)state;
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        long allocation = 0;
        while (sweep_with_failure(allocation, threads)) {
            allocation++;
        }
        assert_true(allocation > UX_STAGE_COUNT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_thread_with_no_memory_ends_the_sweep_with_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
