/*
 * CMocka assertions over libucxplain.  A failure prints the expected and
 * the actual rows and the reason, at the line of the test.
 *
 *     static void test_rendezvous(void **state)
 *     {
 *         ucxplain_use_machine(state, "dgx-h100");
 *         ucxplain_use(state, "UCX_RNDV_THRESH", "16k");
 *         assert_ucx_protocol(state, "tag_send", 16384, UCXPLAIN_INF, "tag/rndv");
 *     }
 *
 * The state holds the scenario. List such a test with ucxplain_unit_test, which frees it.
 */
#ifndef UCXPLAIN_CMOCKA_H
#define UCXPLAIN_CMOCKA_H

#include "ucxplain.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#ifndef CMOCKA_H_
#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif
#endif

#define ucxplain_unit_test(test) cmocka_unit_test_teardown(test, ucxplain_teardown)

#define ucxplain_scenario_of(state) ((ucxplain_scenario_t *)*(state))

/* Starts a new scenario. */
#define ucxplain_use_machine(state, machine) \
    UCXPLAIN_ASSERT_(ucxplain_restart_(state, machine, &ucxplain_error_))

/* As ucxplain_scenario_set. */
#define ucxplain_use(state, name, value) \
    UCXPLAIN_ASSERT_(                    \
        ucxplain_scenario_set(ucxplain_scenario_of(state), name, value, &ucxplain_error_))

/* These three are ucxplain_expect_protocol, _table and _policy. A table's rows are the arguments.
 */
#define assert_ucx_protocol(state, op, min, max, protocol)                                         \
    UCXPLAIN_ASSERT_(ucxplain_expect_protocol(ucxplain_scenario_of(state), op, min, max, protocol, \
                                              &ucxplain_error_))

#define assert_ucx_table(state, op, ...)                                                        \
    do {                                                                                        \
        const char *const ucxplain_rows_[] = {__VA_ARGS__, NULL};                               \
        UCXPLAIN_ASSERT_(ucxplain_expect_table(ucxplain_scenario_of(state), op, ucxplain_rows_, \
                                               &ucxplain_error_));                              \
    } while (0)

#define assert_ucx_policy(state, policy) \
    UCXPLAIN_ASSERT_(ucxplain_expect_policy(ucxplain_scenario_of(state), policy, &ucxplain_error_))

static inline int ucxplain_teardown(void **state)
{
    ucxplain_scenario_free(ucxplain_scenario_of(state));
    *state = NULL;
    return 0;
}

/* Names that end with an underscore are this header's own. */

#define UCXPLAIN_ASSERT_(call)                 \
    do {                                       \
        ucxplain_error_t *ucxplain_error_;     \
        if ((call) != UCXPLAIN_OK) {           \
            ucxplain_report_(ucxplain_error_); \
            fail();                            \
        }                                      \
    } while (0)

static inline ucxplain_status_t ucxplain_restart_(void **state, const char *machine,
                                                  ucxplain_error_t **error)
{
    ucxplain_scenario_t *scenario = NULL;
    const ucxplain_status_t status = ucxplain_scenario_new(machine, &scenario, error);
    ucxplain_teardown(state);
    *state = scenario;
    return status;
}

/* A line at a time, since CMocka cuts a long message short. */
static inline void ucxplain_report_(ucxplain_error_t *error)
{
    for (const char *line = ucxplain_error_message(error); *line != '\0';) {
        const size_t length = strcspn(line, "\n");
        print_error("%.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    ucxplain_error_free(error);
}

#endif
