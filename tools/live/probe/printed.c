#include "tools/live/probe/printed.h"

#include "engine/base/bytes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CELLS = 3
};

static const char *trimmed(char *text)
{
    text += strspn(text, " ");
    for (size_t end = strlen(text); end > 0 && text[end - 1] == ' '; end--) {
        text[end - 1] = '\0';
    }
    return text;
}

/* The cells between the bars of a line; none for a border. A title's flags have bars of their own.
 */
static size_t split_cells(char *line, const char **cells)
{
    size_t count = 0;
    if (*line++ == '|') {
        for (char *bar; count < MAX_CELLS && (bar = strstr(line, " |")); line = bar + 2) {
            *bar = '\0';
            cells[count++] = trimmed(line);
        }
    }
    return count;
}

static ux_range_t read_row(ux_arena_t *arena, const char *const *cells)
{
    static const char mark[] = "(?)";
    uint64_t min = UX_SIZE_INF, max = UX_SIZE_INF;
    ux_scan_size_range(cells[0], &min, &max);
    const bool estimate = strncmp(cells[1], mark, strlen(mark)) == 0;
    const char *description = cells[1] + (estimate ? strlen(mark) : 0);
    return (ux_range_t){
        .min = min,
        .max = max,
        .estimate = estimate,
        .description = description + (estimate && *description == ' '),
        .config = cells[2],
        .lanes = ux_row_lanes_parse(arena, cells[2]),
    };
}

/* "ucp_context_0 intra-node cfg#1" */
static void read_endpoint(const char *text, ux_table_t *table)
{
    table->peer = strstr(text, "inter-node ")   ? UX_PEER_INTER
                  : strstr(text, "intra-node ") ? UX_PEER_INTRA
                                                : UX_PEER_SELF;
    table->config_index = (int)strtol(strrchr(text, '#') + 1, NULL, 10);
}

ux_range_t *probe_read_printed(ux_arena_t *arena, const char *text, ux_table_t *table)
{
    ux_range_t *ranges = NULL;
    bool has_heading = false;
    table->title = NULL;
    table->range_count = 0;
    char *rest = ux_strdup(arena, text);
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *cells[MAX_CELLS];
        const size_t count = split_cells(line, cells);
        if (count > 0 && !has_heading && strstr(cells[0], "cfg#")) {
            /* The title follows in the same line, or from 1.22 in the next. */
            has_heading = true;
            read_endpoint(cells[0], table);
            table->title = count > 1 ? cells[1] : NULL;
        } else if (count == 1 && has_heading && !table->title) {
            table->title = cells[0];
        } else if (count == MAX_CELLS && strcmp(cells[0], "Range") != 0) {
            *UX_APPEND(arena, ranges, table->range_count) = read_row(arena, cells);
        }
    }
    table->ranges = ranges;
    return ranges;
}
