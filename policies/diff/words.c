#include "policies/diff/words.h"

#include "engine/base/text.h"
#include "policies/explain/explain.h"
#include "policies/machine/change.h"
#include "policies/words/tables.h"
#include "policies/words/title.h"

#include <string.h>

const char ux_diff_caveat[] =
    "Equal tables do not promise equal speed. Times are UCX's own estimates, not measurements.";

const char *ux_result_text(ux_arena_t *arena, const ux_result_t *result)
{
    const char *text = ux_tables_heading(arena, &result->run.tables);
    if (result->oracle != NULL) {
        text = ux_format(arena, "%s on %s", text, result->oracle);
    }
    if (result->run.machine.name != NULL) {
        text = ux_format(arena, "%s; machine %s", text, result->run.machine.name);
    }
    return result->name != NULL ? ux_format(arena, "%s: %s", result->name, text) : text;
}

static void add_input(ux_arena_t *arena, ux_strings_t *inputs, const char *name, const char *before,
                      const char *after)
{
    const char *text = ux_format(arena, "%s: %s -> %s", name, *before ? before : "(none)",
                                 *after ? after : "(none)");
    if (strcmp(before, after) != 0) {
        ux_strings_add_once(arena, inputs, text);
    }
}

static void add_facts(const ux_diff_t *diff, ux_strings_t *inputs)
{
    enum {
        MOST_SHOWN = 4
    };
    size_t count;
    const ux_fact_change_t *facts =
        ux_machine_diff(diff->arena, diff->before->scenario->local.machine,
                        diff->after->scenario->local.machine, &count);
    for (size_t i = 0; i < UX_MIN(count, MOST_SHOWN); i++) {
        add_input(diff->arena, inputs, facts[i].fact, facts[i].before, facts[i].after);
    }
    if (count > MOST_SHOWN) {
        ux_strings_addf(diff->arena, inputs, "and %zu more facts", count - MOST_SHOWN);
    }
}

ux_strings_t ux_diff_inputs(const ux_diff_t *diff)
{
    const ux_run_t *before = &diff->before->run, *after = &diff->after->run;
    const ux_run_t *const runs[] = {before, after};
    ux_strings_t inputs = {0};
    for (size_t side = 0; side < UX_COUNT(runs); side++) {
        for (size_t i = 0; i < runs[side]->settings.count; i++) {
            const char *name = runs[side]->settings.items[i].name;
            add_input(diff->arena, &inputs, name,
                      ux_assigned_text(before->settings.items, before->settings.count, name),
                      ux_assigned_text(after->settings.items, after->settings.count, name));
        }
    }
    for (size_t i = 0; i < after->detail_count; i++) {
        const ux_run_detail_t *detail = &after->details[i];
        if (strcmp(detail->name, UX_WARNING_DETAIL) != 0 &&
            !ux_starts_with(detail->name, UX_LOG_DETAIL)) {
            add_input(diff->arena, &inputs, detail->name,
                      ux_run_detail(before, detail->name, detail->value), detail->value);
        }
    }
    if (diff->before->scenario != NULL && diff->after->scenario != NULL) {
        add_facts(diff, &inputs);
    }
    return inputs;
}

const char *ux_pair_text(ux_arena_t *arena, const ux_table_pair_t *pair)
{
    const ux_table_t *table = ux_pair_subject(pair);
    ux_query_t query = table->query;
    const bool spelt =
        ux_query_is_known(&query) && (table->title == NULL || !ux_title_is_internal(table->title));
    ux_query_complete(&query);
    const char *text = spelt                  ? ux_query_text(arena, &query)
                       : table->title != NULL ? table->title
                                              : "(no title)";
    const char *locality = ux_locality_names[table->peer];
    return locality != NULL ? ux_format(arena, "%s, %s", text, locality) : text;
}

ux_strings_t ux_change_calls(const ux_diff_t *diff, const ux_change_t *change)
{
    ux_strings_t calls = {0};
    for (size_t i = 0; change->fold != NULL && i < change->fold->count; i++) {
        ux_strings_add_new(
            diff->arena, &calls,
            ux_preset_call_names(diff->arena, diff->caller, &change->fold->tables[i].query));
    }
    return calls;
}

