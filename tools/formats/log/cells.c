#include "tools/formats/log/cells.h"

#include "engine/base/bytes.h"
#include "engine/base/strings.h"
#include "policies/words/tables.h"
#include "policies/words/title.h"

#include <stdlib.h>
#include <string.h>

/* Count, range, description and lanes; and one for text after the last bar. */
#define MAX_CELLS 5

#define MAX_PREFIX_BARS 5

typedef struct cell {
    char *start, *end; /* without the padding */
    size_t width;      /* with it */
} cell_t;

static bool read_border(const char *text, ux_table_line_t *line)
{
    const size_t length = strspn(text, "+-");
    size_t widths[MAX_CELLS] = {0};
    const char *corner = memchr(text, '+', length);
    if (corner == NULL || length < strlen("+--+")) {
        return false;
    }
    for (const char *next; (next = memchr(corner + 1, '+', (size_t)(text + length - corner - 1)));
         corner = next) {
        widths[UX_MIN(line->columns, MAX_CELLS - 1)] = (size_t)(next - corner - 1);
        line->columns++;
    }
    line->left_bar = text[0] == '+';
    line->right_bar = text[length - 1] == '+';
    if (!line->left_bar || !line->right_bar) {
        line->columns = 0;
    } else if (line->columns >= 3 && line->columns <= 4) {
        line->widths = (ux_widths_t){widths[line->columns - 3], widths[line->columns - 2], length};
    }
    line->length = length;
    line->kind = UX_LINE_BORDER;
    return true;
}

/* A title can hold a bar too: "ucp_put*(fast-completion|multi)". */
static bool joins_flags(const char *cell, const char *bar)
{
    while (bar > cell && bar[-1] != ' ' && bar[-1] != '(' && bar[-1] != '|') {
        bar--;
    }
    return bar > cell && (bar[-1] == '(' || bar[-1] == '|');
}

static char *find_bar(char *cell)
{
    char *bar = strchr(cell, '|');
    while (bar != NULL && joins_flags(cell, bar)) {
        bar = strchr(bar + 1, '|');
    }
    return bar;
}

static cell_t make_cell(char *start, char *end)
{
    cell_t cell = {start, end, (size_t)(end - start)};
    while (cell.start < cell.end && *cell.start == ' ') {
        cell.start++;
    }
    static const char padding[] = "        ";
    while ((size_t)(cell.end - cell.start) >= strlen(padding) &&
           memcmp(cell.end - strlen(padding), padding, strlen(padding)) == 0) {
        cell.end -= strlen(padding);
    }
    while (cell.end > cell.start && cell.end[-1] == ' ') {
        cell.end--;
    }
    return cell;
}

/* The last cell is what follows the last bar, and so is often empty. */
static size_t split_cells(char *text, cell_t *cells)
{
    size_t count = 0;
    for (char *bar; count < MAX_CELLS - 1 && (bar = find_bar(text)) != NULL; text = bar + 1) {
        cells[count++] = make_cell(text, bar);
    }
    cells[count] = make_cell(text, text + strlen(text));
    return count + 1;
}

static bool cell_is(const cell_t *cell, const char *word)
{
    return (size_t)(cell->end - cell->start) == strlen(word) &&
           memcmp(cell->start, word, strlen(word)) == 0;
}

static bool has_word_before(const char *text, const char *end, const char *word)
{
    const size_t length = strlen(word);
    return (size_t)(end - text) > length && end[-1] == ' ' &&
           memcmp(end - 1 - length, word, length) == 0;
}

bool ux_scan_endpoint(const char *text, const char **end_p, ux_peer_t *peer, int *config_index)
{
    const char *mark = text;
    while ((mark = strstr(mark, "cfg")) != NULL && mark[3] != '#' &&
           !(mark[3] == '[' && mark - text >= 3 && memcmp(mark - 3, "ep_", 3) == 0)) {
        mark++;
    }
    if (mark == NULL || mark[4] < '0' || mark[4] > '9') {
        return false;
    }
    char *end;
    const unsigned long index = strtoul(mark + 4, &end, 10);
    *config_index = (int)UX_MIN(index, INT32_MAX);
    *end_p = end + (*end == ']');
    for (*peer = 0; *peer < UX_PEER_COUNT; ++*peer) {
        if (has_word_before(text, mark, ux_locality_names[*peer])) {
            break;
        }
    }
    return true;
}

