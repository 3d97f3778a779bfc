#include "tools/formats/render/explanation.h"

#include "policies/words/tables.h"
#include "tools/formats/render/grid.h"

#include <string.h>

enum {
    MAX_SLOWER = 5,
    MAX_NAMES_WIDTH = 40
};

typedef struct explain_page {
    ux_arena_t *arena;
    FILE *stream;
} explain_page_t;

static void heading(explain_page_t page, const char *text)
{
    fprintf(page.stream, "%s\n", ux_styled(page.arena, page.stream, UX_STYLE_BOLD, text));
}

static void print_reason(explain_page_t page, int indent, const char *subject, ux_reason_t reason)
{
    const char *kind = reason.text == NULL || reason.cause == UX_CAUSE_COST
                           ? ""
                           : ux_format(page.arena, " [%s]", ux_cause_phrases[reason.cause]);
    fprintf(page.stream, "%*s%s: %s%s\n", indent, "", ux_printable(page.arena, subject),
            ux_printable(page.arena, reason.text != NULL ? reason.text : "in use"),
            ux_styled(page.arena, page.stream, UX_STYLE_DIM, kind));
}

static const char *note_label(ux_arena_t *arena, const ux_transport_note_t *note)
{
    const char *subject = ux_note_subject(arena, note);
    return note->protocol != NULL && note->transport != NULL
               ? ux_format(arena, "%s for %s", subject, note->protocol)
               : subject;
}

void ux_print_notes(ux_arena_t *arena, FILE *stream, const ux_transport_notes_t *notes, int indent)
{
    for (size_t i = 0; i < notes->count; i++) {
        print_reason((explain_page_t){arena, stream}, indent, note_label(arena, &notes->items[i]),
                     notes->items[i].reason);
    }
}

static const char *wins_text(ux_arena_t *arena, const ux_contender_t *contender)
{
    return contender->wins
               ? ux_format(arena, "wins at %s",
                           ux_size_range_text(arena, contender->wins_min, contender->wins_max))
               : "wins at no size";
}

/* The reason, with the verdict and the sizes at which things would be different. */
static ux_reason_t verdict_reason(ux_arena_t *arena, const ux_contender_t *contender)
{
    ux_reason_t reason = contender->reason;
    if (contender->verdict != UX_REFUSED) {
        reason.text = ux_format(arena, "%s; %s", ux_verdict_names[contender->verdict], reason.text);
    }
    if (contender->verdict == UX_SELECTED && reason.cause == UX_CAUSE_COST) {
        reason.text =
            ux_format(arena, "%s (%s)", reason.text, ux_time_text(arena, contender->unpenalised));
    }
    if (contender->whole_message && (contender->verdict == UX_SLOWER ||
                                     (contender->verdict == UX_REFUSED && contender->wins))) {
        reason.text = ux_format(arena, "%s; %s", reason.text, wins_text(arena, contender));
    }
    return reason;
}

static void print_tree(explain_page_t page, const ux_lineup_t *lineup, int indent)
{
    for (const ux_contender_t *item = lineup->items; item < lineup->items + lineup->count; item++) {
        print_reason(page, indent, item->protocol, verdict_reason(page.arena, item));
        print_tree(page, &item->nested, indent + 2);
    }
}

void ux_print_trail(ux_arena_t *arena, FILE *stream, const ux_trail_t *trail)
{
    const explain_page_t page = {arena, stream};
    int indent = 2;
    for (size_t i = 0; i < trail->length; i++, indent += 2) {
        print_reason(page, indent, trail->steps[i]->protocol,
                     verdict_reason(arena, trail->steps[i]));
    }
    const ux_contender_t *end = trail->steps[trail->length - 1];
    if (end->row.description != NULL) {
        fprintf(stream, "%*sas %s\n", indent, "",
                ux_printable(arena, ux_format(arena, "%s | %s", end->row.description,
                                              *end->row.config ? end->row.config : "no lane")));
    }
    if (end->roots.count > 1) {
        ux_print_notes(arena, stream, &end->roots, indent);
    }
    print_tree(page, &end->nested, indent);
}

