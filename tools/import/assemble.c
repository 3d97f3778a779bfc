#include "tools/import/assemble.h"

#include "tools/import/draft.h"
#include "tools/import/title.h"

#include <string.h>

/* For one process; beyond it, the oldest counts as cut off. */
#define MAX_OPEN 128

/* The rest of a line that was broken into comes within this many lines. */
#define REMAINDER_REACH 64

/* One line, and the open tables of its writer. */
typedef struct step {
    ux_assembler_t *assembler;
    ux_ledger_t *ledger;
    const ux_writer_t *writer;
    const ux_table_line_t *line;
    size_t process;
    ux_draft_t *drafts[MAX_OPEN];
    size_t count;
} step_t;

/* Untagged lines count as one more. */
static bool has_many_writers(const ux_assembler_t *assembler)
{
    return assembler->process_count > 2 || assembler->many_threads;
}

static void unlink_draft(ux_assembler_t *assembler, const ux_draft_t *draft)
{
    ux_draft_t **link = &assembler->open[draft->process];
    while (*link != draft) {
        link = &(*link)->next;
    }
    *link = draft->next;
}

static void link_draft(const step_t *step, ux_draft_t *draft)
{
    draft->process = step->process;
    draft->thread = step->writer->thread;
    draft->tagged = step->writer->length > 0;
    step->assembler->has_untagged |= !draft->tagged;
    draft->next = step->assembler->open[step->process];
    step->assembler->open[step->process] = draft;
}

/* Whether the border that followed its rows may have been another table's. */
static bool end_is_doubtful(const ux_assembler_t *assembler, const ux_draft_t *draft)
{
    return assembler->mixed && !draft->tagged && draft->closed && !draft->atomic;
}

static void finish(ux_assembler_t *assembler, ux_draft_t *draft)
{
    if (draft->titled && !(draft->open_title && draft->record.row_count == 0)) {
        const ux_table_t head = {.peer = draft->peer,
                                 .config_index = draft->config_index,
                                 .partial = !ux_draft_is_whole(draft) ||
                                            end_is_doubtful(assembler, draft)};
        ux_ledger_add_table(assembler->ledger, &draft->record, &head, draft->process,
                            draft->first_line);
    } else {
        ux_ledger_add_problem(assembler->ledger, UX_PROBLEM_TORN, draft->first_line);
    }
    unlink_draft(assembler, draft);
    draft->next = assembler->spare;
    assembler->spare = draft;
    assembler->latest = assembler->latest == draft ? NULL : assembler->latest;
}

static void finish_all(step_t *step)
{
    while (step->count > 0) {
        finish(step->assembler, step->drafts[--step->count]);
    }
}

static void touch(const step_t *step, ux_draft_t *draft)
{
    /* A border below an older table may just be the top of the next one. */
    const bool telling = !draft->tagged && step->line->kind != UX_LINE_BORDER;
    for (size_t i = 0; i < step->count && telling; i++) {
        step->assembler->mixed |= step->drafts[i]->first_line > draft->first_line;
    }
    draft->last_line = step->ledger->line;
    step->assembler->latest = draft;
}

/* A paste often starts in the middle of a prefix, or has prefixes on its first lines only. */
static void adopt_latest(step_t *step)
{
    ux_draft_t *draft = step->assembler->latest;
    const ux_table_line_t *line = step->line;
    if (draft == NULL || draft->last_line + 1 != step->ledger->line ||
        draft->record.row_count > 0 || line->widths.whole == 0 ||
        line->widths.whole != draft->title_width || line->kind == UX_LINE_ENDPOINT) {
        return;
    }
    const char *name = step->ledger->process_index.keys[draft->process].bytes;
    const size_t length = strlen(name);
    const ux_writer_t *writer = step->writer;
    const bool cut = draft->first_line == 1 && length <= writer->length &&
                     memcmp(writer->process + writer->length - length, name, length) == 0;
    /* With several writers, an untagged row may be the rest of any one's line. */
    const bool lost_prefix =
        writer->length == 0 && (line->kind != UX_LINE_ROW || !has_many_writers(step->assembler));
    if (cut || (!draft->tagged && draft->first_line == draft->last_line) || lost_prefix) {
        unlink_draft(step->assembler, draft);
        link_draft(step, draft);
        step->drafts[step->count++] = draft;
    }
}