/* Marks the cell that ends the line, and returns its text. */
static const char *take_last(cell_t *cells, size_t count, size_t last, ux_table_line_t *line)
{
    line->right_bar = last + 1 < count;
    line->trailing = line->right_bar && (last + 2 < count || cells[last + 1].width > 0);
    line->columns = last + 1;
    for (size_t i = 0; line->left_bar && line->right_bar && i <= last; i++) {
        line->widths.whole += cells[i].width + 1 + (i == 0);
    }
    *cells[last].end = '\0';
    return cells[last].start;
}

static bool read_span(const cell_t *cell, ux_range_t *range)
{
    return ux_scan_size_range(cell->start, &range->min, &range->max) == cell->end;
}

/* UCX's descriptions are lower-case words. Those of benchmarks' tables are numbers. */
static bool is_description(const cell_t *cell)
{
    return cell->start < cell->end &&
           ((*cell->start >= 'a' && *cell->start <= 'z') || ux_starts_with(cell->start, "(?)"));
}

static bool read_row(cell_t *cells, size_t count, ux_table_line_t *line)
{
    ux_range_t *range = &line->range;
    if (!read_span(&cells[0], range)) {
        return false;
    }
    line->count = range->min;
    line->counted = count > 2 && range->min == range->max && read_span(&cells[1], range);
    const size_t first = line->counted;
    if (count < first + 2 || !is_description(&cells[first + 1])) {
        return false;
    }
    /* This row has no lanes, so their cell goes when the bars are trimmed. */
    if (count == first + 2 && !line->left_bar && cell_is(&cells[first + 1], "no data fetch")) {
        cells[count] = make_cell(cells[first + 1].end, cells[first + 1].end);
        count++;
    }
    if (count < first + 3) {
        line->kind = line->left_bar || range->min < range->max ? UX_LINE_SCRAP : UX_LINE_OTHER;
        return true;
    }
    cell_t *description = &cells[first + 1];
    line->kind = UX_LINE_ROW;
    line->widths.range = line->left_bar ? cells[first].width : 0;
    line->widths.description = description->width;
    range->config = take_last(cells, count, first + 2, line);
    *description->end = '\0';
    range->estimate = *description->start == '(';
    range->description = description->start + (range->estimate ? strlen("(?)") : 0);
    range->description += strspn(range->description, " ");
    return true;
}

static bool has_padding(const cell_t *cell)
{
    return cell->width > (size_t)(cell->end - cell->start) + strlen("  ");
}

static bool read_heading(char *text, cell_t *cells, size_t count, ux_table_line_t *line)
{
    const char *end;
    if (count > 2 && (cell_is(&cells[0], "Range") || cell_is(&cells[1], "Range"))) {
        line->kind = UX_LINE_HEADINGS;
        take_last(cells, count, UX_MIN(count - 1, cell_is(&cells[0], "Range") ? 2U : 3U), line);
        return true;
    }
    if (ux_scan_endpoint(text, &end, &line->peer, &line->config_index) && end == cells[0].end) {
        const bool titled = count > 2 || (count == 2 && ux_title_starts(cells[1].start));
        line->padded = has_padding(&cells[titled]);
        const char *last = take_last(cells, count, titled, line);
        line->kind = UX_LINE_ENDPOINT;
        line->title = titled ? last : NULL;
        return true;
    }
    if (ux_title_starts(cells[0].start) ||
        (line->left_bar && count == 2 && strstr(cells[0].start, " by ucp_") != NULL)) {
        line->kind = UX_LINE_TITLE;
        line->padded = has_padding(cells);
        line->title = take_last(cells, count, 0, line);
        return true;
    }
    return false;
}

