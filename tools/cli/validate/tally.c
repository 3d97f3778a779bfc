#include "tools/cli/validate/tally.h"

#include "engine/base/text.h"
#include "engine/lanes/delivery.h"
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/grid.h"
#include "tools/live/validate/verdict.h"

#include <inttypes.h>
#include <string.h>

/* Of each kind of trouble. The rest are counted, so that memory stays bounded. */
enum {
    MOST_LISTED = 200,
    MOST_FAILURES_SHOWN = 3 /* random settings often break UCX; JSON lists the rest */
};

static bool has_own_profile(const ux_witness_t *witness)
{
    return !witness->ucx || strcmp(witness->ucx, witness->profile->version) == 0;
}

void ux_tally_start(const ux_call_t *call, const ux_witness_t *witness, bool numbered,
                    ux_tally_t *tally)
{
    *tally = (ux_tally_t){.call = call,
                          .witness = *witness,
                          .numbered = numbered,
                          .coverage = ux_coverage_new(call->arena, witness->profile),
                          .document = json_object_new_object()};
    ux_json_add_string(tally->document, "ucx", witness->ucx);
    ux_json_add_string(tally->document, "profile", witness->profile->version);
    ux_json_add_standing(tally->document, witness->profile->snapshot);
    ux_json_add_string(tally->document, "oracle", witness->oracle);
    ux_json_add_array(tally->document, "mismatched");
    ux_json_add_array(tally->document, "failures");
    ux_json_add_array(tally->document, "errors");
    ux_json_add_array(tally->document, "without_hooks");
    if (!call->json) {
        printf("Predictions for UCX %s against real UCX%s%s on %s\n",
               ux_release_label(call->arena, witness->profile->version), witness->ucx ? " " : "",
               witness->ucx ? ux_printable(call->arena, witness->ucx) : "", witness->description);
    }
}

static void announce(const ux_tally_t *tally, ux_arena_t *arena, uint64_t index, ux_style_t style,
                     const char *what, const char *text)
{
    if (!tally->call->json) {
        const char *where = tally->numbered ? ux_format(arena, " in scenario %" PRIu64, index) : "";
        printf("\n%s%s:%s\n", ux_styled(arena, stdout, style, what), where, text);
        fflush(stdout);
    }
}

static json_object *list(ux_tally_t *tally, const char *key, uint64_t index, json_object *verdict,
                         const char *const *members)
{
    json_object *item = ux_json_append_object(json_object_object_get(tally->document, key));
    ux_json_add_number(item, "scenario", index);
    for (; *members; members++) {
        json_object_object_add(item, *members,
                               json_object_get(json_object_object_get(verdict, *members)));
    }
    return item;
}

static void add_mismatch(ux_tally_t *tally, ux_arena_t *arena, uint64_t index, json_object *verdict,
                         json_object *shrunk)
{
    json_object *shown = shrunk ? shrunk : verdict;
    json_object *item =
        list(tally, "mismatched", index, shown, (const char *[]){"command", "differences", NULL});
    ux_json_add_bool(item, "shrunk", shrunk != NULL);
    const char *text = ux_verdict_differences_text(arena, shown);
    ux_strings_addf(tally->call->arena, &tally->report, "%s", text);
    announce(tally, arena, index, UX_STYLE_BAD, shrunk ? "Mismatch, shrunk," : "Mismatch",
             ux_format(arena, "\n%s", text));
}

static const char *with_command(ux_arena_t *arena, json_object *verdict, const char *key)
{
    ux_strings_t lines = {0};
    ux_strings_addf(arena, &lines, " %s", ux_json_text(verdict, key));
    const char *foreseen = ux_json_text(verdict, "foreseen");
    const ux_strings_t hazards =
        foreseen ? ux_strings_split(arena, foreseen, '\n') : (ux_strings_t){0};
    for (size_t i = 0; i < hazards.count; i++) {
        ux_strings_addf(arena, &lines, "  predicted: %s", hazards.items[i]);
    }
    ux_strings_addf(arena, &lines, "  reproduce: %s", ux_json_text(verdict, "command"));
    return ux_printable_lines(arena, ux_strings_join(arena, &lines, "\n"));
}

