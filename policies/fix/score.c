#include "policies/fix/score.h"

#include "engine/selection/selection.h"
#include "policies/warnings/cuda.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t mix_text(uint64_t print, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), print);
}

static uint64_t mix_tables(uint64_t print, const ux_subject_t *subject)
{
    print = mix_text(print, subject->refusal != NULL ? "refused" : "");
    for (size_t i = 0; i < subject->tables.table_count; i++) {
        const ux_table_t *table = &subject->tables.tables[i];
        for (size_t at = 0; at < table->range_count; at++) {
            const ux_range_t *row = &table->ranges[at];
            const uint64_t numbers[] = {i, row->min, row->max, row->traits, ux_is_unanswered(row)};
            print = XXH3_64bits_withSeed(numbers, sizeof(numbers), print);
            print = mix_text(mix_text(print, row->description), row->config);
            for (unsigned lane = 0; lane < row->lanes.count; lane++) {
                const ux_row_lane_t *item = &row->lanes.items[lane];
                print = mix_text(mix_text(print, item->transport), item->device);
            }
        }
    }
    return print;
}

static bool counts(const ux_plan_case_t *item, const ux_violation_t *violation,
                   const ux_query_t *query)
{
    if (violation->excuse != NULL || item->part == NULL) {
        return violation->excuse == NULL;
    }
    const ux_weight_t weight = ux_part_weigh(item->part, query, violation->min, violation->max);
    return weight.calls + weight.uncertain > 0;
}

/* A put or get that has become a rendezvous may only seem to use a lane that the peer cannot. */
static bool rests_on_wrong_guess(ux_arena_t *arena, const ux_subject_t *subject)
{
    return ux_op_has_remote_key(subject->tables.tables->query.op) &&
           ux_overruled_table(arena, subject->scenario, subject->tables.tables, 0) != NULL;
}

ux_status_t ux_score_case(ux_arena_t *scratch, const ux_plan_case_t *item,
                          const ux_changes_t *changes, ux_score_t *score, ux_error_t *error)
{
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    ux_subject_t subject;
    UX_TRY(ux_changes_apply(scratch, changes, item, &scenario, error));
    UX_TRY(ux_subject_predict(scratch, &scenario, &prediction, &subject, error));
    score->print = mix_tables(score->print, &subject);

    const ux_table_t *tables = subject.tables.tables;
    subject.tables.table_count = 1;
    for (size_t i = 0; i < scenario.query_count; i++) {
        ux_judgement_t judgement = {0};
        subject.tables.tables = &tables[i];
        ux_rule_judge(scratch, item->rule, &subject, &judgement);
        /* A change that only takes the table out of the rule's scope has mended nothing. */
        const bool unsound =
            changes->count > 0 ? ux_scope_fit(scratch, &item->rule->scope, &subject, &tables[i]) ==
                                         UX_FIT_OUTSIDE ||
                                     ux_overlooked_memory(prediction.endpoint, &tables[i].query) ||
                                     rests_on_wrong_guess(scratch, &subject)
                               : ux_is_device_memory(tables[i].query.mem) &&
                                     ux_overlooked_memory(prediction.endpoint, &tables[i].query);
        bool broken = false;
        for (size_t j = 0; j < judgement.violation_count; j++) {
            if (counts(item, &judgement.violations[j], &item->scenario.queries[i])) {
                broken = true;
                score->gaps += judgement.violations[j].row == NULL;
                score->extent += ux_violation_extent(&judgement.violations[j]);
            }
        }
        score->broken += broken || unsound;
        score->unsound += !broken && unsound;
    }
    return UX_OK;
}

void ux_offer_rivals(ux_arena_t *arena, const ux_plan_case_t *item, ux_remedies_t *remedies)
{
    ux_prediction_t prediction;
    ux_subject_t subject;
    ux_judgement_t judgement = {0};
    ux_error_t failure;
    if (ux_subject_predict(arena, &item->scenario, &prediction, &subject, &failure) != UX_OK) {
        return;
    }
    ux_rule_judge(arena, item->rule, &subject, &judgement);
    for (size_t i = 0; i < judgement.violation_count; i++) {
        const ux_violation_t *violation = &judgement.violations[i];
        if (violation->row != NULL && violation->excuse == NULL) {
            const ux_winner_range_t *choice =
                ux_choice_at(violation->table->selection, violation->min);
            ux_remedies_of_rival(arena, &item->scenario,
                                 ux_candidate_carrier(choice->winner, violation->min)->rule->name,
                                 remedies);
        }
    }
}
