#include "tools/live/validate/compare.h"

#include "engine/base/text.h"
#include "engine/lanes/endpoint.h"
#include "policies/predict.h"
#include "policies/warnings/hazards.h"
#include "policies/warnings/strays.h"
#include "policies/words/tables.h"
#include "tools/live/run/peer_queries.h"

#include <inttypes.h>
#include <string.h>

const char *const ux_mismatch_kind_names[] = {"verdict", "title", "rows", "copy", NULL};

/* A prediction that stopped at a later table has not said what befalls the earlier ones' memory. */
static bool may_fail_to_pin(ux_arena_t *arena, const ux_scenario_t *scenario,
                            ux_prediction_t prediction)
{
    ux_table_t *asked = UX_NEW_ARRAY(arena, ux_table_t, scenario->query_count);
    for (size_t i = 0; i < scenario->query_count; i++) {
        asked[i].query = scenario->queries[i];
    }
    prediction.tables = (ux_tables_t){.tables = asked, .table_count = scenario->query_count};
    return prediction.endpoint != NULL && ux_registration_hazard(arena, &prediction) != NULL;
}

bool ux_failed_to_pin(const ux_expectation_t *expected, const ux_live_result_t *live)
{
    return expected->fails_to_pin && live->message != NULL &&
           strstr(live->message, "failed to register address") != NULL;
}

static ux_status_t expect_side(ux_arena_t *arena, const ux_scenario_t *scenario,
                               ux_expectation_t *expected, ux_tables_t *tables, ux_error_t *error)
{
    ux_prediction_t prediction = {0};
    ux_error_t verdict;
    const ux_status_t status = ux_predict(arena, scenario, &prediction, &verdict);
    expected->fails_to_pin |=
        status != UX_BAD_INPUT && may_fail_to_pin(arena, scenario, prediction);
    if (status != UX_OK && status != UX_FINDING) {
        return ux_fail(error, status, "%s", verdict.message);
    }
    ux_strings_t hazards = {0};
    if (status == UX_FINDING) {
        const bool started = prediction.local.worker && prediction.remote.worker;
        expected->outcome = started ? UX_OUTCOME_UNREACHABLE : UX_OUTCOME_REFUSED;
        expected->outcome = prediction.endpoint ? UX_OUTCOME_FAILED : expected->outcome;
        expected->verdict = ux_strdup(arena, verdict.message);
        /* The peer starts even if this side cannot. */
        if (prediction.remote.uct == NULL && scenario->peer != UX_PEER_SELF) {
            ux_side_start(arena, &scenario->remote, &prediction.remote, &verdict);
        }
        ux_add_early_hazards(arena, &prediction, &hazards);
    } else {
        bool rewires;
        expected->fails_late |=
            ux_endpoint_check_late_wireup(arena, prediction.endpoint, &rewires, &verdict) != UX_OK;
        *tables = prediction.tables;
        ux_add_hazards(arena, &prediction, &hazards);
    }
    if (prediction.endpoint != NULL) {
        expected->strays |= ux_add_strays(arena, prediction.endpoint, &(ux_strings_t){0});
        expected->wireup = ux_wireup_fate(prediction.endpoint, scenario->worker_id == UX_ID_HIGHER);
    }
    for (size_t i = 0; i < hazards.count; i++) {
        ux_strings_add_once(arena, &expected->hazards, hazards.items[i]);
    }
    return UX_OK;
}

ux_status_t ux_expect(ux_arena_t *arena, const ux_scenario_t *scenario, ux_expectation_t *expected,
                      ux_error_t *error)
{
    *expected = (ux_expectation_t){.outcome = UX_OUTCOME_OK, .verdict = "UCX starts and connects"};
    UX_TRY(expect_side(arena, scenario, expected, &expected->local, error));
    if (scenario->peer == UX_PEER_SELF || expected->outcome != UX_OUTCOME_OK) {
        return UX_OK;
    }
    ux_scenario_t reversed = ux_scenario_reversed(scenario);
    reversed.queries = ux_peer_queries(arena, scenario);
    return expect_side(arena, &reversed, expected, &expected->remote, error);
}

static bool rows_equal(const ux_range_t *a, const ux_range_t *b)
{
    return a->min == b->min && a->max == b->max && a->estimate == b->estimate &&
           strcmp(a->description, b->description) == 0 && strcmp(a->config, b->config) == 0 &&
           (!a->protocol || !b->protocol || strcmp(a->protocol, b->protocol) == 0);
}

bool ux_table_has_row(const ux_table_t *table, const ux_range_t *row)
{
    const ux_range_t *found = ux_table_find(table, row->min);
    return found && rows_equal(found, row);
}