static void add_trouble(ux_tally_t *tally, ux_arena_t *arena, uint64_t index, json_object *verdict)
{
    if (ux_json_text(verdict, "error") && tally->not_run++ < MOST_LISTED) {
        list(tally, "errors", index, verdict, (const char *[]){"command", "error", NULL});
        announce(tally, arena, index, UX_STYLE_BAD, "Could not check",
                 with_command(arena, verdict, "error"));
    }
    if (ux_json_text(verdict, "failure") && tally->failed++ < MOST_LISTED) {
        list(tally, "failures", index, verdict,
             (const char *[]){"command", "outcome", "failure", "foreseen", NULL});
        if (tally->failed <= MOST_FAILURES_SHOWN) {
            announce(tally, arena, index, UX_STYLE_WARNING, "Real UCX failed",
                     with_command(arena, verdict, "failure"));
        }
    }
    if (ux_json_text(verdict, "lost_hooks") && tally->unhooked++ < MOST_LISTED) {
        list(tally, "without_hooks", index, verdict,
             (const char *[]){"lost_hooks", "inferred", NULL});
    }
    tally->inferred += json_object_get_boolean(json_object_object_get(verdict, "inferred"));
    tally->warned += ux_verdict_count(verdict, "hazards") > 0;
    tally->foreseen += ux_json_text(verdict, "foreseen") != NULL;
    tally->cut_off += ux_verdict_count(verdict, "delivery") == UX_LOST;
    tally->raced += ux_verdict_count(verdict, "delivery") == UX_RACES;
    const char *refusal = ux_json_text(verdict, "refusal");
    tally->refused += refusal != NULL;
    if (refusal && !tally->numbered) {
        ux_json_add_string(tally->document, "refusal", refusal);
        announce(tally, arena, index, UX_STYLE_WARNING, "Real UCX gives up, as predicted",
                 ux_format(arena, " %s", ux_printable_lines(arena, refusal)));
    }
}

void ux_tally_add(ux_tally_t *tally, uint64_t index, json_object *verdict, json_object *shrunk)
{
    ux_arena_t scratch = {.exhausted = tally->call->arena->exhausted};
    tally->scenarios++;
    tally->tables_compared += ux_verdict_count(verdict, "tables_compared");
    tally->tables_equal += ux_verdict_count(verdict, "tables_equal");
    tally->mismatches += ux_verdict_count(verdict, "mismatches");
    tally->transfers += ux_verdict_count(verdict, "transfers");
    tally->copies_confirmed += ux_verdict_count(verdict, "copies_confirmed");
    tally->withheld += ux_verdict_count(verdict, "tables_untried");
    ux_coverage_count(&tally->coverage, json_object_object_get(verdict, "winners"),
                      json_object_object_get(verdict, "nested"));
    if (ux_verdict_count(verdict, "mismatches") > 0 && tally->mismatched++ < MOST_LISTED) {
        add_mismatch(tally, &scratch, index, verdict, shrunk);
    }
    add_trouble(tally, &scratch, index, verdict);
    ux_arena_free(&scratch);
}

static double fit(const ux_tally_t *tally)
{
    return (double)tally->tables_equal / (double)tally->tables_compared;
}

static void print_json(ux_tally_t *tally)
{
    json_object *document = json_object_get(tally->document);
    ux_json_add_number(document, "scenarios", tally->scenarios);
    ux_json_add_number(document, "tables_compared", tally->tables_compared);
    ux_json_add_number(document, "tables_equal", tally->tables_equal);
    ux_json_add_number(document, "mismatches", tally->mismatches);
    ux_json_add_number(document, "transfers", tally->transfers);
    ux_json_add_number(document, "copies_confirmed", tally->copies_confirmed);
    ux_json_add_number(document, "tables_untried", tally->withheld);
    ux_json_add_number(document, "scenarios_mismatched", tally->mismatched);
    ux_json_add_number(document, "scenarios_refused", tally->refused);
    ux_json_add_number(document, "scenarios_failed", tally->failed);
    ux_json_add_number(document, "scenarios_warned", tally->warned);
    ux_json_add_number(document, "failures_foreseen", tally->foreseen);
    ux_json_add_number(document, "scenarios_cut_off", tally->cut_off);
    ux_json_add_number(document, "scenarios_raced", tally->raced);
    ux_json_add_number(document, "scenarios_not_run", tally->not_run);
    json_object_object_add(document, "fit",
                           tally->tables_compared ? json_object_new_double(fit(tally)) : NULL);
    ux_coverage_to_json(&tally->coverage, ux_json_add_array(document, "coverage"));
    ux_json_print(stdout, document);
}

