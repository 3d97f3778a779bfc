/* Every format of --settings. The first line is the file's name, which hints at its format. */
#include "policies/spec/change.h"
#include "tests/fuzz/fuzz.h"
#include "tools/formats/settings/edit.h"
#include "tools/formats/settings/text.h"
#include "tools/formats/spec/load.h"

#include <string.h>

/* The facts are taken, and the text's length chooses a change to write back into it. */
static ux_status_t edit(ux_arena_t *arena, const char *name, const char *text, ux_error_t *error)
{
    static const ux_wish_t wishes[] = {{UX_WISH_SET, UX_SIDE_BOTH, "UCX_TLS", "a b"},
                                       {UX_WISH_SET, UX_SIDE_PEER, "UCX_TLS", "rc"},
                                       {UX_WISH_UNSET, UX_SIDE_BOTH, "UCX_TLS", NULL},
                                       {UX_WISH_SHARE, UX_SIDE_BOTH, "pid", NULL},
                                       {UX_WISH_SHARE, UX_SIDE_BOTH, "gpus", NULL},
                                       {UX_WISH_SEE_ALL_GPUS, UX_SIDE_LOCAL, NULL, NULL},
                                       {UX_WISH_RDMA, UX_SIDE_BOTH, NULL, NULL},
                                       {UX_WISH_ALLOCATION, UX_SIDE_BOTH, NULL, "plain"}};
    const ux_spec_field_t *field = ux_spec_field("settings");
    ux_spec_t spec = {0};
    ux_terms_t terms;
    UX_TRY(ux_terms_from_contents(arena, &spec, field, name, text, &terms, error));
    ux_spec_state(arena, &spec, field, terms);
    size_t count;
    const ux_read_fact_t *facts = ux_spec_read_facts(arena, &spec, &count);
    for (size_t i = 0; i < count; i++) {
        UX_FUZZ_CHECK(facts[i].from.line > 0 && facts[i].from.why != NULL);
    }
    const ux_edits_t edits =
        ux_edits_for(arena, &spec, &wishes[strlen(text) % UX_COUNT(wishes)], 1);
    UX_FUZZ_CHECK((*ux_edits_text(arena, &edits, "") == '\0') == (edits.count == 0));
    return UX_OK;
}

ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error)
{
    static const ux_cpu_identity_t cpu = {"AMD", "Milan", "server", .ticks_per_second = 2e9};
    const size_t length = strcspn(bytes, "\n");
    const size_t start = length + (length < size);
    const char *name = ux_strndup(arena, bytes, length);
    ux_gathered_t file = {0}, gathered = {0};
    if (ux_settings_kind(arena, name, bytes + start, size - start).words == NULL) {
        return UX_OK;
    }
    UX_TRY(ux_gather_text(arena, name, bytes + start, size - start, &file, error));
    ux_gather_layer(arena, &file, &cpu, &gathered);
    for (size_t i = 0; i < gathered.count; i++) {
        UX_FUZZ_CHECK(gathered.items[i].name[0] != '\0' && gathered.items[i].value != NULL);
    }
    return edit(arena, name, bytes + start, error);
}
