/* Asks a probe what UCT presents. */
#include "tools/formats/json/uct_json.h"
#include "tools/live/run/child.h"

/* Some releases lose their hooks in a few starts, and with them any transport that needs a cache.
 */
enum {
    MOST_STARTS = 5
};

static const char *copy_text(ux_arena_t *arena, json_object *result, const char *key)
{
    const char *text = ux_json_text(result, key);
    return ux_strdup_or_null(arena, text);
}

ux_status_t ux_live_capture(ux_arena_t *arena, const ux_live_side_t *side,
                            const ux_assignment_t *assignments, size_t assignment_count,
                            ux_live_capture_t *capture, ux_error_t *error)
{
    const ux_process_t process = {.assignments = assignments, .assignment_count = assignment_count};
    json_object *result;
    ux_live_capture_t found;
    for (unsigned start = 1;; start++) {
        UX_TRY(ux_child_ask(arena, side, &process, ux_message_new("capture"), &result, &found.log,
                            error));
        if (start == MOST_STARTS || !ux_message_flag(result, "lost_hooks")) {
            break;
        }
        json_object_put(result);
    }
    found.cpu_vendor = copy_text(arena, result, "cpu_vendor");
    found.cpu_model = copy_text(arena, result, "cpu_model");
    found.ticks_per_second = json_object_get_double(json_object_object_get(result, "ticks"));
    const ux_status_t status = ux_uct_from_json(arena, json_object_object_get(result, "uct"),
                                                "what UCX reported", &found.uct, error);
    json_object_put(result);
    if (status != UX_OK) {
        return error->status = UX_UNAVAILABLE;
    }
    *capture = found;
    return UX_OK;
}
