#include "engine/table/table.h"

#include <string.h>

const char *const ux_trait_names[] = {
    "zero-copy", "emulated", "staged", "local-progress-copy", "remote-progress-copy", NULL};

size_t ux_table_gaps(const ux_table_t *table, ux_gap_t *gaps)
{
    size_t count = 0;
    uint64_t next = 0;
    if (table->partial) {
        return 0;
    }
    for (size_t i = 0; i < table->range_count; i++) {
        const ux_range_t *range = &table->ranges[i];
        if (range->min > next) {
            gaps[count++] = (ux_gap_t){next, range->min - 1};
        }
        if (range->max == UX_SIZE_INF) {
            return count;
        }
        next = range->max + 1;
    }
    gaps[count++] = (ux_gap_t){next, UX_SIZE_INF};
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

bool ux_config_uses(const char *config, const char *transport)
{
    for (const char *found = config; (found = strstr(found, transport)) != NULL; found++) {
        if ((found == config || found[-1] == ' ') && found[strlen(transport)] == '/') {
            return true;
        }
    }
    return false;
}
