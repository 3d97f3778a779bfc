#include "policies/checks/pattern.h"

#include "engine/selection/describe.h"
#include "engine/selection/selection.h"
#include "policies/words/title.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

enum {
    PROGRESS_COPIES = UX_TRAIT_LOCAL_PROGRESS_COPY | UX_TRAIT_REMOTE_PROGRESS_COPY
};

typedef struct inspection {
    ux_arena_t *arena;
    const ux_table_t *table;
    ux_basis_t basis;
    const ux_range_t *row;
    const ux_pattern_t *pattern;
    ux_offence_t offence;
} inspection_t;

bool ux_device_matches(ux_arena_t *arena, const char *glob, const char *device)
{
    return fnmatch(glob, device, FNM_CASEFOLD) == 0 ||
           fnmatch(glob, ux_strndup(arena, device, strcspn(device, ":")), FNM_CASEFOLD) == 0;
}

bool ux_device_is_listed(ux_arena_t *arena, const ux_list_t *globs, const char *device)
{
    bool found = false;
    for (size_t i = 0; i < globs->count && !found; i++) {
        found = ux_device_matches(arena, globs->items[i], device);
    }
    return found;
}

static const char *listed(ux_arena_t *arena, const ux_list_t *list)
{
    return ux_strings_join(arena, &(ux_strings_t){(const char **)list->items, list->count}, " or ");
}

static const char *protocol_problem(inspection_t *inspection)
{
    const ux_list_t *globs = &inspection->pattern->protocols;
    const char *name = inspection->row->protocol;
    if (globs->count == 0) {
        return NULL;
    }
    if (name == NULL) {
        inspection->offence.unknown = "protocols' names, but only their descriptions";
        return NULL;
    }
    /* A live row that the model has at other sizes wraps the same protocols. */
    const ux_table_t *table = inspection->table;
    const ux_range_t *twin = table->selection == NULL ? ux_model_row(table, inspection->row) : NULL;
    const ux_selection_t *selection = twin != NULL ? table->model->selection : table->selection;
    uint64_t size = twin != NULL ? twin->min : inspection->row->min;
    const ux_candidate_t *step = selection != NULL ? ux_choice_at(selection, size)->winner : NULL;
    while (ux_list_search(globs, name) < 0 && step != NULL && step->nested != NULL) {
        const ux_candidate_t *inner = ux_candidate_inner(step, size);
        size = ux_inner_size(step, size);
        step = inner;
        name = step->rule->name;
    }
    if (ux_list_search(globs, name) >= 0) {
        return inspection->offence.forbidden ? ux_format(inspection->arena, "uses %s", name) : NULL;
    }
    if (selection == NULL && inspection->row->estimate) {
        inspection->offence.unknown = "the protocols inside a rendezvous";
        return NULL;
    }
    return inspection->offence.forbidden ? NULL
                                         : ux_format(inspection->arena, "uses %s, not %s", name,
                                                     listed(inspection->arena, globs));
}

static const char *description_problem(inspection_t *inspection)
{
    const ux_list_t *texts = &inspection->pattern->descriptions;
    const bool forbidden = inspection->offence.forbidden;
    const ux_selection_t *selection = inspection->table->selection;
    const char *description =
        selection != NULL && texts->count > 0
            ? ux_whole_description(inspection->arena, selection, inspection->row->min)
            : inspection->row->description;
    for (size_t i = 0; i < texts->count; i++) {
        if (strcasestr(description, texts->items[i]) != NULL) {
            return forbidden ? ux_format(inspection->arena, "is '%s'", texts->items[i]) : NULL;
        }
    }
    return forbidden || texts->count == 0
               ? NULL
               : ux_format(inspection->arena, "is not '%s'", listed(inspection->arena, texts));
}

/* No lane may be forbidden, and every lane must be among the required. */
static const char *lane_problem(inspection_t *inspection, const ux_list_t *globs, bool by_device)
{
    ux_arena_t *arena = inspection->arena;
    const bool forbidden = inspection->offence.forbidden;
    if (globs->count == 0) {
        return NULL;
    }
    const ux_row_lanes_t *lanes = &inspection->row->lanes;
    for (unsigned i = 0; i < lanes->count; i++) {
        const char *name = by_device ? lanes->items[i].device : lanes->items[i].transport;
        const bool named =
            by_device ? ux_device_is_listed(arena, globs, name) : ux_list_search(globs, name) >= 0;
        if (named == forbidden) {
            return forbidden ? ux_format(arena, "uses %s", name)
                             : ux_format(arena, "uses %s, not %s", name, listed(arena, globs));
        }
    }
    inspection->offence.undecided |= lanes->cut;
    const bool lacks_lane =
        !forbidden && lanes->count == 0 && !lanes->cut && inspection->row->max > 0;
    return lacks_lane ? ux_format(arena, "does not use %s", listed(arena, globs)) : NULL;
}

static const char *transport_problem(inspection_t *inspection)
{
    return lane_problem(inspection, &inspection->pattern->transports, false);
}

static const char *device_problem(inspection_t *inspection)
{
    return lane_problem(inspection, &inspection->pattern->devices, true);
}