const char *ux_change_subject(const ux_diff_t *diff, const ux_change_t *change)
{
    ux_arena_t *arena = diff->arena;
    const ux_scenario_t *scenario = change->after->scenario;
    const ux_strings_t calls = ux_change_calls(diff, change);
    const char *text = ux_pair_text(arena, &change->tables);
    const ux_gpu_pairs_t *pairs =
        change->fold && change->fold->count ? change->fold->tables->pairs : NULL;
    if (pairs != NULL && (pairs->count > 1 || pairs->items->gpu + pairs->items->remote_gpu > 0)) {
        text =
            ux_format(arena, "%s, GPU %u to %u", text, pairs->items->gpu, pairs->items->remote_gpu);
    } else if (scenario != NULL && scenario->local.gpu != 0) {
        text = ux_format(arena, "%s, GPU %u", text, scenario->local.gpu);
    }
    const char *machine = change->before->run.machine.name;
    if (diff->folded && strcmp(machine, diff->before->run.machine.name) != 0) {
        text = ux_format(arena, "%s, on %s", text, machine);
    }
    return calls.count > 0 ? ux_format(arena, "%s (%s)", ux_strings_join(arena, &calls, ", "), text)
                           : text;
}

const char *ux_fold_text(ux_arena_t *arena, const ux_change_t *change)
{
    const ux_fold_t *fold = change->fold;
    ux_strings_t questions = {0}, parts = {0};
    ux_index_t pairs = {0};
    for (size_t i = 0; fold != NULL && i < fold->count; i++) {
        const ux_folded_table_t *table = &fold->tables[i];
        ux_strings_add_once(arena, &questions, ux_query_text(arena, &table->query));
        for (size_t at = 0; table->pairs != NULL && at < table->pairs->count; at++) {
            ux_index_add(arena, &pairs, (const char *)&table->pairs->items[at],
                         sizeof(ux_gpu_pair_t));
        }
    }
    if (questions.count > 1) {
        const ux_strings_t others = {questions.items + 1, questions.count - 1};
        ux_strings_add(arena, &parts, ux_strings_some(arena, others, others.count, 3));
    }
    if (pairs.count > 1) {
        ux_strings_addf(arena, &parts, "%zu more pair%s of GPUs", pairs.count - 1,
                        ux_plural(pairs.count - 1));
    }
    if (change->followers > 0) {
        ux_strings_addf(arena, &parts, "%zu change%s like it in %s", change->followers,
                        ux_plural(change->followers),
                        ux_names_text(arena, ux_op_names, change->follower_ops, ", "));
    }
    return parts.count > 0 ? ux_strings_join(arena, &parts, "; ") : NULL;
}

static const char *threshold_summary(ux_arena_t *arena, const ux_row_change_t *rows)
{
    const bool earlier = rows->after->min == rows->min && rows->before->max == rows->max;
    const bool later = rows->before->min == rows->min && rows->after->max == rows->max;
    if (earlier == later || rows->max == UX_SIZE_INF) {
        return "threshold moved";
    }
    return ux_format(arena, "threshold moved from %s to %s",
                     ux_size_text(arena, earlier ? rows->max + 1 : rows->min),
                     ux_size_text(arena, earlier ? rows->min : rows->max + 1));
}

const char *ux_change_summary(ux_arena_t *arena, const ux_change_t *change)
{
    const ux_row_change_t *rows = &change->rows;
    switch (rows->severity) {
    case UX_IMPACT_LOST:
        return rows->after == NULL ? "protocol lost"
                                   : "the rendezvous finds no protocol for its next step";
    case UX_IMPACT_EMULATION:
        return ux_format(arena, "%s to %s",
                         rows->before->traits & UX_TRAIT_ZERO_COPY ? "zero-copy" : "offload",
                         rows->after->traits & UX_TRAIT_EMULATED ? "emulation"
                         : rows->after->traits & UX_TRAIT_STAGED ? "staging"
                                                                 : "copying");
    case UX_IMPACT_PROTOCOL:
        return "protocol changed";
    case UX_IMPACT_LANES:
        return "lanes changed";
    case UX_IMPACT_THRESHOLD:
        return threshold_summary(arena, rows);
    case UX_IMPACT_GAINED:
        return "protocol gained";
    default:
        return rows->before != NULL ? "wording changed" : "only one side has this table";
    }
}

