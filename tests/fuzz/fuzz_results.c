/* What ucxplain wrote earlier: the JSON of `select`, as `diff` reads it, and recordings. */
#include "tests/fuzz/fuzz.h"
#include "tools/cli/options/result.h"
#include "tools/formats/render/diff.h"
#include "tools/live/validate/recording.h"

ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error)
{
    const char *path = ux_fuzz_file(arena, bytes, size);
    ux_recording_t recording;
    if (ux_recording_read(arena, path, &recording, error) == UX_OK) {
        return UX_OK;
    }
    ux_result_t before, after;
    UX_TRY(ux_result_open(&(ux_call_t){.arena = arena}, path, &before, error));
    ux_fuzz_check_tables(&before.run.tables);
    if (before.run.tables.table_count > 1) {
        after = before;
        after.run.tables.tables++;
        after.run.tables.table_count--;
        ux_diff_t diff = {.arena = arena};
        ux_diff_add(&diff, &before, &after, NULL);
        ux_diff_finish(&diff, SIZE_MAX);
        ux_print_diff_markdown(ux_fuzz_sink(), &diff);
        ux_print_diff_junit(ux_fuzz_sink(), &diff);
        json_object_put(ux_diff_to_json(&diff));
    }
    return UX_OK;
}
