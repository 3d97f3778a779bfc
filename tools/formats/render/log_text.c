#include "tools/formats/render/log.h"

#include "engine/base/strings.h"
#include "engine/base/text.h"
#include "policies/words/tables.h"
#include "tools/formats/render/style.h"
#include "tools/formats/render/tables.h"

#include <inttypes.h>
#include <string.h>

#define NAMES_SHOWN 8

typedef struct log_page {
    ux_arena_t *arena; /* reset for each paragraph */
    FILE *stream;
    const ux_log_t *log;
    const ux_triage_t *triage;
} log_page_t;

/* "rank 0 node1:41, rank 1 node1:42 and 6 more", or "all 8 processes". Not yet printable. */
static const char *processes_text(ux_arena_t *arena, const ux_log_t *log,
                                  const ux_bitmap_t *processes)
{
    if (processes->count == log->speakers.count && processes->count > 1) {
        return ux_format(arena, "all %zu processes", processes->count);
    }
    ux_strings_t names = {0};
    for (size_t i = 0; names.count < NAMES_SHOWN && (i = ux_bitmap_next(processes, i)) != SIZE_MAX;
         i++) {
        ux_strings_add(arena, &names, log->processes[i]);
    }
    return ux_strings_some(arena, names, processes->count, NAMES_SHOWN);
}

static void __attribute__((format(printf, 2, 3)))
say(const log_page_t *page, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(page->stream, "%s\n", ux_printable(page->arena, ux_vformat(page->arena, format, args)));
    va_end(args);
}

static void print_heading(const log_page_t *page, ux_style_t style, const char *text)
{
    fprintf(page->stream, "\n%s\n", ux_styled(page->arena, page->stream, style, text));
}

static const char *seen_text(const log_page_t *page, const ux_sightings_t *seen)
{
    const char *place = ux_format(page->arena, "%s:%" PRIu64, seen->first.file, seen->first.line);
    if (page->log->speakers.count == 1) {
        return place;
    }
    return ux_format(page->arena, "%s; first at %s",
                     processes_text(page->arena, page->log, &seen->processes), place);
}

static size_t count_notes(const ux_log_t *log, ux_note_kind_t kind)
{
    size_t count = 0;
    for (size_t i = 0; i < log->note_count; i++) {
        count += log->notes[i].kind == kind;
    }
    return count;
}

static void print_notes(const log_page_t *page, ux_note_kind_t kind, const char *heading)
{
    const bool error = kind == UX_NOTE_NO_PROTOCOL || kind == UX_NOTE_NO_TRANSPORT;
    if (count_notes(page->log, kind) > 0) {
        print_heading(page, error ? UX_STYLE_BAD : UX_STYLE_BOLD, heading);
    }
    for (size_t i = 0; i < page->log->note_count; i++) {
        const ux_log_note_t *note = &page->log->notes[i];
        if (note->kind != kind) {
            continue;
        }
        ux_arena_reset(page->arena);
        say(page, "  %s", note->text);
        if (error || note->seen.processes.count < page->log->speakers.count) {
            say(page, "      %s", seen_text(page, &note->seen));
        }
    }
}

static const char *table_name(const log_page_t *page, size_t number)
{
    const ux_table_t *table = &page->log->tables.tables[number];
    const char *locality = ux_locality_names[table->peer];
    return ux_format(page->arena, "%s%s%s", locality != NULL ? locality : "",
                     locality != NULL ? " " : "", table->title);
}

static void print_concerns(const log_page_t *page)
{
    static const char *const labels[] = {[UX_CONCERN_GAP] = "no protocol",
                                         [UX_CONCERN_EMULATION] = "emulation",
                                         [UX_CONCERN_TCP] = "TCP",
                                         [UX_CONCERN_STAGING] = "staging",
                                         [UX_CONCERN_DETOUR] =
                                             "over the NIC, between GPUs of one node",
                                         [UX_CONCERN_COPY] = "copied in pieces"};
    if (page->triage->concern_count > 0) {
        print_heading(page, UX_STYLE_WARNING, "Payload on a slow path, worst first");
    } else if (ux_log_has_rows(page->log)) {
        print_heading(page, UX_STYLE_GOOD, "No payload table here has a slow path at large sizes.");
    }
    for (size_t i = 0; i < page->triage->concern_count; i++) {
        const ux_concern_t *concern = &page->triage->concerns[i];
        ux_arena_reset(page->arena);
        say(page, "  %s: %s", labels[concern->kind], table_name(page, concern->table));
        say(page, "      %s",
            concern->range != NULL ? ux_range_text(page->arena, concern->range)
                                   : ux_size_range_text(page->arena, concern->min, concern->max));
        say(page, "      %s", seen_text(page, &page->log->origins[concern->table].seen));
    }
}