static void print_winner(explain_page_t page, const ux_explanation_t *explanation)
{
    ux_arena_t *arena = page.arena;
    const ux_contender_t *winner = explanation->winner;
    if (winner == NULL) {
        fprintf(page.stream, "%s\n",
                ux_styled(arena, page.stream, UX_STYLE_BAD, "No protocol takes this size."));
        return;
    }
    const ux_range_t *range = ux_table_find(explanation->table, explanation->size);
    heading(page, ux_format(arena, "Selected for %s: %s",
                            ux_size_range_text(arena, range->min, range->max),
                            ux_contender_chain(arena, winner)));
    fprintf(page.stream, "  %s%s%s\n", ux_printable(arena, ux_range_description(arena, range)),
            *range->config ? " | " : "", ux_printable(arena, range->config));
    fprintf(
        page.stream, "  UCX's estimate is %s",
        ux_time_text(arena, explanation->penalty > 0 ? explanation->unpenalised : winner->time));
    const char *separator =
        explanation->table->query.flags & UX_FLAG_MULTI ? " in a stream; alone it has " : ": ";
    for (size_t i = 0; i < explanation->term_count; i++) {
        const double time = explanation->terms[i].time - (i == 0 ? explanation->penalty : 0);
        if (time > 0) {
            fprintf(page.stream, "%s%s %s", separator, explanation->terms[i].name,
                    ux_time_text(arena, time));
            separator = " + ";
        }
    }
    fputc('\n', page.stream);
    if (explanation->penalty > 0) {
        fprintf(page.stream,
                "  To keep it a last resort, UCX adds a penalty of %s, which is no time, and ranks "
                "it at %s\n",
                ux_time_text(arena, explanation->penalty), ux_time_text(arena, winner->time));
    }
    if (winner->reason.cause != UX_CAUSE_COST) {
        fprintf(page.stream, "  %s\n", ux_printable(arena, winner->reason.text));
    }
}

/* A wrapper is as fast as the best that it wraps, so only the protocols that move data are listed.
 */
static void print_slower(explain_page_t page, const ux_trail_t *trails, size_t count,
                         const ux_contender_t *winner)
{
    ux_arena_t *arena = page.arena;
    ux_grid_t grid = {.arena = arena, .columns = "rlll", .indent = 2};
    size_t total = 0;
    for (const ux_trail_t *trail = trails; trail < trails + count; trail++) {
        const ux_contender_t *end = trail->steps[trail->length - 1];
        const bool counted =
            end->verdict == UX_SLOWER && end->nested.count == 0 && end->whole_message;
        if (!counted || total++ >= MAX_SLOWER) {
            continue;
        }
        const char *chain = trail->steps[0]->protocol;
        for (size_t i = 1; i < trail->length; i++) {
            chain = ux_format(arena, "%s > %s", chain, trail->steps[i]->protocol);
        }
        const char *lanes =
            ux_ranges_share_lanes(&end->row, &winner->row) ? "the same lanes" : end->row.config;
        const char *wins = ux_format(arena, "%s%s", wins_text(arena, end),
                                     end->penalty > winner->penalty ? ", under UCX's penalty" : "");
        ux_grid_add_row(
            &grid, UX_STYLE_PLAIN,
            (const char *[]){ux_time_text(arena, end->unpenalised), chain, lanes, wins});
    }
    if (total > 0) {
        heading(page, total > MAX_SLOWER ? ux_format(arena, "Slower (%d of %zu)", MAX_SLOWER, total)
                                         : "Slower");
        ux_grid_print(&grid, page.stream);
    }
}

/* Names that share one reason. */
typedef struct name_group {
    ux_reason_t reason;
    const char *names;
    size_t unnamed;
} name_group_t;

typedef struct groups {
    name_group_t *items;
    size_t count;
} groups_t;

static void add_to_group(ux_arena_t *arena, groups_t *groups, const char *name, ux_reason_t reason)
{
    for (name_group_t *group = groups->items; group < groups->items + groups->count; group++) {
        if (strcmp(group->reason.text, reason.text) != 0) {
            continue;
        }
        if (strlen(group->names) + strlen(name) > MAX_NAMES_WIDTH) {
            group->unnamed++;
        } else {
            group->names = ux_format(arena, "%s, %s", group->names, name);
        }
        return;
    }
    *UX_APPEND(arena, groups->items, groups->count) = (name_group_t){reason, name, 0};
}

