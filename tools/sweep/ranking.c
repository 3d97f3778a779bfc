#include "tools/sweep/ranking.h"

#include <math.h>

ux_status_t ux_ranking_read(ux_arena_t *arena, const ux_arguments_t *arguments,
                            ux_ranking_t *ranking, ux_error_t *error)
{
    *ranking = (ux_ranking_t){0};
    return ux_workload_from_arguments(arena, arguments, &ranking->workload, error);
}

const char *ux_ranking_unit(const ux_ranking_t *ranking)
{
    return ranking->workload != NULL ? "seconds" : NULL;
}

ux_status_t ux_ranking_scenarios(ux_arena_t *arena, const ux_ranking_t *ranking,
                                 const ux_space_t *space, const ux_arguments_t *arguments,
                                 ux_ranked_t *ranked, ux_error_t *error)
{
    const ux_workload_t *workload = ranking->workload;
    const size_t count = workload != NULL ? workload->part_count : 1;
    *ranked = (ux_ranked_t){UX_NEW_ARRAY(arena, ux_scenario_t, count), count};
    for (size_t i = 0; i < count; i++) {
        const ux_arguments_t own =
            workload != NULL ? ux_workload_arguments(arena, &workload->parts[i], arguments)
                             : *arguments;
        UX_TRY(ux_space_scenario(arena, space, &own, &ranked->scenarios[i], error));
    }
    return UX_OK;
}

/* Calls that no protocol serves never end. */
static double time_demand(const ux_demand_t *demand, const ux_table_t *table)
{
    double seconds = 0;
    for (const ux_sizes_t *sizes = demand->sizes; sizes < demand->sizes + demand->size_count;
         sizes++) {
        if (sizes->calls > 0) {
            const double each =
                ux_estimated_time(table, sizes->min + (sizes->max - sizes->min) / 2);
            seconds += each < 0 ? INFINITY : each * (double)sizes->calls;
        }
    }
    return seconds;
}

double ux_ranking_score(ux_arena_t *arena, const ux_ranking_t *ranking, const ux_ranked_t *ranked,
                        size_t index, const ux_tables_t *tables)
{
    (void)arena, (void)ranked;
    double score = 0;
    for (size_t i = 0;
         ranking->workload != NULL && i < ranking->workload->parts[index].demand_count; i++) {
        score += time_demand(&ranking->workload->parts[index].demands[i], &tables->tables[i]);
    }
    return score;
}
