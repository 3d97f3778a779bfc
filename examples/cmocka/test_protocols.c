/* What a communication library might pin down about UCX, on machines that its CI does not have. */
#include <ucxplain_cmocka.h>

static void test_large_gpu_messages_are_read_directly(void **state)
{
    ucxplain_use_machine(state, "dgx-h100");
    ucxplain_use(state, "peer", "inter");
    ucxplain_use(state, "mem", "cuda");
    ucxplain_use(state, "UCX_RNDV_SCHEME", "get_zcopy");
    assert_ucx_protocol(state, "tag_send", 1 << 20, UCXPLAIN_INF, "rndv/get/zcopy");
}

static void test_our_threshold_holds_in_an_old_release(void **state)
{
    ucxplain_use_machine(state, "laptop");
    ucxplain_use(state, "ucx", "1.18");
    ucxplain_use(state, "UCX_RNDV_THRESH", "8k");
    assert_ucx_table(state, "tag_send", "0..92 egr/short sysv/memory", "93..8191 egr/single/bcopy",
                     "8K..inf tag/rndv");
}

static void test_nixl_moves_gpu_memory_with_no_copy(void **state)
{
    ucxplain_use_machine(state, "dgx-h100");
    ucxplain_use(state, "preset", "nixl");
    assert_ucx_policy(state, "gpu-zero-copy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ucxplain_unit_test(test_large_gpu_messages_are_read_directly),
        ucxplain_unit_test(test_our_threshold_holds_in_an_old_release),
        ucxplain_unit_test(test_nixl_moves_gpu_memory_with_no_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