static void print_groups(explain_page_t page, const char *title, const groups_t *groups)
{
    if (groups->count > 0) {
        heading(page, title);
    }
    for (const name_group_t *group = groups->items; group < groups->items + groups->count;
         group++) {
        print_reason(page, 2,
                     group->unnamed == 0
                         ? group->names
                         : ux_format(page.arena, "%s and %zu more", group->names, group->unnamed),
                     group->reason);
    }
}

/* A nested protocol is listed once, where it came nearest, and only if it is refused everywhere. */
static void print_refused(explain_page_t page, const ux_trail_t *trails, size_t count)
{
    groups_t groups = {0};
    for (size_t i = 0; i < count; i++) {
        const ux_contender_t *end = trails[i].steps[trails[i].length - 1];
        bool listed = end->verdict != UX_REFUSED || (trails[i].length > 1 && !end->moves_data);
        for (size_t j = 0; j < i && !listed; j++) {
            listed = trails[j].steps[trails[j].length - 1]->rule == end->rule;
        }
        if (!listed) {
            add_to_group(page.arena, &groups, end->protocol, verdict_reason(page.arena, end));
        }
    }
    print_groups(page, "Refused", &groups);
}

/* How far a transport got on one device: in use, in a candidate, past the settings, or nowhere. */
static unsigned progress(const ux_transport_note_t *note)
{
    return note->reason.text == NULL ? 3
           : note->protocol != NULL  ? 2
                                     : note->reason.cause != UX_CAUSE_SETTING;
}

static const ux_transport_note_t *spokesman(const ux_transport_notes_t *notes,
                                            const char *transport)
{
    const ux_transport_note_t *best = NULL;
    for (const ux_transport_note_t *note = notes->items; note < notes->items + notes->count;
         note++) {
        if (strcmp(note->transport, transport) == 0 &&
            (best == NULL || progress(note) > progress(best))) {
            best = note;
        }
    }
    return best;
}

static void print_unused(explain_page_t page, const ux_transport_notes_t *notes)
{
    groups_t groups = {0};
    const char *missing = NULL;
    for (const ux_transport_note_t *note = notes->items; note < notes->items + notes->count;
         note++) {
        if (note != spokesman(notes, note->transport) || note->reason.text == NULL) {
            continue;
        }
        if (note->device_count == 0 && note->reason.cause == UX_CAUSE_MACHINE) {
            missing = missing == NULL ? note->transport
                                      : ux_format(page.arena, "%s, %s", missing, note->transport);
        } else {
            add_to_group(page.arena, &groups,
                         note->protocol == NULL
                             ? note->transport
                             : ux_format(page.arena, "%s for %s", note->transport, note->protocol),
                         note->reason);
        }
    }
    print_groups(page, "Unused transports", &groups);
    if (missing != NULL) {
        fprintf(page.stream, "%sot on this machine: %s\n", groups.count > 0 ? "  n" : "N", missing);
    }
}

void ux_print_explanation(ux_arena_t *arena, FILE *stream, const ux_explanation_t *explanation,
                          bool whole)
{
    const explain_page_t page = {arena, stream};
    fprintf(stream, "%s, %ju bytes\n\n", ux_printable(arena, explanation->table->title),
            (uintmax_t)explanation->size);
    print_winner(page, explanation);
    for (size_t i = 0; i < explanation->remark_count; i++) {
        fprintf(stream, "  %s\n", ux_printable(arena, explanation->remarks[i]));
    }
    if (whole) {
        heading(page, "Protocols");
        print_tree(page, &explanation->lineup, 2);
        heading(page, "Transports");
        ux_print_notes(arena, stream, &explanation->transports, 2);
        return;
    }
    size_t count;
    const ux_trail_t *trails = ux_explain_trails(arena, explanation, "*", &count);
    print_slower(page, trails, count,
                 explanation->winner != NULL ? explanation->winner
                                             : &(ux_contender_t){.row.config = ""});
    print_refused(page, trails, count);
    print_unused(page, &explanation->transports);
}