static void gather_drafts(step_t *step)
{
    ux_assembler_t *assembler = step->assembler;
    while (assembler->process_count <= step->process) {
        *UX_APPEND(step->ledger->arena, assembler->open, assembler->process_count) = NULL;
    }
    size_t open = 0;
    for (ux_draft_t *draft = assembler->open[step->process], *next; draft != NULL; draft = next) {
        next = draft->next;
        draft->damaged |= draft->last_line <= assembler->damage_line;
        /* Among tagged lines, an untagged one is the rest of a torn line, and starts no table. */
        const bool stray =
            !draft->tagged && !draft->aligned && draft->last_line < assembler->tagged_line;
        if (++open >= MAX_OPEN || draft->last_line < assembler->elision_line || stray) {
            finish(assembler, draft);
        } else if (draft->thread == step->writer->thread) {
            step->drafts[step->count++] = draft;
        }
    }
    if (step->count == 0) {
        adopt_latest(step);
    }
}

static void report(const step_t *step, ux_problem_kind_t kind)
{
    ux_ledger_add_problem(step->ledger, kind, step->ledger->line);
    for (size_t i = 0; i < step->count; i++) {
        step->drafts[i]->damaged = true;
    }
    if (step->writer->thread == 0) {
        step->assembler->damage_line = step->ledger->line;
    }
}

/* Without a right bar, only its grammar shows that a title is all there. */
static bool title_is_whole(const ux_table_line_t *line)
{
    ux_query_t query;
    return line->title == NULL || line->right_bar || ux_title_parse(line->title, &query);
}

/*
 * Until it has rows, only its width ties an untagged table to its borders. Two that are equally
 * wide could swap theirs, and with them all their rows.
 */
static void mark_rivals(const step_t *step, ux_draft_t *draft)
{
    for (size_t i = 0; i < step->count && !draft->tagged && draft->title_width != 0; i++) {
        ux_draft_t *other = step->drafts[i];
        if (other != draft && other->title_width == draft->title_width && !other->closed) {
            draft->shared_width = other->shared_width = true;
        }
        if (other != draft && other->titled && other->record.row_count == 0 &&
            other->title_width == draft->title_width && !ux_drafts_are_twins(draft, other) &&
            !ux_draft_is_whole(other)) {
            draft->contested = other->contested = true;
        }
    }
}

static void set_title(const step_t *step, ux_draft_t *draft)
{
    ux_record_start(step->ledger, &draft->record, step->line->title);
    draft->titled = true;
    if (draft->tagged && step->line->right_bar) {
        ux_bitmap_add(step->ledger->arena, &step->assembler->barred, step->process);
    }
    draft->right_bars |=
        step->line->right_bar || ux_bitmap_has(&step->assembler->barred, step->process);
    draft->open_title = step->line->left_bar && !step->line->right_bar && !step->line->padded;
    draft->atomic = strstr(step->line->title, "atomic") != NULL;
    mark_rivals(step, draft);
    touch(step, draft);
}

static void start_table(step_t *step)
{
    ux_assembler_t *assembler = step->assembler;
    const ux_table_line_t *line = step->line;
    if (step->writer->length > 0) {
        finish_all(step);
    }
    if (!title_is_whole(line)) {
        report(step, UX_PROBLEM_TORN);
        return;
    }
    ux_draft_t *draft = assembler->spare;
    if (draft != NULL) {
        assembler->spare = draft->next;
    } else {
        draft = UX_NEW(step->ledger->arena, ux_draft_t);
        step->ledger->charged += sizeof(*draft);
    }
    const bool named = line->kind == UX_LINE_ENDPOINT;
    *draft = (ux_draft_t){.record = draft->record,
                          .first_line = step->ledger->line,
                          .peer = named ? line->peer : UX_PEER_COUNT,
                          .config_index = named ? line->config_index : -1,
                          .stacked = !named || line->title == NULL,
                          .left_bars = line->left_bar,
                          .right_bars = line->right_bar,
                          .title_width = line->widths.whole};
    /* Among several writers, a title without its first line may be the rest of a torn one. */
    const bool doubtful = !named && has_many_writers(assembler);
    draft->exact =
        (line->padded || doubtful) && ux_bitmap_has(&assembler->border_lengths, line->widths.whole);
    draft->record.size = draft->record.row_count = 0;
    link_draft(step, draft);
    touch(step, draft);
    if (line->title != NULL) {
        set_title(step, draft);
    }
}