static const char *counted(ux_arena_t *arena, uint64_t count, const char *one, const char *many)
{
    return ux_format(arena, "%" PRIu64 " %s", count, count == 1 ? one : many);
}

static void print_count(uint64_t count, const char *what)
{
    if (count > 0) {
        printf("  %" PRIu64 " %s\n", count, what);
    }
}

static void print_coverage(ux_arena_t *arena, FILE *stream, const ux_coverage_t *coverage)
{
    ux_grid_t grid = {.arena = arena, .columns = "lrrl", .indent = 2};
    ux_grid_add_row(&grid, UX_STYLE_DIM,
                    (const char *const[]){"protocol", "tables won", "nested in", NULL});
    for (size_t i = 0; i < coverage->count; i++) {
        const ux_protocol_use_t *use = &coverage->protocols[i];
        const char *const cells[] = {use->name, ux_format(arena, "%" PRIu64, use->won),
                                     ux_format(arena, "%" PRIu64, use->nested),
                                     ux_protocol_was_reached(use) ? NULL : "not reached"};
        ux_grid_add_row(&grid, ux_protocol_was_reached(use) ? UX_STYLE_PLAIN : UX_STYLE_WARNING,
                        cells);
    }
    ux_grid_print(&grid, stream);
}

static void print_text(const ux_tally_t *tally)
{
    ux_arena_t *arena = tally->call->arena;
    const bool coverage = ux_argument(&tally->call->arguments, "coverage");
    if (coverage) {
        putchar('\n');
        print_coverage(arena, stdout, &tally->coverage);
    }
    printf("\n%s, %s compared, %s\n", counted(arena, tally->scenarios, "scenario", "scenarios"),
           counted(arena, tally->tables_compared, "table", "tables"),
           ux_styled(arena, stdout, tally->mismatches ? UX_STYLE_BAD : UX_STYLE_GOOD,
                     counted(arena, tally->mismatches, "mismatch", "mismatches")));
    print_count(tally->transfers, "transfers arrived intact");
    print_count(tally->copies_confirmed, "of them copied GPU memory under progress, as predicted");
    print_count(tally->withheld,
                "tables moved no data, since UCX would touch GPU memory with the CPU");
    print_count(tally->unhooked - tally->inferred,
                "had a process that lost its CUDA hooks, and were predicted for that");
    print_count(tally->inferred, "agree only if a process had lost its CUDA hooks, which is "
                                 "inferred: the recording does not say");
    if (tally->numbered) {
        print_count(tally->mismatched, "of the scenarios mismatched");
        print_count(tally->refused, "were refused or unreachable, as predicted");
        print_count(tally->failed,
                    "made real UCX crash, hang or fail a transfer; --json lists them");
        print_count(tally->foreseen, "of those failures came with a warning from select");
        print_count(tally->cut_off, "of those were a wireup that went astray, as predicted");
        print_count(tally->raced, "could connect or not, by a race in UCX, so either was accepted");
        print_count(tally->not_run, "could not be checked");
    }
    if (tally->numbered || coverage) {
        printf("  %zu of %zu protocols were reached\n", ux_coverage_reached(&tally->coverage),
               tally->coverage.count);
    }
    /* A vendor's build or a branch may bear the number of a release that it differs from. */
    if ((!has_own_profile(&tally->witness) || tally->mismatches > 0) && tally->witness.ucx &&
        tally->tables_compared > 0) {
        printf("The profile of %s fits UCX %s in %" PRIu64 " of %" PRIu64 " tables (%.1f%%).\n",
               ux_release_label(arena, tally->witness.profile->version),
               ux_printable(arena, tally->witness.ucx), tally->tables_equal, tally->tables_compared,
               100 * fit(tally));
    }
}

/* Among many scenarios some are meant to be refused, and UCX's own faults are not the model's. */
static ux_status_t exit_status(const ux_tally_t *tally)
{
    if (tally->mismatches > 0 || (!tally->numbered && tally->refused + tally->failed > 0)) {
        return UX_FINDING;
    }
    return tally->not_run > 0 || tally->tables_compared + tally->refused == 0 ? UX_UNAVAILABLE
                                                                              : UX_OK;
}

ux_status_t ux_tally_finish(ux_tally_t *tally)
{
    if (tally->call->json) {
        print_json(tally);
    } else {
        print_text(tally);
    }
    ux_tally_release(tally);
    return exit_status(tally);
}

void ux_tally_release(ux_tally_t *tally)
{
    json_object_put(tally->document);
    tally->document = NULL;
}