/* What UCX prints shows a copy only where the row is staged, or packs memory of a GPU. */
static unsigned evident_copies(const ux_table_t *table, const ux_range_t *row, unsigned traits)
{
    const bool packs = ux_is_device_memory(table->query.mem) && row->max > 0 && !row->estimate &&
                       strstr(row->description, "copy-") != NULL;
    return packs || (traits & UX_TRAIT_STAGED) ? UX_TRAIT_LOCAL_PROGRESS_COPY : 0;
}

static const char *trait_problem(inspection_t *inspection)
{
    static const char *const phrases[UX_TRAIT_COUNT][2] = {
        {"is not zero-copy", "is zero-copy"},
        {"is not emulated", "is emulated"},
        {"is not staged", "is staged"},
        {"does not copy GPU memory under progress", "copies GPU memory under progress"},
        {"does not make the peer copy GPU memory under progress",
         "makes the peer copy GPU memory under progress"},
    };
    const bool forbidden = inspection->offence.forbidden;
    unsigned named = inspection->pattern->traits, traits = inspection->row->traits;
    if ((inspection->basis == UX_BASIS_IMPORTED || inspection->basis == UX_BASIS_LIVE) &&
        !inspection->row->watched) {
        traits |= ux_row_text_traits(inspection->table, inspection->row);
        traits |= evident_copies(inspection->table, inspection->row, traits);
        if (named & PROGRESS_COPIES & ~traits) {
            inspection->offence.unknown = "every copy under progress";
            named &= traits | ~(unsigned)PROGRESS_COPIES;
        }
    }
    const unsigned wrong = named & (forbidden ? traits : ~traits);
    return wrong != 0 ? phrases[__builtin_ctz(wrong)][forbidden] : NULL;
}

static const char *rail_problem(inspection_t *inspection)
{
    const ux_pattern_t *pattern = inspection->pattern;
    if (!pattern->counts_rails || inspection->row->max == 0) {
        return NULL;
    }
    const bool cut = inspection->row->lanes.cut;
    const unsigned rails = inspection->row->lanes.count + cut;
    const bool within = rails >= pattern->min_rails && rails <= pattern->max_rails;
    /* Cut lanes give a least number, which decides only if every greater one would do the same. */
    if (cut && rails <= pattern->max_rails && !(within && pattern->max_rails == UX_SIZE_INF)) {
        inspection->offence.undecided = true;
        return NULL;
    }
    if (within != inspection->offence.forbidden) {
        return NULL;
    }
    const char *count = ux_format(inspection->arena, "uses %s%u rail%s", cut ? "at least " : "",
                                  rails, ux_plural(rails));
    const bool few = rails < pattern->min_rails;
    return within
               ? count
               : ux_format(inspection->arena, "%s, %s than %" PRIu64, count, few ? "fewer" : "more",
                           few ? pattern->min_rails : pattern->max_rails);
}

static const char *gap_problem(inspection_t *inspection)
{
    return inspection->pattern->gap && !inspection->offence.forbidden ? "has a protocol" : NULL;
}

bool ux_pattern_ignores_rows(const ux_pattern_t *pattern)
{
    return pattern->protocols.count == 0 && pattern->descriptions.count == 0 &&
           pattern->transports.count == 0 && pattern->devices.count == 0 && pattern->traits == 0 &&
           !pattern->counts_rails;
}

ux_offence_t ux_row_offence(ux_arena_t *arena, const ux_policy_rule_t *rule,
                            const ux_table_t *table, ux_basis_t basis, const ux_range_t *row)
{
    static const char *(*const problems[])(inspection_t *) = {
        [UX_ASPECT_GAP] = gap_problem,
        [UX_ASPECT_PROTOCOL] = protocol_problem,
        [UX_ASPECT_DESCRIPTION] = description_problem,
        [UX_ASPECT_TRANSPORT] = transport_problem,
        [UX_ASPECT_DEVICE] = device_problem,
        [UX_ASPECT_TRAIT] = trait_problem,
        [UX_ASPECT_RAILS] = rail_problem,
    };
    const bool needs_protocol = rule->forbidden.gap || !ux_pattern_ignores_rows(&rule->required);
    if (row == NULL) {
        return (ux_offence_t){needs_protocol ? "has no protocol" : NULL, UX_ASPECT_GAP,
                              .forbidden = true};
    }
    if (ux_is_unanswered(row) && needs_protocol) {
        return (ux_offence_t){"starts a rendezvous that has no protocol for its next step",
                              UX_ASPECT_GAP, .forbidden = true};
    }
    inspection_t inspection = {.arena = arena, .table = table, .basis = basis, .row = row};
    ux_offence_t *offence = &inspection.offence;
    for (size_t i = 0; i < 2 * UX_COUNT(problems) && offence->problem == NULL; i++) {
        offence->forbidden = i < UX_COUNT(problems);
        offence->aspect = i % UX_COUNT(problems);
        inspection.pattern = offence->forbidden ? &rule->forbidden : &rule->required;
        offence->problem = problems[offence->aspect](&inspection);
    }
    return *offence;
}
