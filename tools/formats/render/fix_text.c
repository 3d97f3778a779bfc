#include "tools/formats/render/fix.h"

#include "policies/words/tables.h"
#include "tools/formats/render/grid.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    SHOWN_EFFECTS = 6,
    SHOWN_OBSTACLES = 4
};

typedef struct printer {
    ux_arena_t *arena;
    FILE *stream;
    const ux_fix_outcome_t *outcome;
    bool all;
} printer_t;

__attribute__((format(printf, 2, 3))) static void say(const printer_t *printer, const char *format,
                                                      ...)
{
    va_list args;
    va_start(args, format);
    const char *text = ux_vformat(printer->arena, format, args);
    va_end(args);
    fprintf(printer->stream, "%s\n", ux_printable_lines(printer->arena, text));
}

static const char *change_text(const printer_t *printer, const ux_remedy_t *remedy)
{
    const char *side = ux_remedy_side(printer->outcome->before.plan, remedy);
    return ux_format(printer->arena, "%s%s", ux_remedy_text(printer->arena, remedy),
                     side == NULL                 ? ""
                     : strcmp(side, "peer") == 0  ? " (on the peer)"
                     : strcmp(side, "local") == 0 ? " (in this process)"
                                                  : " (in both processes)");
}

static const char *const places[] = {[UX_REMEDY_DEPLOYMENT] = ", in the deployment",
                                     [UX_REMEDY_CALLER] = ", in the application",
                                     [UX_REMEDY_RELEASE] = ", with another release",
                                     [UX_REMEDY_SET] = "",
                                     [UX_REMEDY_UNSET] = ""};

/* An option only says how to ask about a change, so the change itself follows in words. */
static const char *fix_text(const printer_t *printer, const ux_fix_t *fix)
{
    ux_arena_t *arena = printer->arena;
    ux_strings_t words = {0}, purposes = {0};
    for (size_t i = 0; i < fix->changes.count; i++) {
        const ux_remedy_t *remedy = fix->changes.items[i];
        ux_strings_add(arena, &words, change_text(printer, remedy));
        if (!ux_remedy_is_setting(remedy)) {
            ux_strings_add(arena, &purposes, remedy->purpose);
        }
    }
    return ux_format(arena, "%s%s%s%s", ux_strings_join(arena, &words, " and "),
                     ux_fix_kind(fix) == UX_REMEDY_CALLER ? places[UX_REMEDY_CALLER] : "",
                     purposes.count > 0 ? ": " : "", ux_strings_join(arena, &purposes, "; "));
}

static void print_chosen(const printer_t *printer)
{
    const ux_fix_answer_t *answer = &printer->outcome->answer;
    const ux_fix_t *fix = printer->outcome->chosen;
    say(printer, "\n%s%s:",
        answer->fix_count == 0       ? "This mends a part"
        : ux_fix_by_settings(answer) ? "Fix"
        : answer->relief.changes.count > 0 || fix->changes.count > 1
            ? "Settings are not enough. Fix"
            : "No setting helps. Fix",
        places[ux_fix_kind(fix)]);
    ux_grid_t grid = {.arena = printer->arena, .columns = "ll", .indent = 2};
    for (size_t i = 0; i < fix->changes.count; i++) {
        ux_grid_add(&grid, UX_STYLE_GOOD, change_text(printer, fix->changes.items[i]));
        ux_grid_add(&grid, UX_STYLE_DIM, fix->changes.items[i]->purpose);
    }
    ux_grid_print(&grid, printer->stream);
    if (fix->warning != NULL) {
        say(printer, "  Beware: %s.", fix->warning);
    }
}

static const char *row_text(ux_arena_t *arena, const ux_range_t *row)
{
    return row == NULL
               ? "no protocol"
               : ux_format(arena, "%s%s%s", ux_range_description(arena, row),
                           *row->config != '\0' ? " | " : "", ux_range_lanes_text(arena, row));
}

static void print_effect(const printer_t *printer, const ux_side_effect_t *effect)
{
    ux_arena_t *arena = printer->arena;
    const ux_check_results_t *results = &printer->outcome->before;
    const ux_check_scope_t scope = ux_check_scope(arena, results);
    const ux_process_t *process = &effect->watched->scenario.local;
    ux_strings_t parts = {0};
    if (scope.machines.count > 1 || scope.releases.count > 1) {
        ux_strings_addf(arena, &parts, "%s, UCX %s", process->machine->name,
                        ux_release_label(arena, process->release->version));
    }
    ux_strings_addf(arena, &parts, "%s %s %s", ux_locality_names[effect->watched->scenario.peer],
                    ux_query_text(arena, &effect->table->query),
                    ux_size_range_text(arena, effect->rows.min, effect->rows.max));
    if (effect->slowdown > 0 && fabs(effect->slowdown - 1) >= 0.01) {
        const double factor = fmax(effect->slowdown, 1 / effect->slowdown);
        ux_strings_addf(arena, &parts, "%.*f times as %s by UCX's estimate",
                        (factor < 2) + (factor < 10), factor,
                        effect->slowdown > 1 ? "slow" : "fast");
    }
    if (results->workload != NULL) {
        const ux_weight_t weight = ux_side_effect_weight(printer->outcome, effect);
        ux_strings_add(arena, &parts, ux_weight_text(arena, results->workload, weight));
    }
    say(printer, "  %s\n    - %s\n    + %s", ux_strings_join(arena, &parts, ", "),
        row_text(arena, effect->rows.before), row_text(arena, effect->rows.after));
}