static bool all_rows_equal(const ux_table_t *a, const ux_table_t *b)
{
    bool equal = a->range_count == b->range_count;
    for (size_t i = 0; equal && i < a->range_count; i++) {
        equal = rows_equal(&a->ranges[i], &b->ranges[i]);
    }
    return equal;
}

static const char *full_title(ux_arena_t *arena, const ux_table_t *table)
{
    const char *locality = ux_locality_names[table->peer];
    return ux_format(arena, "%s %s", locality ? locality : "", table->title ? table->title : "");
}

unsigned ux_observed_copies(const ux_live_transfer_t *transfer)
{
    return (transfer->initiator_progress_copy ? UX_TRAIT_LOCAL_PROGRESS_COPY : 0) |
           (transfer->target_progress_copy ? UX_TRAIT_REMOTE_PROGRESS_COPY : 0);
}

/* A worker that talks to itself plays both parts, so nothing shows which of them copied. */
static unsigned allowed_copies(const ux_table_t *table, const ux_range_t *range)
{
    const unsigned both = UX_TRAIT_LOCAL_PROGRESS_COPY | UX_TRAIT_REMOTE_PROGRESS_COPY;
    const unsigned copies = range ? range->traits & both : 0;
    return table->peer == UX_PEER_SELF && copies ? both : copies;
}

/*
 * The traits say that a copy can happen under progress; whether it does depends on timing, as when
 * a send has to wait for resources. So only a copy without its trait is a mismatch.
 */
static bool find_unexpected_copy(ux_arena_t *arena, const ux_live_report_t *report,
                                 ux_mismatch_t *mismatch, ux_comparison_t *comparison)
{
    for (size_t i = 0; i < report->transfer_count; i++) {
        const ux_live_transfer_t *transfer = &report->transfers[i];
        if (transfer->query != mismatch->query || !transfer->counted) {
            continue;
        }
        const ux_range_t *range = ux_table_find(mismatch->predicted, transfer->size);
        const unsigned unexpected =
            ux_observed_copies(transfer) & ~allowed_copies(mismatch->predicted, range);
        if (unexpected) {
            const char *traits = ux_names_text(arena, ux_trait_names, unexpected, " or ");
            mismatch->predicted_text = ux_format(arena, "no %s in %s", traits,
                                                 range ? ux_range_text(arena, range) : "a gap");
            mismatch->live_text =
                ux_format(arena, "a transfer of %" PRIu64 " bytes made that copy", transfer->size);
            return true;
        }
        comparison->copies_confirmed += ux_observed_copies(transfer) != 0;
    }
    return false;
}

static void compare_table(ux_arena_t *arena, const ux_live_report_t *report, ux_mismatch_t mismatch,
                          ux_comparison_t *comparison)
{
    const char *predicted_title = full_title(arena, mismatch.predicted);
    const char *live_title = full_title(arena, mismatch.live);
    comparison->tables_compared++;
    if (!all_rows_equal(mismatch.predicted, mismatch.live)) {
        mismatch.kind = UX_MISMATCH_ROWS;
    } else if (strcmp(predicted_title, live_title) != 0) {
        mismatch.kind = UX_MISMATCH_TITLE;
        mismatch.predicted_text = predicted_title;
        mismatch.live_text = live_title;
    } else if (find_unexpected_copy(arena, report, &mismatch, comparison)) {
        mismatch.kind = UX_MISMATCH_COPY;
    } else {
        *UX_APPEND(arena, comparison->equal, comparison->equal_count) = mismatch.predicted;
        return;
    }
    *UX_APPEND(arena, comparison->mismatches, comparison->mismatch_count) = mismatch;
}

/* A run that ended early has fewer tables; those that it has still count. */
static void compare_side(ux_arena_t *arena, const ux_tables_t *predicted,
                         const ux_live_report_t *report, bool on_remote,
                         ux_comparison_t *comparison)
{
    comparison->transfers += report->transfer_count;
    comparison->withheld += report->withheld;
    for (size_t i = 0; i < UX_MIN(predicted->table_count, report->tables.table_count); i++) {
        const ux_mismatch_t pair = {.on_remote = on_remote,
                                    .query = i,
                                    .predicted = &predicted->tables[i],
                                    .live = &report->tables.tables[i]};
        compare_table(arena, report, pair, comparison);
    }
}