/* The second line of a title goes under an endpoint of its own width, or else the only one. */
static void add_title(step_t *step)
{
    ux_draft_t *chosen = NULL;
    size_t waiting = 0;
    for (size_t i = 0; i < step->count; i++) {
        waiting += !step->drafts[i]->titled;
    }
    for (size_t i = 0; i < step->count; i++) {
        ux_draft_t *draft = step->drafts[i];
        const bool strict = waiting > 1 || (draft->exact && step->line->right_bar &&
                                            (!draft->tagged || has_many_writers(step->assembler)));
        if (draft->titled || (strict && draft->title_width != step->line->widths.whole)) {
            continue;
        }
        if (chosen != NULL && chosen->peer != draft->peer) {
            chosen->peer = draft->peer = UX_PEER_COUNT;
        }
        if (chosen != NULL && chosen->config_index != draft->config_index) {
            chosen->config_index = draft->config_index = -1;
        }
        chosen = draft;
    }
    if (chosen == NULL || !title_is_whole(step->line)) {
        start_table(step);
        return;
    }
    chosen->title_width = step->line->widths.whole;
    set_title(step, chosen);
}

/* Whether an untagged table can still get lines after a later one is complete. */
static bool may_go_on(const ux_assembler_t *assembler, const ux_draft_t *draft)
{
    if (draft->title_width == 0) {
        return false;
    }
    if (!draft->titled) {
        return draft->exact && (assembler->mixed || !draft->title_missed);
    }
    if (draft->closed) {
        return draft->aligned && end_is_doubtful(assembler, draft);
    }
    return !ux_draft_is_whole(draft) && (draft->aligned || ux_draft_awaits_border(draft));
}

static void complete(step_t *step, ux_draft_t *done)
{
    for (size_t i = 0; i < step->count; i++) {
        ux_draft_t *draft = step->drafts[i];
        if (draft != done && draft->last_line < done->first_line &&
            !may_go_on(step->assembler, draft)) {
            finish(step->assembler, draft);
        }
    }
    finish(step->assembler, done);
}

static bool ended_before(const ux_draft_t *earlier, const ux_draft_t *draft)
{
    return earlier->closed && !earlier->amid_others && earlier->last_line < draft->first_line;
}

/* A row that skips sizes has only its width to go by. */
static bool skips_amid_rivals(const step_t *step, const ux_draft_t *draft)
{
    for (size_t i = 0; i < step->count && step->line->range.min != draft->next_size; i++) {
        const ux_draft_t *other = step->drafts[i];
        if (other != draft && !ended_before(other, draft) &&
            other->title_width == draft->title_width && other->record.row_count > 0 &&
            other->next_size <= step->line->range.min && !ux_drafts_are_twins(draft, other)) {
            return true;
        }
    }
    return false;
}

/* The row may go on from an orphan of another table. */
static bool follows_orphan(const step_t *step, const ux_draft_t *draft)
{
    for (size_t i = 0; i < step->count && step->line->range.min > 0; i++) {
        const ux_draft_t *other = step->drafts[i];
        if (other != draft && other->after_orphan == step->line->range.min &&
            other->title_width == step->line->widths.whole) {
            return true;
        }
    }
    return false;
}