/* By their impact; but with a workload, all that no call uses come last. */
static unsigned turn_of(const printer_t *printer, const ux_side_effect_t *effect)
{
    const bool used = ux_side_effect_weight(printer->outcome, effect).calls > 0;
    return effect->rows.severity + (used ? 0 : UX_IMPACT_COUNT);
}

static void print_effects(const printer_t *printer, bool in_scope)
{
    const ux_side_effects_t *effects = &printer->outcome->effects;
    size_t listed = 0;
    for (unsigned turn = 0; turn < 2 * UX_IMPACT_COUNT; turn++) {
        for (size_t at = 0; at < effects->count; at++) {
            const ux_side_effect_t *effect = &effects->items[at];
            if (effect->in_scope != in_scope || turn_of(printer, effect) != turn) {
                continue;
            }
            if (listed++ == 0) {
                say(printer, in_scope ? "\nIn the tables asked about, it changes:"
                                      : "\nElsewhere it changes:");
            }
            if (printer->all || listed <= SHOWN_EFFECTS) {
                print_effect(printer, effect);
            }
        }
    }
    if (listed > SHOWN_EFFECTS && !printer->all) {
        say(printer, "  and %zu more; --all lists them", listed - SHOWN_EFFECTS);
    }
    if (listed == 0 && !in_scope && printer->outcome->answer.watch.count > 0) {
        say(printer, "\nIt changes no other usual table, on this node or between nodes.");
    }
}

static void print_alternatives(const printer_t *printer)
{
    const ux_fix_answer_t *answer = &printer->outcome->answer;
    for (size_t i = 1; i < answer->fix_count; i++) {
        const ux_fix_t *fix = &answer->fixes[i];
        say(printer, "%s  %s%s%s", i == 1 ? "\nThese work too:\n" : "", fix_text(printer, fix),
            fix->warning != NULL ? ", but " : "", fix->warning != NULL ? fix->warning : "");
    }
}

static void print_breaches(const printer_t *printer, const ux_check_results_t *results,
                           const char *label)
{
    const ux_breach_t *first = NULL;
    size_t count = 0;
    for (const ux_rule_result_t *result = results->rules;
         result < results->rules + results->policy->rule_count; result++) {
        for (size_t i = 0; i < result->breach_count; i++) {
            if (result->breaches[i].counts && result->rule->severity >= printer->outcome->least) {
                first = count++ == 0 ? &result->breaches[i] : first;
            }
        }
    }
    if (first != NULL) {
        say(printer, "%s %s (%s)%s", label, ux_breach_headline(printer->arena, first),
            ux_breach_place(printer->arena, first),
            count > 1 ? ux_format(printer->arena, ", and %zu more", count - 1) : "");
    }
}

static void print_obstacles(const printer_t *printer)
{
    const ux_transport_notes_t *notes = &printer->outcome->obstacles;
    const ux_fix_answer_t *answer = &printer->outcome->answer;
    say(printer, "\nNo fix: none of the %" PRIu64 " changes and combinations tried is enough.",
        answer->tried);
    for (size_t i = 0; i < notes->count && (printer->all || i < SHOWN_OBSTACLES); i++) {
        say(printer, "%s  %s: %s (%s)", i == 0 ? "In the way:\n" : "", notes->items[i].transport,
            notes->items[i].reason.text, ux_cause_phrases[notes->items[i].reason.cause]);
    }
    if (answer->rejected.changes.count > 0) {
        say(printer, "Not %s: %s.", fix_text(printer, &answer->rejected), answer->rejected.warning);
    }
}

static void print_relief(const printer_t *printer)
{
    const ux_fix_answer_t *answer = &printer->outcome->answer;
    if (answer->relief.changes.count > 0) {
        say(printer, "\nShort of the goal, this helps:\n  %s, %.1f times as fast by UCX's estimate",
            fix_text(printer, &answer->relief), answer->speedup);
    }
}

void ux_fix_print(ux_arena_t *arena, FILE *stream, const ux_fix_outcome_t *outcome, bool all)
{
    const printer_t printer = {arena, stream, outcome, all};
    const ux_strings_t scope = ux_check_scope_lines(arena, &outcome->before);
    say(&printer, "Goal: %s", outcome->before.policy->name);
    for (size_t i = 0; i < scope.count; i++) {
        say(&printer, "%s", scope.items[i]);
    }
    if (!outcome->answer.needed) {
        say(&printer, outcome->before.tables > 0 ? "\nIt holds already; nothing needs to change."
                                                 : "\nNothing was checked.");
        return;
    }
    print_breaches(&printer, &outcome->before, "Now:");
    if (ux_check_status(&outcome->before, outcome->least < UX_SEVERITY_ERROR) == UX_OK) {
        say(&printer, "Now: it only seems to hold, as UCX takes GPU memory for host memory");
    }
    if (outcome->answer.fix_count == 0) {
        print_obstacles(&printer);
    }
    if (outcome->chosen != NULL) {
        print_chosen(&printer);
        print_breaches(&printer, &outcome->after, "  Left:");
        print_effects(&printer, true);
        print_effects(&printer, false);
        print_alternatives(&printer);
    }
    print_relief(&printer);
}
