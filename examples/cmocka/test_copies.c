/*
 * Under UCX_MEMTYPE_COPY_ENABLE=n, no protocol copies any type of GPU memory under progress, except
 * the atomics that fetch a result. `./test_copies ucx-prefix=/opt/ucx` asks that of a real build.
 */
#include <fnmatch.h>
#include <ucxplain_cmocka.h>

static void test_only_fetching_atomics_copy(void **state)
{
    ucxplain_result_t *matrix = NULL;
    ucxplain_error_t *error;
    if (ucxplain_protocols("*", *state, &matrix, &error) != UCXPLAIN_OK) {
        fail_msg("%s", ucxplain_error_message(error));
    }
    const ucxplain_value_t *copiers =
        ucxplain_value_get(ucxplain_result_value(matrix), "still_copying");
    for (ptrdiff_t i = 0; i < ucxplain_value_count(copiers); i++) {
        const char *protocol = ucxplain_value_string(ucxplain_value_at(copiers, i));
        print_message("%s still copies\n", protocol);
        assert_int_equal(fnmatch("amo*/[fc]*/mtype", protocol, 0), 0); /* fetch or cswap */
    }
    assert_int_equal(
        ucxplain_value_count(ucxplain_value_get(ucxplain_result_value(matrix), "may_copy")), 0);
    ucxplain_result_free(matrix);
}

int main(int argc, char **argv)
{
    (void)argc;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_only_fetching_atomics_copy, argv + 1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
