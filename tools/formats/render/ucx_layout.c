/* Tables as UCX prints them, so that the two can be compared with diff or read by the same tools.
 */
#include "policies/words/tables.h"
#include "tools/formats/render/tables.h"

#include "engine/base/text.h"
#include "policies/releases/layout.h"
#include "policies/releases/releases.h"

#include <string.h>

enum {
    RANGE,
    DESCRIPTION,
    CONFIG,
    COLUMN_COUNT
};

/* The width of " | ". */
#define DIVIDER 3

typedef struct box {
    FILE *stream;
    const char *endpoint, *title;
    const char *(*rows)[COLUMN_COUNT];
    size_t row_count;
    int widths[COLUMN_COUNT];
} box_t;

static void widen(int *width, const char *text, int room_elsewhere)
{
    *width = UX_MAX(*width, (int)strlen(text) - room_elsewhere);
}

static void print_rule(FILE *stream, const int *widths, size_t count)
{
    for (size_t column = 0; column < count; column++) {
        fputc('+', stream);
        for (int i = 0; i < widths[column] + 2; i++) {
            fputc('-', stream);
        }
    }
    fputs("+\n", stream);
}

static void print_side_title(box_t *box)
{
    widen(&box->widths[RANGE], box->endpoint, 0);
    widen(&box->widths[DESCRIPTION], box->title, box->widths[CONFIG]);
    const int cells[] = {box->widths[RANGE],
                         box->widths[DESCRIPTION] + DIVIDER + box->widths[CONFIG]};
    print_rule(box->stream, cells, UX_COUNT(cells));
    fprintf(box->stream, "| %*s | %-*s |\n", cells[0], box->endpoint, cells[1], box->title);
}

static void print_title_and_headings(box_t *box)
{
    static const char *const headings[] = {"Range", "Description", "Config"};
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        widen(&box->widths[column], headings[column], 0);
    }
    const int before_config = box->widths[RANGE] + box->widths[DESCRIPTION] + 2 * DIVIDER;
    widen(&box->widths[CONFIG], box->endpoint, before_config);
    widen(&box->widths[CONFIG], box->title, before_config);
    const int whole = before_config + box->widths[CONFIG];

    print_rule(box->stream, box->widths, COLUMN_COUNT);
    fprintf(box->stream, "| %-*s |\n| %-*s |\n", whole, box->endpoint, whole, box->title);
    print_rule(box->stream, box->widths, COLUMN_COUNT);
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        const int left = (box->widths[column] - (int)strlen(headings[column])) / 2;
        fprintf(box->stream, "| %*s%-*s ", left, "", box->widths[column] - left, headings[column]);
    }
    fputs("|\n", box->stream);
}

/* UCX starts with the name of the application's context. */
static const char *endpoint_text(ux_arena_t *arena, const ux_table_t *table)
{
    const char *locality = ux_locality_names[table->peer];
    return ux_format(arena, "ucxplain %s%scfg#%d", locality ? locality : "", locality ? " " : "",
                     UX_MAX(table->config_index, 0));
}

void ux_print_ucx_table(ux_arena_t *arena, FILE *stream, const ux_table_t *table,
                        const char *version)
{
    box_t box = {.stream = stream,
                 .endpoint = endpoint_text(arena, table),
                 .title = ux_printable(arena, table->title ? table->title : ""),
                 .rows = ux_alloc(arena, table->range_count, sizeof(*box.rows)),
                 .row_count = table->range_count};
    for (size_t i = 0; i < box.row_count; i++) {
        const ux_range_t *range = &table->ranges[i];
        box.rows[i][RANGE] = ux_size_range_text(arena, range->min, range->max);
        box.rows[i][DESCRIPTION] = ux_printable(arena, ux_range_description(arena, range));
        box.rows[i][CONFIG] = ux_printable(arena, range->config);
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            widen(&box.widths[column], box.rows[i][column], 0);
        }
    }

    const bool headings =
        ux_layout_profile(ux_release_nearest(version ? version : ""))->column_headings;
    if (headings) {
        print_title_and_headings(&box);
    } else {
        print_side_title(&box);
    }
    print_rule(stream, box.widths, COLUMN_COUNT);
    for (size_t i = 0; i < box.row_count; i++) {
        fprintf(stream, "| %*s | %-*s | %-*s |\n", box.widths[RANGE], box.rows[i][RANGE],
                box.widths[DESCRIPTION], box.rows[i][DESCRIPTION], box.widths[CONFIG],
                box.rows[i][CONFIG]);
    }
    if (box.row_count > 0 || !headings) {
        print_rule(stream, box.widths, COLUMN_COUNT);
    }
}
