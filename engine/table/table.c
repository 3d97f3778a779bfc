#include "engine/table/table.h"

#include <string.h>

const char *const ux_trait_names[] = {
    "zero-copy", "emulated", "staged", "local-progress-copy", "remote-progress-copy", NULL};

size_t ux_table_gaps(const ux_table_t *table, ux_size_range_t *gaps)
{
    size_t count = 0;
    uint64_t next = 0;
    if (table->partial) {
        return 0;
    }
    for (size_t i = 0; i < table->range_count; i++) {
        const ux_range_t *range = &table->ranges[i];
        if (range->min > next) {
            gaps[count++] = (ux_size_range_t){next, range->min - 1};
        }
        if (range->max == UX_SIZE_INF) {
            return count;
        }
        next = range->max + 1;
    }
    gaps[count++] = (ux_size_range_t){next, UX_SIZE_INF};
    return count;
}

const ux_range_t *ux_table_find(const ux_table_t *table, uint64_t size)
{
    for (size_t i = 0; i < table->range_count; i++) {
        if (table->ranges[i].min <= size && size <= table->ranges[i].max) {
            return &table->ranges[i];
        }
    }
    return NULL;
}

const ux_range_t *ux_model_row(const ux_table_t *table, const ux_range_t *row)
{
    for (size_t i = 0; table->model != NULL && i < table->model->range_count; i++) {
        const ux_range_t *twin = &table->model->ranges[i];
        if (strcmp(twin->protocol, row->protocol) == 0 &&
            strcmp(twin->description, row->description) == 0) {
            return twin;
        }
    }
    return NULL;
}

ux_range_t ux_range_copy(ux_arena_t *arena, const ux_range_t *range)
{
    ux_range_t copy = *range;
    copy.protocol = ux_strdup_or_null(arena, range->protocol);
    copy.description = ux_strdup(arena, range->description);
    copy.config = ux_strdup(arena, range->config);
    copy.lanes = ux_row_lanes_copy(arena, &range->lanes);
    return copy;
}

const char *ux_range_lanes_text(ux_arena_t *arena, const ux_range_t *range)
{
    /* A cut just after a space leaves the text one character short of the limit. */
    const bool fits = strlen(range->config) < UX_CONFIG_LIMIT - 1;
    return fits || range->lanes.cut ? range->config : ux_row_lanes_text(arena, &range->lanes);
}

bool ux_ranges_share_lanes(const ux_range_t *a, const ux_range_t *b)
{
    return strcmp(a->config, b->config) == 0 && ux_row_lanes_agree(&a->lanes, &b->lanes);
}

const ux_table_t *ux_empty_tables(ux_arena_t *arena, const ux_scenario_t *scenario)
{
    ux_table_t *tables = UX_NEW_ARRAY(arena, ux_table_t, scenario->query_count);
    for (size_t i = 0; i < scenario->query_count; i++) {
        tables[i] = (ux_table_t){scenario->queries[i], scenario->peer, .config_index = -1};
    }
    return tables;
}