/* What became of starting, connecting and mapping memory, whatever happened after that. */
static ux_live_outcome_t live_verdict(const ux_expectation_t *expected,
                                      const ux_live_result_t *live)
{
    /* Two sides that cannot agree on their lanes make UCX abort, hang, or reset the other side. */
    if ((live->outcome == UX_OUTCOME_CRASHED || live->outcome == UX_OUTCOME_HUNG ||
         live->outcome == UX_OUTCOME_FAILED) &&
        live->phase == UX_PHASE_CONNECT && expected->outcome == UX_OUTCOME_UNREACHABLE) {
        return UX_OUTCOME_UNREACHABLE;
    }
    /* A domain's hazard strikes before any interface is opened, and so before it can abort. */
    const bool forestalled = expected->hazards.count > 0 && live->message != NULL &&
                             strstr(live->message, "while creating a context") != NULL;
    if (live->outcome == UX_OUTCOME_CRASHED && live->phase < UX_PHASE_CONNECT && !forestalled &&
        expected->outcome == UX_OUTCOME_REFUSED && strstr(expected->verdict, UX_ABORTS)) {
        return UX_OUTCOME_REFUSED;
    }
    /* The process that fails to map its memory resets a peer that may still be connecting. */
    if (expected->outcome == UX_OUTCOME_OK && ux_failed_to_pin(expected, live)) {
        return UX_OUTCOME_OK;
    }
    const bool refusal = live->outcome == UX_OUTCOME_REFUSED ||
                         (live->outcome == UX_OUTCOME_UNREACHABLE && !expected->fails_late);
    const bool unmapped = live->phase == UX_PHASE_KEYS && live->outcome == UX_OUTCOME_FAILED;
    return live->phase > UX_PHASE_CONNECT && !refusal && !unmapped ? UX_OUTCOME_OK : live->outcome;
}

/* Whether connecting failed as it does when a packet goes astray, or an address is refused. */
static bool was_cut_off(const ux_fate_t *fate, const ux_live_result_t *live)
{
    if (live->phase != UX_PHASE_CONNECT || live->outcome == UX_OUTCOME_CRASHED) {
        return false;
    }
    return fate->refused ? strstr(live->message, ": Invalid argument") != NULL
                         : live->outcome == UX_OUTCOME_HUNG ||
                               strstr(live->message, "Endpoint timeout") != NULL;
}

static void add_verdict(ux_arena_t *arena, const char *predicted, ux_live_outcome_t verdict,
                        const ux_live_result_t *live, ux_comparison_t *comparison)
{
    *UX_APPEND(arena, comparison->mismatches, comparison->mismatch_count) = (ux_mismatch_t){
        .kind = UX_MISMATCH_VERDICT,
        .on_remote = live->on_remote,
        .predicted_text = predicted,
        .live_text =
            ux_format(arena, "%s: %s", ux_outcome_names[verdict],
                      verdict == UX_OUTCOME_OK ? "UCX started and connected" : live->message)};
}

ux_comparison_t ux_compare(ux_arena_t *arena, const ux_expectation_t *expected,
                           const ux_live_result_t *live)
{
    ux_comparison_t comparison = {0};
    const ux_live_outcome_t verdict = live_verdict(expected, live);
    const bool strays = expected->strays && (expected->outcome == UX_OUTCOME_OK ||
                                             expected->outcome == UX_OUTCOME_FAILED);
    const ux_delivery_t delivery = strays ? expected->wireup.delivery : UX_DELIVERED;
    const bool cut_off = delivery != UX_DELIVERED && was_cut_off(&expected->wireup, live);
    /* A hang is UCX's own fault, unless it is what the prediction is about. */
    const bool hung = verdict == UX_OUTCOME_HUNG && !(strays && live->phase == UX_PHASE_CONNECT);
    comparison.delivery = delivery == UX_LOST && !cut_off ? UX_DELIVERED : delivery;
    if (verdict == UX_OUTCOME_CRASHED || hung || cut_off) {
        comparison.failure = live->message;
    } else if (delivery == UX_LOST) {
        add_verdict(arena, ux_fate_text(arena, expected->wireup), verdict, live, &comparison);
    } else if (verdict != expected->outcome) {
        add_verdict(
            arena,
            ux_format(arena, "%s: %s", ux_outcome_names[expected->outcome], expected->verdict),
            verdict, live, &comparison);
    } else if (verdict != UX_OUTCOME_OK) {
        comparison.refusal = expected->verdict;
    } else {
        compare_side(arena, &expected->local, &live->local, false, &comparison);
        compare_side(arena, &expected->remote, &live->remote, true, &comparison);
        comparison.failure = live->outcome == UX_OUTCOME_OK ? NULL : live->message;
    }
    if (comparison.failure != NULL && expected->hazards.count > 0) {
        comparison.foreseen = ux_strings_join(arena, &expected->hazards, "\n");
    }
    return comparison;
}
