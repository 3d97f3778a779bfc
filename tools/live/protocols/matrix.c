#include "tools/live/protocols/matrix.h"

#include "engine/base/progress.h"
#include "policies/protocols/protocols.h"
#include "policies/transports/model.h"
#include "tools/formats/spec/load.h"

#include <fnmatch.h>

static ux_status_t choose_release(ux_arena_t *arena, ux_matrix_t *matrix, ux_error_t *error)
{
    ux_spec_t spec = {.ucx = matrix->base.ucx};
    ux_scenario_t scenario;
    UX_TRY(ux_spec_set(arena, &spec, "machine", "laptop", error));
    UX_TRY(ux_spec_resolve(arena, &spec, &scenario, NULL, error));
    const ux_process_t process = scenario.local;
    matrix->release = process.release;
    const ux_cpu_identity_t cpu = ux_model_cpu(&process);
    const ux_settings_t *settings;
    UX_TRY(ux_settings_resolve(arena, &process, &cpu, &settings, error));
    matrix->has_switch = ux_setting_exists(settings, "MEMTYPE_COPY_ENABLE");
    return UX_OK;
}

static bool is_named(const ux_strings_t *patterns, const char *name)
{
    bool named = patterns->count == 0;
    for (size_t i = 0; i < patterns->count; i++) {
        named |= fnmatch(patterns->items[i], name, 0) == 0;
    }
    return named;
}

static ux_status_t check_patterns(const ux_strings_t *patterns, const char *const *names,
                                  const ux_release_t *release, ux_error_t *error)
{
    for (size_t i = 0; i < patterns->count; i++) {
        const char *const *name = names;
        while (*name && fnmatch(patterns->items[i], *name, 0) != 0) {
            name++;
        }
        if (!*name) {
            return ux_fail(error, UX_BAD_INPUT, "UCX %s has no protocol '%s'", release->version,
                           patterns->items[i]);
        }
    }
    return UX_OK;
}

static ux_status_t fill_row(ux_arena_t *arena, unsigned mem_types, ux_matrix_t *matrix,
                            ux_matrix_row_t *row, ux_error_t *error)
{
    UX_FOR_EACH_BIT (mem, mem_types) {
        for (int off = 0; off <= matrix->has_switch; off++) {
            const ux_witness_query_t query = {&matrix->base, row->protocol, mem, off};
            UX_TRY(ux_cell_find(arena, &query, UX_APPEND(arena, row->cells, row->count), error));
        }
    }
    for (size_t i = 0; i < row->count && matrix->oracle; i++) {
        UX_TRY(ux_cell_check(arena, matrix->oracle, row->protocol, &row->cells[i], error));
        matrix->checked += row->cells[i].checked;
        matrix->problems += row->cells[i].problem != NULL;
    }
    return UX_OK;
}

ux_status_t ux_matrix_fill(ux_arena_t *arena, const ux_strings_t *patterns, unsigned mem_types,
                           ux_matrix_t *matrix, ux_error_t *error)
{
    UX_TRY(choose_release(arena, matrix, error));
    const char *const *names = ux_protocol_names(arena, matrix->release);
    UX_TRY(check_patterns(patterns, names, matrix->release, error));
    for (; *names; names++) {
        if (is_named(patterns, *names)) {
            UX_APPEND(arena, matrix->rows, matrix->count)->protocol = *names;
        }
    }
    for (size_t i = 0; i < matrix->count; i++) {
        UX_TRY(fill_row(arena, mem_types, matrix, &matrix->rows[i], error));
        ux_progress(arena, "protocols", i + 1, matrix->count);
    }
    return UX_OK;
}
