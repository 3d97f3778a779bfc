/* Finding a mistyped value before the sweep starts, rather than as one of its outcomes. */
#include "tools/scenario/build.h"
#include "tools/sweep/space.h"

enum {
    MOST_CHECKED = 64 /* values of one axis */
};

/* Builds the fixed arguments plus one value, on each machine until one takes it. */
static ux_status_t try_value(ux_arena_t *arena, const ux_space_t *space, const ux_axis_t *axis,
                             uint32_t at, ux_error_t *error)
{
    const ux_axis_t *machines = ux_space_axis(space, "machine");
    const size_t tries = machines != NULL && machines != axis ? machines->values.count : 1;
    ux_status_t status = UX_BAD_INPUT;
    for (uint32_t i = 0; status == UX_BAD_INPUT && i < tries; i++) {
        ux_scenario_t scenario;
        ux_arena_reset(arena);
        ux_arguments_t arguments = ux_arguments_copy(arena, &space->base);
        if (machines != NULL) {
            ux_axis_apply(arena, machines, i, &arguments);
        }
        ux_axis_apply(arena, axis, at, &arguments);
        status = axis == machines && *axis->values.items[at] != '\0'
                     ? ux_scenario_machine(arena, axis->values.items[at], NULL,
                                           &scenario.local.machine, error)
                     : ux_space_scenario(arena, space, &arguments, &scenario, error);
    }
    return status == UX_BAD_INPUT ? status : UX_OK;
}

static ux_status_t try_values(ux_arena_t *arena, const ux_space_t *space, ux_error_t *error)
{
    for (const ux_axis_t *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        for (uint32_t at = 0; axis->option != NULL && at < UX_MIN(axis->values.count, MOST_CHECKED);
             at++) {
            UX_TRY(try_value(arena, space, axis, at, error));
        }
    }
    return UX_OK;
}

ux_status_t ux_space_check(ux_arena_t *arena, ux_space_t *space, ux_error_t *error)
{
    ux_arena_t scratch = {.exhausted = arena->exhausted};
    ux_status_t status = try_values(&scratch, space, error);
    ux_arena_free(&scratch);
    UX_TRY(status);
    const ux_axis_t *machines = ux_space_axis(space, "machine");
    status = UX_BAD_INPUT;
    for (uint32_t i = 0; status != UX_OK && i < (machines != NULL ? machines->values.count : 1);
         i++) {
        ux_arguments_t arguments = ux_arguments_copy(arena, &space->base);
        if (machines != NULL) {
            ux_axis_apply(arena, machines, i, &arguments);
        }
        /* This one build gives the warnings about the fixed settings. */
        status = ux_scenario_build_in(arena, &space->context, &arguments, &space->first, error);
    }
    return status;
}
