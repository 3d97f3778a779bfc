/* Which interfaces and domains a worker keeps. */
#include "tests/engine/sample_process.h"

/* In order; an auxiliary one is in brackets. */
static const char *open_resources(const sample_t *sample)
{
    const ux_worker_t *worker = sample_worker(sample);
    const char *names = "";
    UX_FOR_EACH_MEMBER (index, worker->open) {
        const ux_resource_t *resource = &worker->resources[index];
        names = ux_format(&sample_arena, resource->auxiliary ? "%s%s[%s]" : "%s%s%s", names,
                          *names ? " " : "", resource->iface->transport);
    }
    return names;
}

static void expands_and_negates_aliases(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"UCX_TLS=sm", "sysv posix cma"},
        {"UCX_TLS=rc", "rc_verbs [ud_verbs] rc_mlx5 [ud_mlx5]"},
        {"UCX_TLS=rc_x,ud_x", "rc_mlx5 ud_mlx5"},
        {"UCX_TLS=self,ud_verbs:aux", "self [ud_verbs]"},
        {"UCX_TLS=^tcp,sm,rc", "self ud_verbs dc_mlx5 ud_mlx5"},
        {"UCX_TLS=^tcp,ib", "self sysv posix cma"},
    };
    for (size_t i = 0; i < UX_COUNT(cases); i++) {
        assert_string_equal(open_resources(&(sample_t){"cpu-ib", .words = cases[i][0]}),
                            cases[i][1]);
    }
}

static void only_new_releases_take_a_device_without_its_port(void **state)
{
    (void)state;
    const char *words = "UCX_TLS=self,ud_x UCX_NET_DEVICES=mlx5_0";
    assert_string_equal(open_resources(&(sample_t){"cpu-ib", words, .release = "1.22"}),
                        "self ud_mlx5");
    assert_string_equal(open_resources(&(sample_t){"cpu-ib", words, .release = "1.20"}), "self");
}

static void limits_the_domains_of_a_component(void **state)
{
    (void)state;
    assert_string_equal(
        open_resources(&(sample_t){"dgx-h100", .words = "UCX_TLS=ud_x UCX_MAX_COMPONENT_MDS=2"}),
        "ud_mlx5 ud_mlx5");
}

static void unified_mode_closes_the_slower_twin(void **state)
{
    (void)state;
    assert_string_equal(
        open_resources(&(sample_t){"cpu-ib", .words = "UCX_TLS=rc,ud UCX_UNIFIED_MODE=y"}),
        "rc_mlx5 ud_mlx5");
}

static void names_the_setting_that_drops_an_interface(void **state)
{
    (void)state;
    const ux_worker_t *worker =
        sample_worker(&(sample_t){"cpu-ib", .words = "UCX_TLS=tcp UCX_NET_DEVICES=eth0"});
    const ux_uct_t *uct = worker->uct;
    const size_t used = (size_t)(ux_find_iface(uct, "tcp", "eth0") - uct->ifaces);
    const size_t other = (size_t)(ux_find_iface(uct, "tcp", "ib0") - uct->ifaces);
    const size_t sysv = (size_t)(ux_find_iface(uct, "sysv", "memory") - uct->ifaces);
    assert_null(ux_worker_explain_iface(&sample_arena, worker, used));
    sample_expect_text(ux_worker_explain_iface(&sample_arena, worker, other), "UCX_NET_DEVICES");
    sample_expect_text(ux_worker_explain_iface(&sample_arena, worker, sysv), "UCX_TLS");
}

static void refuses_to_start_with_nothing(void **state)
{
    (void)state;
    sample_expect_refusal(&(sample_t){"laptop", .words = "UCX_TLS=rc"}, "sable transports");
}

static bool dc_can_put(const sample_t *sample)
{
    const ux_worker_t *worker = sample_worker(sample);
    return (ux_find_iface(worker->uct, "dc_mlx5", "mlx5_0:1")->caps & UX_CAP_PUT_ZCOPY) != 0;
}

static void dc_puts_only_when_something_may_ask(void **state)
{
    (void)state;
    assert_false(dc_can_put(&(sample_t){"cpu-ib", .features = UX_FEATURE_TAG}));
    assert_true(dc_can_put(&(sample_t){"cpu-ib", .features = UX_FEATURE_RMA}));
    assert_true(
        dc_can_put(&(sample_t){"cpu-ib", "UCX_RNDV_SCHEME=put_zcopy", .features = UX_FEATURE_TAG}));
    assert_true(dc_can_put(&(sample_t){"dgx-h100", .features = UX_FEATURE_TAG}));
    assert_false(dc_can_put(&(sample_t){"dgx-h100", "UCX_TLS=dc", .features = UX_FEATURE_TAG}));
}

static void needs_a_copy_transport_to_detect_gpu_memory(void **state)
{
    (void)state;
    const ux_worker_t *with =
        sample_worker(&(sample_t){"dgx-h100", .words = "UCX_TLS=rc,cuda_copy"});
    const ux_worker_t *without = sample_worker(&(sample_t){"dgx-h100", .words = "UCX_TLS=rc"});
    assert_false(ux_worker_overlooks(with, UX_MEM_CUDA));
    assert_true(with->allocators[UX_MEM_CUDA].possible);
    assert_non_null(with->copy_endpoints[UX_MEM_CUDA]);
    assert_true(ux_worker_overlooks(without, UX_MEM_CUDA));
    assert_false(without->allocators[UX_MEM_CUDA].possible);
    assert_null(without->copy_endpoints[UX_MEM_CUDA]);
}

static unsigned adapters_registering_cuda(const char *words)
{
    const ux_worker_t *worker = sample_worker(&(sample_t){"dgx-h100", .words = words});
    const ux_buffer_t buffer = {UX_MEM_CUDA, .sys_dev = 0, .flags = UX_MEM_FLAG_REGISTRABLE};
    return (unsigned)__builtin_popcountll(ux_worker_registering_mds(worker, &buffer) &
                                          worker->network_mds);
}

static void registers_gpu_memory_with_the_nearest_adapters(void **state)
{
    (void)state;
    assert_int_equal(adapters_registering_cuda(""), 8);
    assert_int_equal(adapters_registering_cuda("UCX_MAX_HCA_PER_GPU=3"), 3);
    assert_int_equal(adapters_registering_cuda("UCX_MAX_HCA_PER_GPU=auto"), 1);
    assert_int_equal(adapters_registering_cuda("gpudirect=false"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expands_and_negates_aliases),
        cmocka_unit_test(only_new_releases_take_a_device_without_its_port),
        cmocka_unit_test(limits_the_domains_of_a_component),
        cmocka_unit_test(unified_mode_closes_the_slower_twin),
        cmocka_unit_test(names_the_setting_that_drops_an_interface),
        cmocka_unit_test(refuses_to_start_with_nothing),
        cmocka_unit_test(dc_puts_only_when_something_may_ask),
        cmocka_unit_test(needs_a_copy_transport_to_detect_gpu_memory),
        cmocka_unit_test(registers_gpu_memory_with_the_nearest_adapters),
    };
    return cmocka_run_group_tests(tests, NULL, sample_teardown);
}
