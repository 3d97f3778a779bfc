#include "tools/live/validate/verdict.h"

#include "engine/base/sketch.h"
#include "engine/base/text.h"
#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/json/reader.h"
#include "tools/live/validate/coverage.h"

#include <string.h>

static void add_difference(ux_arena_t *arena, json_object *array, const ux_mismatch_t *mismatch)
{
    json_object *object = ux_json_append_object(array);
    ux_json_add_string(object, "kind", ux_mismatch_kind_names[mismatch->kind]);
    ux_json_add_string(object, "side", mismatch->on_remote ? "remote" : "local");
    if (mismatch->predicted) {
        ux_json_add_string(object, "table", ux_query_text(arena, &mismatch->predicted->query));
    }
    if (mismatch->kind == UX_MISMATCH_ROWS) {
        json_object_object_add(object, "predicted", ux_table_to_json(mismatch->predicted));
        json_object_object_add(object, "live", ux_table_to_json(mismatch->live));
    } else {
        ux_json_add_string(object, "predicted", mismatch->predicted_text);
        ux_json_add_string(object, "live", mismatch->live_text);
    }
}

static const char *who_lost_hooks(const ux_scenario_t *scenario)
{
    static const char *const sides[] = {NULL, "local", "remote", "both"};
    const bool remote = scenario->peer != UX_PEER_SELF && scenario->remote.lost_hooks;
    return sides[scenario->local.lost_hooks | remote << 1];
}

json_object *ux_verdict_new(ux_arena_t *arena, const ux_trial_t *trial)
{
    const ux_comparison_t *comparison = &trial->comparison;
    json_object *verdict = json_object_new_object();
    ux_json_add_string(verdict, "command", trial->command);
    ux_json_add_string(verdict, "outcome", ux_outcome_names[trial->live.outcome]);
    ux_json_add_number(verdict, "tables_compared", comparison->tables_compared);
    ux_json_add_number(verdict, "tables_equal", comparison->equal_count);
    ux_json_add_number(verdict, "mismatches", comparison->mismatch_count);
    ux_json_add_number(verdict, "transfers", comparison->transfers);
    ux_json_add_number(verdict, "copies_confirmed", comparison->copies_confirmed);
    ux_json_add_number(verdict, "tables_untried", comparison->withheld);
    ux_json_add_string(verdict, "refusal", comparison->refusal);
    ux_json_add_string(verdict, "failure", comparison->failure);
    ux_json_add_number(verdict, "hazards", trial->expected.hazards.count);
    ux_json_add_string(verdict, "foreseen", comparison->foreseen);
    ux_json_add_number(verdict, "delivery", comparison->delivery);
    ux_json_add_string(verdict, "lost_hooks", who_lost_hooks(&trial->scenario));
    ux_json_add_bool(verdict, "inferred", trial->hooks_inferred);

    json_object *differences = ux_json_add_array(verdict, "differences");
    for (size_t i = 0; i < comparison->mismatch_count; i++) {
        add_difference(arena, differences, &comparison->mismatches[i]);
    }
    json_object *winners = ux_json_add_array(verdict, "winners");
    json_object *nested = ux_json_add_array(verdict, "nested");
    for (size_t i = 0; i < comparison->equal_count; i++) {
        ux_coverage_list(comparison->equal[i], winners, nested);
    }
    return verdict;
}

json_object *ux_verdict_of_error(const char *command, const ux_error_t *error)
{
    json_object *verdict = json_object_new_object();
    ux_json_add_string(verdict, "command", command);
    ux_json_add_string(verdict, "error", error->message);
    ux_json_add_number(verdict, "status", error->status);
    return verdict;
}

uint64_t ux_verdict_count(json_object *verdict, const char *key)
{
    return json_object_get_uint64(json_object_object_get(verdict, key));
}

