#include "tools/cli/render/assumptions.h"
#include "tools/cli/render/sweep.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/json_stream.h"

/* Of the axes in the mask. One that is left unset has null. */
static void add_choices(json_object *object, const ux_space_t *space, const ux_point_t *point,
                        uint32_t axes)
{
    for (size_t i = 0; i < space->axis_count; i++) {
        const char *value = space->axes[i].values.items[point->at[i]];
        if (axes >> i & 1) {
            ux_json_add_string(object, space->axes[i].name, *value != '\0' ? value : NULL);
        }
    }
}

static json_object *group_to_json(ux_arena_t *arena, const ux_space_t *space,
                                  const ux_outcome_group_t *group, const ux_tables_t *tables)
{
    json_object *object = json_object_new_object();
    ux_json_add_string(object, "outcome", group->digest);
    ux_json_add_number(object, "count", group->count);
    ux_json_add_real(object, "score", group->score);
    ux_json_add_string(object, "verdict", group->verdict);
    ux_point_t point;
    ux_space_locate(space, group->examples[0], &point);
    add_choices(ux_json_add_object(object, "common"), space, &point, ~group->mixed_axes);
    json_object *examples = ux_json_add_array(object, "examples");
    for (size_t i = 0; i < UX_MIN(group->count, UX_GROUP_EXAMPLES); i++) {
        json_object *example = ux_json_append_object(examples);
        ux_space_locate(space, group->examples[i], &point);
        ux_json_add_number(example, "number", group->examples[i]);
        add_choices(ux_json_add_object(example, "choices"), space, &point, UINT32_MAX);
        ux_json_add_string(example, "arguments", ux_point_words(arena, space, &point));
    }
    json_object *own = ux_tables_to_json(tables);
    json_object_object_foreach (own, key, value) {
        json_object_object_add(object, key, json_object_get(value));
    }
    json_object_put(own);
    return object;
}

static json_object *head_to_json(const ux_sweep_t *sweep, ux_strings_t warnings)
{
    const ux_space_t *space = &sweep->space;
    json_object *head = json_object_new_object();
    ux_json_add_number(head, "scenarios", space->count);
    ux_json_add_number(head, "evaluated", sweep->groups.scenarios);
    ux_json_add_number(head, "outcomes", sweep->groups.count);
    ux_json_add_string(head, "score_unit", ux_ranking_unit(&sweep->ranking));
    json_object *varied = ux_json_add_array(head, "varied");
    json_object *idle = ux_json_add_array(head, "no_difference");
    for (size_t i = 0; i < space->axis_count; i++) {
        json_object_array_add(varied, ux_json_string(space->axes[i].name));
        if (ux_axis_is_idle(&sweep->groups, i)) {
            json_object_array_add(idle, ux_json_string(space->axes[i].name));
        }
    }
    ux_json_add_strings(head, "warnings", warnings);
    ux_json_add_assumptions(head, &space->assumptions);
    const ux_workload_t *workload = sweep->ranking.workload;
    json_object *guesses = ux_json_add_array(head, "workload_assumptions");
    for (size_t i = 0; workload != NULL && i < workload->assumptions.count; i++) {
        json_object_array_add(guesses, ux_json_string(workload->assumptions.items[i]));
    }
    return head;
}

ux_status_t ux_sweep_print_json(ux_sweep_t *sweep, size_t top, ux_strings_t warnings,
                                ux_error_t *error)
{
    ux_json_stream_t stream = {.file = stdout};
    ux_arena_t scratch = {.exhausted = sweep->arena->exhausted};
    ux_status_t status = UX_OK;
    ux_json_stream_open(&stream, head_to_json(sweep, warnings), "groups");
    for (size_t i = 0; status == UX_OK && i < UX_MIN(top, sweep->groups.count); i++) {
        const ux_outcome_group_t *group = sweep->groups.items[i];
        ux_outcome_t outcome;
        status = ux_sweep_recall(sweep, group, group->examples[0], &outcome, error);
        if (status == UX_OK) {
            ux_arena_reset(&scratch);
            ux_json_stream_item(&stream,
                                group_to_json(&scratch, &sweep->space, group, &outcome.tables));
        }
    }
    ux_json_stream_close(&stream);
    ux_arena_free(&scratch);
    return status;
}
