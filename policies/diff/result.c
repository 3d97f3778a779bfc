#include "policies/diff/result.h"

#include "policies/diff/changes.h"
#include "policies/releases/releases.h"

void ux_result_refuse(ux_arena_t *arena, const ux_scenario_t *scenario, const char *verdict,
                      ux_result_t *result)
{
    result->failure = ux_strdup(arena, verdict);
    result->run.tables.tables = ux_empty_tables(arena, scenario);
    result->run.tables.table_count = scenario->query_count;
}

ux_status_t ux_result_predict(ux_arena_t *arena, const ux_scenario_t *scenario, ux_result_t *result,
                              ux_error_t *error)
{
    return ux_result_predict_pair(NULL, arena, scenario, result, error);
}

ux_status_t ux_result_predict_pair(ux_pair_classes_t *classes, ux_arena_t *arena,
                                   const ux_scenario_t *scenario, ux_result_t *result,
                                   ux_error_t *error)
{
    ux_prediction_t *prediction = UX_NEW(arena, ux_prediction_t);
    *result = (ux_result_t){.scenario = ux_copy(arena, scenario, sizeof(*scenario)),
                            .prediction = prediction};
    ux_error_t verdict;
    const ux_status_t status =
        ux_pair_predict(classes, arena, result->scenario, prediction, &verdict);
    if (status != UX_OK && status != UX_FINDING) {
        *error = verdict;
        return status;
    }
    result->run.tables = prediction->tables;
    ux_run_summarise(arena, scenario, &result->run);
    if (status == UX_FINDING) {
        ux_result_refuse(arena, scenario, verdict.message, result);
    }
    return UX_OK;
}

void ux_result_explain(ux_arena_t *arena, const ux_scenario_t *scenario, ux_result_t *result)
{
    const ux_tables_t *own = &result->run.tables;
    ux_result_t predicted;
    ux_error_t ignored;
    if (own->ucx == NULL || ux_release_find(own->ucx) != scenario->local.release ||
        ux_result_predict(arena, scenario, &predicted, &ignored) != UX_OK ||
        predicted.run.tables.table_count != own->table_count ||
        (predicted.failure == NULL) != (result->failure == NULL)) {
        return;
    }
    for (size_t i = 0; i < own->table_count; i++) {
        if (!ux_tables_agree(&own->tables[i], &predicted.run.tables.tables[i])) {
            return;
        }
    }
    result->run.tables.tables = predicted.run.tables.tables;
    result->scenario = predicted.scenario;
    result->prediction = predicted.prediction;
}