/* Words that only UCX's tables have, for a line that is too damaged to read. */
static bool is_scrap(const char *text)
{
    static const char *const signs[] = {
        "..inf",   "zero-copy", "copy-in", "copy-out",   "eager ",      "emulation", "(?) ",
        "/memory", " by ucp_",  "cfg#",    "rendezvous", "ucp_context", "% on "};
    uint64_t min, max;
    const char *first = text + strspn(text, "| ");
    const char *end = *text == '|' ? ux_scan_size(first, &min) : NULL;
    if (end != NULL && (*end == '\0' || (*end == '.' && (end[1] == '.' || end[1] == '\0')) ||
                        (ux_scan_size_range(first, &min, &max) != NULL && min < max))) {
        return true;
    }
    for (size_t i = 0; i < UX_COUNT(signs); i++) {
        if (strstr(text, signs[i]) != NULL) {
            return true;
        }
    }
    return *text == '|' && *first == '\0';
}

static bool is_elision(const char *text)
{
    static const char *const marks[] = {"...",    "[...]",  "(...)",
                                        "<snip>", "[snip]", "\xe2\x80\xa6"};
    for (size_t i = 0; i < UX_COUNT(marks); i++) {
        if (*text == marks[i][0] && ux_starts_with(text, marks[i])) {
            return true;
        }
    }
    return strcmp(text, "--") == 0; /* between the matches of grep -A */
}

static bool read_cells(char *text, ux_table_line_t *line)
{
    *line = (ux_table_line_t){.left_bar = *text == '|'};
    if (*text == '+' || *text == '-') {
        return read_border(text, line);
    }
    cell_t cells[MAX_CELLS];
    const size_t count = split_cells(text + line->left_bar, cells);
    return cells[count - 1].start - text < UX_MAX_TABLE_WIDTH &&
           cells[count - 1].width < UX_MAX_TABLE_WIDTH &&
           (read_row(cells, count, line) || read_heading(text, cells, count, line));
}

/* The next bar or corner, unless the text that this skips could be the start of a torn line. */
static char *next_start(char *text, char *from)
{
    char *start = strchr(from, '|');
    start = start != NULL ? start : strstr(from, "+--");
    if (start == NULL || from == text) {
        return start;
    }
    const char kept = *start;
    *start = '\0';
    const bool is_prefix = !is_scrap(strchr(text, '|') != NULL ? strchr(text, '|') : text);
    *start = kept;
    return is_prefix ? start : NULL;
}

/* The last cells of another table can pass for a row: "| cma | memory | 1 | rma_bw |". */
static bool is_unmistakable(const ux_table_line_t *line)
{
    const ux_range_t *range = &line->range;
    if (line->kind == UX_LINE_ROW) {
        return strchr(range->config, '/') != NULL ||
               strcmp(range->description, "no data fetch") == 0;
    }
    return line->kind != UX_LINE_SCRAP;
}

/* A paste may have gaps for bars: "65..inf  zero-copy  rc_mlx5/mlx5_1:1". */
static void restore_bars(char *text)
{
    uint64_t min, max;
    const char *end = ux_scan_size_range(text, &min, &max);
    char *first = end != NULL && (min < max || is_scrap(text)) ? strstr(text, "  ") : NULL;
    if (first == NULL || first != end || strchr(text, '|') != NULL) {
        return;
    }
    char *second = strstr(first + strspn(first, " "), "  ");
    const char *lanes = second != NULL ? second + strspn(second, " ") : NULL;
    if (lanes != NULL && text + strcspn(text, "/") > lanes && strchr(lanes, '/') != NULL &&
        strstr(lanes, "  ") == NULL) {
        first[1] = second[1] = '|';
    }
}

void ux_read_table_line(char *text, ux_table_line_t *line)
{
    restore_bars(text);
    if (read_cells(text, line)) {
        return;
    }
    /* The table's text may follow a prefix that we do not know, even one with bars of its own. */
    char *bar = strchr(text, '|');
    const bool torn_border = text[0] == '+' && text[1] == '-';
    char *start = torn_border ? NULL : next_start(text, text);
    for (unsigned i = 0; i < MAX_PREFIX_BARS && start != NULL; i++) {
        if (start != text && read_cells(start, line)) {
            line->kind = i == 0 || is_unmistakable(line) ? line->kind : UX_LINE_OTHER;
            return;
        }
        start = next_start(text, start + 1);
    }
    line->kind = is_elision(text)                ? UX_LINE_ELISION
                 : bar != NULL && is_scrap(text) ? UX_LINE_SCRAP
                                                 : UX_LINE_OTHER;
}
