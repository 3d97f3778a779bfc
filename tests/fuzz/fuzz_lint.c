/* The findings of `config`. Each line is a NAME=VALUE, and the size picks the release. */
#include "policies/lint/lint.h"
#include "policies/releases/releases.h"
#include "policies/settings/gather.h"
#include "tests/fuzz/fuzz.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/render/settings.h"
#include "tools/formats/settings/export.h"

#include <string.h>

ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error)
{
    ux_gathered_t gathered = {0};
    for (const char *line; (line = strsep(&bytes, "\n")) != NULL;) {
        if (ux_is_assignment(line)) {
            ux_gather_word(arena, line, UX_ORIGIN_ARGUMENT, &gathered);
        }
    }
    ux_machine_t *machine;
    UX_FUZZ_CHECK(ux_machine_open(arena, "gh200", &machine, error) == UX_OK);
    const ux_process_t process = {machine, &ux_releases[size % UX_RELEASE_COUNT], gathered.items,
                                  gathered.count,
                                  .caller = {UX_FEATURE_TAG, 1, 1, .prefix = "MPI"}};
    const ux_query_t query = {.op = UX_OP_TAG_SEND};
    const ux_scenario_t scenario = {process, process, UX_PEER_INTRA, .queries = &query,
                                    .query_count = 1};
    const ux_lint_t lint = ux_lint_settings(arena, &scenario);
    const ux_listing_t listing = ux_listing_make(arena, &lint);
    ux_listing_print_settings(arena, ux_fuzz_sink(), &listing, false);
    ux_listing_print_findings(arena, ux_fuzz_sink(), &listing);
    const char *exported;
    return ux_settings_export(arena, &process, UX_EXPORT_CONF, &exported, error);
}