static bool rows_are_alike(ux_arena_t *arena, const ux_range_t *a, const ux_range_t *b)
{
    return a->min == b->min && a->max == b->max && strcmp(a->description, b->description) == 0 &&
           strcmp(ux_lanes_shape(arena, &a->lanes), ux_lanes_shape(arena, &b->lanes)) == 0;
}

static void print_unlike_rows(const log_page_t *page, const char *label, size_t number,
                              size_t other)
{
    const ux_table_t *tables = page->log->tables.tables;
    for (size_t i = 0; i < tables[number].range_count; i++) {
        const ux_range_t *row = &tables[number].ranges[i];
        const ux_range_t *match = ux_table_find(&tables[other], row->min);
        if (match == NULL || !rows_are_alike(page->arena, row, match)) {
            say(page, "      %s %s", label, ux_range_text(page->arena, row));
        }
    }
}

static void print_oddities(const log_page_t *page)
{
    if (page->triage->oddity_count > 0) {
        print_heading(page, UX_STYLE_WARNING, "Odd ranks");
    }
    for (size_t i = 0; i < page->triage->oddity_count; i++) {
        const ux_oddity_t *oddity = &page->triage->oddities[i];
        ux_arena_reset(page->arena);
        say(page, "  %s, unlike %zu other%s: %s",
            processes_text(page->arena, page->log, &oddity->processes), oddity->usual_count,
            ux_plural(oddity->usual_count), table_name(page, oddity->table));
        print_unlike_rows(page, "here:  ", oddity->table, oddity->usual);
        print_unlike_rows(page, "others:", oddity->usual, oddity->table);
    }
}

static void print_uses(const log_page_t *page, const ux_table_t *table, const uint64_t *uses)
{
    ux_strings_t parts = {0};
    for (size_t i = 0; uses != NULL && i < table->range_count; i++) {
        if (uses[i] > 0) {
            ux_strings_addf(
                page->arena, &parts, "%" PRIu64 " at %s", uses[i],
                ux_size_range_text(page->arena, table->ranges[i].min, table->ranges[i].max));
        }
    }
    if (parts.count > 0) {
        say(page, "  uses: %s", ux_strings_join(page->arena, &parts, ", "));
    }
}

static void print_tables(const log_page_t *page, ux_traffic_t traffic, const char *heading)
{
    for (size_t i = 0; i < page->log->tables.table_count; i++) {
        const ux_table_t *table = &page->log->tables.tables[i];
        if (page->triage->traffic[i] != traffic) {
            continue;
        }
        ux_arena_reset(page->arena);
        if (heading != NULL) {
            print_heading(page, UX_STYLE_BOLD, heading);
            heading = NULL;
        }
        if (table->range_count == 0 && !table->partial) {
            say(page, "  empty: %s", table_name(page, i));
            continue;
        }
        fputc('\n', page->stream);
        ux_print_table(page->arena, page->stream, table);
        print_uses(page, table, page->log->origins[i].uses);
        say(page, "  from %s", seen_text(page, &page->log->origins[i].seen));
    }
}

static void print_summary(const log_page_t *page)
{
    const ux_log_t *log = page->log;
    uint64_t printed = 0;
    for (size_t i = 0; i < log->tables.table_count; i++) {
        printed += log->origins[i].seen.times;
    }
    say(page, "%s", ux_tables_heading(page->arena, &log->tables));
    say(page, "lines %" PRIu64 ", processes %zu, tables %" PRIu64 ", distinct %zu", log->line_count,
        log->speakers.count, printed, log->tables.table_count);
    const ux_strings_t damage = ux_log_damage(page->arena, log);
    for (size_t i = 0; i < damage.count; i++) {
        say(page, "damage: %s", damage.items[i]);
    }
}

void ux_print_log(FILE *stream, const ux_log_t *log, const ux_triage_t *triage)
{
    ux_arena_t scratch = {0};
    const log_page_t page = {&scratch, stream, log, triage};
    print_summary(&page);
    print_notes(&page, UX_NOTE_NO_PROTOCOL, "Errors: no protocol");
    print_notes(&page, UX_NOTE_NO_TRANSPORT, "Errors: no transport");
    print_concerns(&page);
    print_oddities(&page);
    if (count_notes(log, UX_NOTE_RELEASE) > 1) {
        print_notes(&page, UX_NOTE_RELEASE, "Several releases");
    }
    print_notes(&page, UX_NOTE_SETTINGS, "Settings");
    print_notes(&page, UX_NOTE_LANES, "Lanes");
    print_tables(&page, UX_TRAFFIC_PAYLOAD, "Payload");
    print_tables(&page, UX_TRAFFIC_CONTROL, "Likely control traffic");
    print_tables(&page, UX_TRAFFIC_INTERNAL, "UCX's own tables");
    if (!ux_log_has_rows(log)) {
        fprintf(stream, "\nThis log has no protocol tables with rows.\n%s\n", ux_log_advice);
    }
    ux_arena_free(&scratch);
}
