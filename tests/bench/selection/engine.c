/*
 * Usage: engine SCENARIO-OPTION...
 * Prints the median microseconds that the engine takes for an endpoint's lanes and for its tables,
 * with their text and traits. Like libucp's workers, both processes have started before.
 */
#include "policies/inquiry.h"
#include "tests/bench/selection/stopwatch.h"
#include "tools/cli/options/spec.h"

#include <stdio.h>

enum {
    ROUNDS = 2001
};

static ux_status_t measure(ux_arena_t *arena, int argc, char **argv, ux_error_t *error)
{
    static double lanes[ROUNDS], table[ROUNDS];
    const ux_option_t *const options[] = {ux_scenario_options, NULL};
    ux_call_t call = {arena, .warnings = &(ux_warnings_t){.arena = arena}};
    ux_spec_t spec;
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    UX_TRY(ux_arguments_parse(arena, options, true, argc, argv, &call.arguments, error));
    UX_TRY(ux_read_spec(&call, &spec, error));
    UX_TRY(ux_spec_resolve(arena, &spec, &scenario, NULL, error));
    UX_TRY(ux_predict(arena, &scenario, &prediction, error));
    ux_arena_t *scratch = ux_arena_child(arena);
    for (int i = 0; i < ROUNDS; i++) {
        ux_arena_reset(scratch);
        const double start = microseconds();
        UX_TRY(ux_inquiry_connect(scratch, &scenario, &prediction, error));
        const double connected = microseconds();
        UX_TRY(ux_inquiry_answer(scratch, scratch, &scenario, &prediction, error));
        table[i] = microseconds() - connected;
        lanes[i] = connected - start;
    }
    printf("%f %f\n", median(lanes, ROUNDS), median(table, ROUNDS));
    return UX_OK;
}

int main(int argc, char **argv)
{
    ux_arena_t arena = {0};
    ux_error_t error;
    const ux_status_t status = measure(&arena, argc, argv, &error);
    if (status != UX_OK) {
        fprintf(stderr, "engine: %s\n", error.message);
    }
    ux_arena_free(&arena);
    return (int)status;
}