static ux_draft_t *best_fit(const step_t *step)
{
    ux_draft_t *best = NULL;
    unsigned best_fit = 0;
    bool ambiguous = false;
    for (size_t i = 0; i < step->count; i++) {
        const ux_draft_t *draft = step->drafts[i];
        const bool mixed = step->assembler->mixed && !draft->tagged;
        /* Its borders are there, so a row that comes before them is another rank's. */
        if (mixed && draft->exact && !draft->contested && ux_draft_awaits_border(draft)) {
            continue;
        }
        const unsigned fit = ux_draft_fit(draft, step->line, mixed || step->count > 1);
        if (fit > best_fit) {
            best = step->drafts[i];
            best_fit = fit;
            ambiguous = false;
        } else if (fit == best_fit && best != NULL && (mixed || !ended_before(draft, best))) {
            ambiguous |= !ux_drafts_are_twins(best, step->drafts[i]);
        }
    }
    const bool certain = best != NULL && !ambiguous && !best->contested &&
                         !skips_amid_rivals(step, best) && !follows_orphan(step, best);
    return certain ? best : NULL;
}

static void add_row(step_t *step)
{
    const ux_table_line_t *row = step->line;
    ux_draft_t *draft = best_fit(step);
    if (draft != NULL) {
        if (draft->right_bars && !row->right_bar) {
            ux_ledger_add_problem(step->ledger, UX_PROBLEM_TORN, step->ledger->line);
        }
        ux_draft_add_row(step->ledger, draft, row);
        touch(step, draft);
        if (draft->reached_end) {
            complete(step, draft);
        }
        return;
    }
    /* A benchmark's own table can have rows of the same shape. */
    if (step->writer->thread == 0 && row->range.min == row->range.max &&
        strchr(row->range.config, '/') == NULL && row->range.config[0] != '\0') {
        return;
    }
    for (size_t i = 0; i < step->count; i++) {
        ux_draft_t *rival = step->drafts[i];
        if (rival->title_width == row->widths.whole && rival->next_size <= row->range.min) {
            rival->after_orphan = row->range.max + 1;
        }
    }
    ux_draft_t *open = step->count > 0 ? step->drafts[0] : NULL;
    if (open != NULL && open->tagged && open->open_title && row->right_bar) {
        open->titled = false; /* its writer does print right bars, so the title is cut */
    }
    const bool cut = open != NULL &&
                     ((open->left_bars && !row->left_bar) || (open->right_bars && !row->right_bar));
    report(step, cut || !row->left_bar ? UX_PROBLEM_TORN : UX_PROBLEM_ORPHAN);
    if (!cut && step->writer->length > 0) {
        finish_all(step); /* its writer has moved on to a table whose title is lost */
    }
}

/* The untagged table that a border belongs to; NULL if that is unclear. */
static ux_draft_t *owner_of_border(const step_t *step)
{
    const ux_widths_t *widths = &step->line->widths;
    ux_draft_t *header = NULL, *footer = NULL;
    size_t footers = 0;
    for (size_t i = 0; i < step->count; i++) {
        ux_draft_t *draft = step->drafts[i];
        if (draft->title_width != widths->whole || !draft->titled || draft->closed ||
            (draft->aligned && draft->widths.description != widths->description)) {
            continue;
        }
        if (!ux_draft_awaits_border(draft)) {
            footer = draft;
            footers++;
        } else if (header != NULL && !ux_drafts_are_twins(header, draft)) {
            return NULL;
        } else {
            header = draft;
        }
    }
    if (header != NULL || footers > 0) {
        return header != NULL ? header : (footers == 1 ? footer : NULL);
    }
    ux_draft_t *newest = step->drafts[0];
    return !newest->aligned && !newest->exact && newest->last_line + 1 == step->ledger->line &&
                   step->count == 1
               ? newest
               : NULL;
}

static void add_border(step_t *step)
{
    const ux_table_line_t *border = step->line;
    if (border->columns == 0) {
        const bool barred =
            step->count == 0 ? step->writer->thread != 0 : step->drafts[0]->right_bars;
        if (barred) {
            report(step, UX_PROBLEM_TORN);
        }
        return;
    }
    if (step->count == 0) {
        return;
    }
    for (size_t i = 0; i < step->count; i++) {
        ux_draft_t *open = step->drafts[i];
        open->title_missed |= !open->titled && open->title_width == border->widths.whole;
    }
    const bool tagged = step->writer->length > 0;
    ux_draft_t *draft = tagged ? step->drafts[0] : owner_of_border(step);
    if (draft == NULL) {
        return;
    }
    const bool in_header = ux_draft_awaits_border(draft);
    for (size_t i = 0; i < step->count && in_header; i++) {
        draft->amid_others |= step->drafts[i] != draft && !ux_draft_is_whole(step->drafts[i]);
        step->assembler->mixed |= !tagged && step->drafts[i]->first_line > draft->first_line;
    }
    ux_draft_add_border(draft, border);
    touch(step, draft);
    /* An untagged border may be another rank's, so the table stays open for its next size. */
    const bool empty = draft->record.row_count == 0 && ux_draft_is_whole(draft);
    if (!in_header && (tagged || empty)) {
        complete(step, draft);
    }
}