static void add_rows(ux_arena_t *arena, ux_strings_t *lines, const char *label,
                     const ux_table_t *table, const ux_table_t *other)
{
    ux_strings_addf(arena, lines, "    %s:%s", label, table->range_count ? "" : " no protocol");
    for (size_t i = 0; i < table->range_count; i++) {
        const ux_range_t *row = &table->ranges[i];
        ux_strings_addf(arena, lines, "    %c %s", ux_table_has_row(other, row) ? ' ' : '*',
                        ux_range_text(arena, row));
    }
}

static void add_text(ux_arena_t *arena, ux_strings_t *lines, const char *label, const char *text)
{
    const ux_strings_t parts = ux_strings_split(arena, text, '\n');
    ux_strings_addf(arena, lines, "    %s: %s", label, ux_strings_join(arena, &parts, "\n    "));
}

/* A difference, and the sides that have it. */
typedef struct finding {
    json_object *difference;
    bool local, remote;
} finding_t;

/* Each distinct difference once, in order. */
static finding_t *gather_findings(ux_arena_t *arena, json_object *differences, size_t *count_p)
{
    static const char *const keys[] = {"table", "predicted", "live"};
    finding_t *findings = UX_NEW_ARRAY(arena, finding_t, ux_json_length(differences));
    ux_index_t seen = {0};
    for (size_t i = 0; i < ux_json_length(differences); i++) {
        json_object *difference = json_object_array_get_idx(differences, i);
        ux_sketch_t sketch = {.arena = arena};
        for (size_t key = 0; key < UX_COUNT(keys); key++) {
            ux_sketch_text(&sketch, json_object_to_json_string_ext(
                                        json_object_object_get(difference, keys[key]),
                                        JSON_C_TO_STRING_PLAIN));
        }
        finding_t *finding = &findings[ux_sketch_index(arena, &seen, &sketch)];
        const bool local = strcmp(ux_json_text(difference, "side"), "local") == 0;
        finding->difference = finding->difference != NULL ? finding->difference : difference;
        finding->local |= local;
        finding->remote |= !local;
    }
    *count_p = seen.count;
    return findings;
}

static void describe_difference(ux_arena_t *arena, json_object *difference, const char *place,
                                ux_strings_t *lines)
{
    const char *table = ux_json_text(difference, "table");
    ux_strings_addf(arena, lines, "  %s of %s, on %s", ux_json_text(difference, "kind"),
                    table ? table : "start-up and connection", place);
    ux_table_t predicted, live;
    ux_error_t error;
    if (ux_json_text(difference, "live")) {
        add_text(arena, lines, "predicted", ux_json_text(difference, "predicted"));
        add_text(arena, lines, "real UCX", ux_json_text(difference, "live"));
    } else if (ux_table_from_json(arena, json_object_object_get(difference, "predicted"),
                                  &predicted, &error) == UX_OK &&
               ux_table_from_json(arena, json_object_object_get(difference, "live"), &live,
                                  &error) == UX_OK) {
        add_rows(arena, lines, "predicted", &predicted, &live);
        add_rows(arena, lines, "real UCX", &live, &predicted);
    } else {
        ux_strings_addf(arena, lines, "    a table is malformed: %s", error.message);
    }
}

const char *ux_verdict_differences_text(ux_arena_t *arena, json_object *verdict)
{
    enum {
        MOST_SHOWN = 4
    };
    size_t count;
    const finding_t *findings =
        gather_findings(arena, json_object_object_get(verdict, "differences"), &count);
    ux_strings_t lines = {0};
    for (size_t i = 0; i < UX_MIN(count, MOST_SHOWN); i++) {
        const char *place = !findings[i].remote ? "this side"
                            : findings[i].local ? "both sides"
                                                : "the peer";
        describe_difference(arena, findings[i].difference, place, &lines);
    }
    if (count > MOST_SHOWN) {
        ux_strings_addf(arena, &lines, "  and %zu more, which --json lists", count - MOST_SHOWN);
    }
    ux_strings_addf(arena, &lines, "  reproduce: %s", ux_json_text(verdict, "command"));
    return ux_printable_lines(arena, ux_strings_join(arena, &lines, "\n"));
}
