#include "tests/fuzz/fuzz.h"
#include "tools/import/report.h"

ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error)
{
    const char *path = ux_fuzz_file(arena, bytes, size);
    ux_log_t log;
    UX_TRY(ux_log_read(arena, &path, 1, &log, error));
    for (size_t i = 0; i < log.tables.table_count; i++) {
        const ux_table_t *table = &log.tables.tables[i];
        for (size_t j = 0; j < table->range_count; j++) {
            UX_FUZZ_CHECK(table->ranges[j].min <= table->ranges[j].max);
            UX_FUZZ_CHECK(j == 0 || table->ranges[j - 1].max < table->ranges[j].min);
        }
    }
    const ux_triage_t triage = ux_triage(arena, &log);
    ux_print_log(ux_fuzz_sink(), &log, &triage);
    ux_print_log_json(ux_fuzz_sink(), &log, &triage);
    return UX_OK;
}
