/* The expected values are those of UCX's own 8-bit floats. */
#include "engine/address/lossy.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void truncates_to_four_bits(void **state)
{
    (void)state;
    assert_true(ux_lossy_latency(300e-9) == 288 / 1e9);
    assert_true(ux_lossy_overhead(91e-9) == 88 / 1e9);
    assert_true(ux_lossy_bandwidth(0x1.ffp33) == 0x1.fp33);
}

static void raises_small_values(void **state)
{
    (void)state;
    assert_true(ux_lossy_latency(1e-9) == 16 / 1e9);
    assert_true(ux_lossy_bandwidth(220 * UX_MIB) == 512 * UX_MIB);
}

static void drops_large_values_to_half_the_limit(void **state)
{
    (void)state;
    assert_true(ux_lossy_overhead(4000e-9) == 3968 / 1e9);
    assert_true(ux_lossy_overhead(50000e-9) == 2048 / 1e9);
    assert_true(ux_lossy_bandwidth(DBL_MAX) == 0x1p41);
}

static void keeps_no_distance(void **state)
{
    (void)state;
    const ux_distance_t none = ux_lossy_distance((ux_distance_t){0, INFINITY});
    assert_true(none.latency == 0 && isinf(none.bandwidth));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truncates_to_four_bits),
        cmocka_unit_test(raises_small_values),
        cmocka_unit_test(drops_large_values_to_half_the_limit),
        cmocka_unit_test(keeps_no_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
