#include "tests/fuzz/fuzz.h"
#include "tools/formats/render/log.h"

ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error)
{
    const char *path = ux_fuzz_file(arena, bytes, size);
    ux_log_t log;
    UX_TRY(ux_log_read_files(arena, &path, 1, (ux_read_progress_t){0}, &log, error));
    ux_fuzz_check_tables(&log.tables);
    const ux_triage_t triage = ux_triage(arena, &log);
    ux_print_log(ux_fuzz_sink(), &log, &triage);
    ux_print_log_json(ux_fuzz_sink(), &log, &triage);
    return UX_OK;
}