void ux_assemble_break(ux_assembler_t *assembler, const ux_writer_t *writer)
{
    const uint64_t line = assembler->ledger->line;
    const bool recent = line <= assembler->broken_line + REMAINDER_REACH;
    assembler->broken_count = (recent ? assembler->broken_count : 0) + 1;
    assembler->broken_parts = writer->parts;
    assembler->broken_line = line;
}

/* What is left of its prefix names nobody, or the wrong writer. */
static bool is_remainder(const ux_assembler_t *assembler, const ux_writer_t *writer)
{
    return assembler->broken_count > 0 && (assembler->broken_parts & ~writer->parts) != 0 &&
           assembler->ledger->line <= assembler->broken_line + REMAINDER_REACH;
}

void ux_assemble(ux_assembler_t *assembler, const ux_writer_t *writer, const ux_table_line_t *line)
{
    ux_ledger_t *ledger = assembler->ledger;
    if (line->kind == UX_LINE_ELISION) {
        assembler->elision_line = ledger->line;
        return;
    }
    if (line->kind == UX_LINE_BORDER && line->length < UX_MAX_TABLE_WIDTH) {
        ux_bitmap_add(ledger->arena, &assembler->border_lengths, line->length);
    }
    if (is_remainder(assembler, writer) && (line->kind != UX_LINE_BORDER || line->columns == 0)) {
        assembler->broken_count--;
        assembler->damage_line = ledger->line;
        ux_ledger_add_problem(ledger, UX_PROBLEM_TORN, ledger->line);
        return;
    }
    /* Benchmarks draw borders too, and are no process of UCX's. */
    if (line->kind == UX_LINE_BORDER && writer->length == 0 && !assembler->has_untagged &&
        (assembler->latest == NULL || assembler->latest->last_line + 1 != ledger->line)) {
        return;
    }
    if (writer->thread != 0) {
        assembler->many_threads |= assembler->thread != 0 && assembler->thread != writer->thread;
        assembler->thread = writer->thread;
    }
    step_t step; /* not zeroed: this runs for every line */
    step.assembler = assembler;
    step.ledger = ledger;
    step.writer = writer;
    step.line = line;
    step.process = ux_ledger_process(ledger, writer->process, writer->length);
    step.count = 0;
    gather_drafts(&step);
    assembler->tagged_line = writer->length > 0 ? ledger->line : assembler->tagged_line;
    switch (line->kind) {
    case UX_LINE_ENDPOINT:
        start_table(&step);
        break;
    case UX_LINE_TITLE:
        add_title(&step);
        break;
    case UX_LINE_BORDER:
        add_border(&step);
        break;
    case UX_LINE_ROW:
        add_row(&step);
        break;
    case UX_LINE_HEADINGS:
        if (step.count > 0 && step.drafts[0]->right_bars && !line->right_bar) {
            report(&step, UX_PROBLEM_TORN);
        } else if (step.count == 1 && step.drafts[0]->record.row_count == 0) {
            touch(&step, step.drafts[0]);
        }
        break;
    default:
        report(&step, UX_PROBLEM_TORN);
    }
}

void ux_assemble_end_of_file(ux_assembler_t *assembler)
{
    for (size_t i = 0; i < assembler->process_count; i++) {
        while (assembler->open[i] != NULL) {
            finish(assembler, assembler->open[i]);
        }
    }
    assembler->damage_line = assembler->elision_line = assembler->tagged_line = 0;
    assembler->broken_count = 0;
    assembler->mixed = false;
}
