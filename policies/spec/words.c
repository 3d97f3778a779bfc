/* Specs and scenarios as text. */
#include "engine/base/text.h"
#include "policies/overlays/overlay.h"
#include "policies/spec/text.h"

#include <string.h>

const char *ux_term_spelling(ux_arena_t *arena, const ux_spec_field_t *field, const ux_term_t *term)
{
    if (term->text != NULL) {
        return term->text;
    }
    switch (field->kind) {
    case UX_TERM_NUMBER:
        return ux_format(arena, "%ju", (uintmax_t)term->number);
    case UX_TERM_OPS:
        return term->number == UX_OP_COUNT ? "all" : field->names[term->number];
    case UX_TERM_CHOICE:
        return field->names[term->number];
    case UX_TERM_MASK:
        if (field->whole != NULL && term->number == ux_field_every_bit(field)) {
            return field->whole;
        }
        return term->number != 0 ? ux_names_text(arena, field->names, term->number, ",") : "none";
    case UX_TERM_FEATURES:
        return ux_feature_letters(arena, (unsigned)term->number);
    default:
        return "";
    }
}

const char *ux_spec_command(ux_arena_t *arena, const char *command, const ux_spec_t *spec)
{
    ux_strings_t words = {0};
    ux_strings_addf(arena, &words, "ucxplain %s", command);
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(spec, field);
        for (size_t i = 0; i < terms.count && !field->inner; i++) {
            if (terms.items[i].provenance != UX_CAPTURED && terms.items[i].citation == NULL) {
                const char *value =
                    ux_shell_word(arena, ux_term_spelling(arena, field, &terms.items[i]));
                ux_strings_addf(arena, &words, field->kind == UX_TERM_SWITCH ? "--%s" : "--%s %s",
                                field->name, value);
            }
        }
    }
    for (size_t i = 0; i < spec->arguments.count; i++) {
        ux_strings_add(arena, &words, ux_shell_word(arena, spec->arguments.items[i].text));
    }
    return ux_strings_join(arena, &words, " ");
}

const char *ux_detail_name(ux_arena_t *arena, const ux_spec_field_t *field)
{
    char *name = ux_strdup(arena, field->name);
    for (char *dash; (dash = strchr(name, '-')) != NULL;) {
        *dash = '_';
    }
    return name;
}

/* The peer's values default to this process's, and the features to what the operations need. */
static bool is_at_default(const ux_spec_field_t *field, const ux_scenario_t *scenario)
{
    ux_term_t usual = {.number = field->usual};
    if (field->of_peer && field->home == UX_IN_PROCESS) {
        usual = ux_field_term(field, &scenario->local);
    } else if (field->kind == UX_TERM_FEATURES) {
        for (size_t i = 0; i < scenario->query_count; i++) {
            usual.number |= ux_op_features(scenario->queries[i].op);
        }
    }
    return ux_field_has(field, ux_field_home(field, scenario), &usual);
}

typedef bool filter_t(const ux_spec_field_t *field, const ux_spec_t *spec,
                      const ux_scenario_t *scenario);

static bool belongs_in_record(const ux_spec_field_t *field, const ux_spec_t *spec,
                              const ux_scenario_t *scenario)
{
    (void)spec;
    if (field->flags & UX_FIELD_OF_GPU) {
        return ((const ux_process_t *)ux_field_home(field, scenario))->machine->gpu_count > 0 &&
               !(field->of_peer && scenario->peer == UX_PEER_SELF);
    }
    return !is_at_default(field, scenario) || ((field->flags & UX_FIELD_SHOWN) && !field->of_peer);
}

static bool has_gpu_buffer(const ux_scenario_t *scenario, bool of_peer)
{
    for (size_t i = 0; i < scenario->query_count; i++) {
        const ux_query_t *query = &scenario->queries[i];
        if (of_peer ? ux_query_peer_mem(query) != UX_MEM_HOST
                    : query->mem != UX_MEM_HOST || query->reply_mem != UX_MEM_HOST) {
            return true;
        }
    }
    return false;
}

static bool belongs_in_heading(const ux_spec_field_t *field, const ux_spec_t *spec,
                               const ux_scenario_t *scenario)
{
    const ux_term_t *stated = spec != NULL ? ux_last(ux_spec_get(spec, field)) : NULL;
    if (field->slot == offsetof(ux_spec_t, peer) ||
        (stated != NULL && (stated->provenance == UX_GIVEN || stated->provenance == UX_READ))) {
        return true;
    }
    if (!belongs_in_record(field, spec, scenario)) {
        return false;
    }
    /* The peer's GPU is by default another than this process's. */
    if (field->slot == offsetof(ux_spec_t, remote_gpu)) {
        return has_gpu_buffer(scenario, true);
    }
    return !is_at_default(field, scenario) ||
           (field->slot == offsetof(ux_spec_t, gpu) && has_gpu_buffer(scenario, false));
}

static const ux_run_detail_t *list_details(ux_arena_t *arena, filter_t *belongs,
                                           const ux_spec_t *spec, const ux_scenario_t *scenario,
                                           size_t *count_p)
{
    ux_run_detail_t *details = NULL;
    *count_p = 0;
    UX_FOR_EACH_FIELD (field) {
        const bool has_home = field->home == UX_IN_SCENARIO || field->home == UX_IN_PROCESS;
        if (has_home && belongs(field, spec, scenario)) {
            const ux_term_t term = ux_field_term(field, ux_field_home(field, scenario));
            *UX_APPEND(arena, details, *count_p) = (ux_run_detail_t){
                ux_detail_name(arena, field), ux_term_spelling(arena, field, &term)};
        }
    }
    if (scenario->remote.release != scenario->local.release) {
        *UX_APPEND(arena, details, *count_p) =
            (ux_run_detail_t){"remote_ucx", scenario->remote.release->version};
    }
    if (scenario->overlay != NULL) {
        *UX_APPEND(arena, details, *count_p) =
            (ux_run_detail_t){"overlay", scenario->overlay->name};
    }
    return details;
}

const ux_run_detail_t *ux_scenario_details(ux_arena_t *arena, const ux_scenario_t *scenario,
                                           size_t *count_p)
{
    return list_details(arena, belongs_in_record, NULL, scenario, count_p);
}

const ux_run_detail_t *ux_heading_details(ux_arena_t *arena, const ux_spec_t *spec,
                                          const ux_scenario_t *scenario, size_t *count_p)
{
    return list_details(arena, belongs_in_heading, spec, scenario, count_p);
}