const char *ux_change_side_text(ux_arena_t *arena, const ux_change_t *change, bool after)
{
    const ux_range_t *row = after ? change->rows.after : change->rows.before;
    const double time = after ? change->after_time : change->before_time;
    if (row == NULL) {
        const bool asked = (after ? change->tables.after : change->tables.before) != NULL;
        const bool compared = change->tables.before != NULL && change->tables.after != NULL;
        return compared ? "no protocol: the operation fails" : asked ? "has it" : "was not asked";
    }
    const char *text = ux_range_description(arena, row);
    text = row->protocol != NULL ? ux_format(arena, "%s [%s]", text, row->protocol) : text;
    text = *row->config != '\0'
               ? ux_format(arena, "%s, lanes %s", text, ux_range_lanes_text(arena, row))
               : text;
    return time < 0
               ? text
               : ux_format(arena, "%s; estimated %s at %s bytes", text, ux_time_text(arena, time),
                           ux_size_text(arena, ux_typical_size(&change->rows)));
}

const char *ux_diff_verdict(const ux_diff_t *diff)
{
    static const char *const verdicts[] = {
        [UX_IMPACT_LOST] = "Something that worked will fail.",
        [UX_IMPACT_EMULATION] = "Some transfers lose their offload or their zero-copy.",
        [UX_IMPACT_PROTOCOL] = "Some transfers get another protocol, and none loses its offload.",
        [UX_IMPACT_LANES] = "Some transfers get other lanes, and all keep their protocols.",
        [UX_IMPACT_THRESHOLD] = "Thresholds move, and the protocols and lanes stay.",
        [UX_IMPACT_SETTING] = "A setting is read differently, and nothing is lost.",
        [UX_IMPACT_GAINED] = "Some sizes gain a protocol, and nothing is lost.",
        [UX_IMPACT_NOTE] = "Only details differ.",
        [UX_IMPACT_COUNT] = "Nothing changes in the tables compared."};
    ux_impact_t worst = diff->change_count > 0 ? diff->changes->rows.severity : UX_IMPACT_COUNT;
    for (size_t i = 0; i < diff->setting_count; i++) {
        worst = UX_MIN(worst, diff->settings[i].severity);
    }
    return diff->incomplete
               ? "UCX gives up on both sides."
               : ux_format(diff->arena, "%s%s", verdicts[worst],
                           diff->left_out_changing > 0 ? " Tables that were left out do change."
                                                       : "");
}

const char *ux_diff_summary(const ux_diff_t *diff)
{
    const char *changes = diff->change_count == 0
                              ? "No change"
                              : ux_format(diff->arena, "%zu change%s", diff->change_count,
                                          ux_plural(diff->change_count));
    const char *text = ux_format(diff->arena, "%s in the %zu table%s compared", changes,
                                 diff->table_count, ux_plural(diff->table_count));
    if (diff->folded && diff->change_count > 0) {
        text = ux_format(diff->arena, "%s in %zu of the %zu tables compared", changes,
                         diff->changed_table_count, diff->table_count);
    }
    if (diff->setting_count > 0) {
        text = ux_format(diff->arena, "%s, and %zu setting%s read differently", text,
                         diff->setting_count, ux_plural(diff->setting_count));
    }
    if (diff->incomplete) {
        text = ux_format(diff->arena, "%s, but UCX gives up on both sides", text);
    }
    if (diff->gate < UX_IMPACT_NOTE) {
        text = ux_format(diff->arena, "%s; the gate at '%s' %s", text, ux_impact_names[diff->gate],
                         ux_diff_fails(diff) ? "fails" : "passes");
    }
    if (diff->left_out > 0) {
        const size_t changing = diff->left_out_changing;
        text = ux_format(diff->arena, "%s. Left out: %zu table%s, of which %s", text,
                         diff->left_out, ux_plural(diff->left_out),
                         changing == 0 ? "none changes"
                                       : ux_format(diff->arena, "%zu change%s; --all shows how",
                                                   changing, changing == 1 ? "s" : ""));
    }
    return ux_format(diff->arena, "%s.", text);
}
