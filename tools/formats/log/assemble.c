#include "tools/formats/log/assemble.h"

#include "policies/words/title.h"
#include "tools/formats/log/open.h"

#include <string.h>

/* The rest of a line that was broken into comes within this many lines. */
#define REMAINDER_REACH 64

/* One line, and the open tables of its writer. */
typedef struct step {
    ux_assembler_t *assembler;
    ux_ledger_t *ledger;
    const ux_writer_t *writer;
    const ux_table_line_t *line;
    size_t process;
    ux_rivals_t open;
} step_t;

/* Untagged lines count as one more. */
static bool has_many_writers(const ux_assembler_t *assembler)
{
    return assembler->process_count > 2 || assembler->many_threads;
}

static void link_draft(const step_t *step, ux_table_draft_t *draft)
{
    draft->process = step->process;
    draft->thread = step->writer->thread;
    draft->tagged = step->writer->length > 0;
    step->assembler->has_untagged |= !draft->tagged;
    draft->next = step->assembler->processes[step->process].open;
    step->assembler->processes[step->process].open = draft;
}

static void finish_all(step_t *step)
{
    while (step->open.count > 0) {
        ux_finish_draft(step->assembler, step->open.drafts[--step->open.count]);
    }
}

/* A line for this table has come after a newer one began. */
static void note_mixing(const step_t *step, const ux_table_draft_t *draft)
{
    step->assembler->mixed |=
        step->open.count > 0 && step->open.drafts[0]->first_line > draft->first_line;
}

static void touch(const step_t *step, ux_table_draft_t *draft)
{
    /* A border below an older table may just be the top of the next one. */
    if (!draft->tagged && step->line->kind != UX_LINE_BORDER) {
        note_mixing(step, draft);
    }
    draft->last_line = step->ledger->line;
    step->assembler->latest = draft;
}

/* A paste often starts in the middle of a prefix, or has prefixes on its first lines only. */
static void adopt_latest(step_t *step)
{
    ux_table_draft_t *draft = step->assembler->latest;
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
        ux_unlink_draft(step->assembler, draft);
        link_draft(step, draft);
        step->open.drafts[step->open.count++] = draft;
    }
}

static void gather_drafts(step_t *step)
{
    ux_assembler_t *assembler = step->assembler;
    while (assembler->process_count <= step->process) {
        *UX_APPEND(step->ledger->arena, assembler->processes, assembler->process_count) =
            (ux_process_state_t){0};
    }
    size_t open = 0;
    for (ux_table_draft_t *draft = assembler->processes[step->process].open, *next; draft != NULL;
         draft = next) {
        next = draft->next;
        draft->damaged |= draft->last_line <= assembler->damage_line;
        /* Among tagged lines, an untagged one is the rest of a torn line, and starts no table. */
        const bool stray =
            !draft->tagged && !draft->aligned && draft->last_line < assembler->tagged_line;
        if (++open >= UX_MAX_OPEN_TABLES || draft->last_line < assembler->elision_line || stray) {
            ux_finish_draft(assembler, draft);
        } else if (draft->thread == step->writer->thread) {
            step->open.drafts[step->open.count++] = draft;
        }
    }
    if (step->open.count == 0) {
        adopt_latest(step);
    }
}

static void report(const step_t *step, ux_problem_kind_t kind)
{
    ux_ledger_add_problem(step->ledger, kind, step->ledger->line);
    for (size_t i = 0; i < step->open.count; i++) {
        step->open.drafts[i]->damaged = true;
    }
    if (kind == UX_PROBLEM_ORPHAN && step->writer->length > 0) {
        ux_bitmap_add(step->ledger->arena, &step->ledger->speakers, step->process);
    }
    /* A scrap that fits no table of its writer's may be under another's tag. */
    if (step->writer->thread == 0 || (step->open.count == 0 && step->line->kind == UX_LINE_SCRAP)) {
        step->assembler->damage_line = step->ledger->line;
    }
}

/*
 * Once lines have broken into each other, the start of one can meet the rest of another. The two
 * then look like one whole line, and only its width or its grammar gives it away.
 */
static bool may_be_spliced(const step_t *step)
{
    return step->assembler->has_breaks && step->assembler->has_aligned && step->writer->thread != 0;
}

/* Without a right bar, only its grammar shows that a title is all there. */
static bool title_is_whole(const step_t *step)
{
    const ux_table_line_t *line = step->line;
    const ux_process_state_t *state = &step->assembler->processes[step->process];
    const size_t top_width = state->thread == step->writer->thread ? state->top_width : 0;
    const bool suspect = may_be_spliced(step);
    /* No break comes before a log's first splice, but it takes several writers. */
    const bool crowded = step->assembler->has_aligned && step->writer->thread != 0 &&
                         has_many_writers(step->assembler);
    if ((suspect || crowded) && top_width != 0 && line->widths.whole != top_width) {
        return false;
    }
    ux_query_t query;
    return line->title == NULL || (line->right_bar && !suspect) ||
           ux_title_parse(line->title, &query);
}

static void follow_borders(const step_t *step)
{
    ux_process_state_t *state = &step->assembler->processes[step->process];
    const ux_table_line_t *line = step->line;
    const bool same_thread = state->thread == step->writer->thread;
    if (line->kind == UX_LINE_BORDER) {
        const bool closes = same_thread && state->after_row;
        state->top_width = closes || line->columns == 0 ? 0 : line->length;
    } else if (!same_thread || line->kind != UX_LINE_ENDPOINT) {
        state->top_width = 0;
    }
    state->after_row = line->kind == UX_LINE_ROW;
    state->thread = step->writer->thread;
}

static void set_title(const step_t *step, ux_table_draft_t *draft)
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
    ux_mark_rivals(&step->open, draft);
    touch(step, draft);
}

static void start_table(step_t *step)
{
    ux_assembler_t *assembler = step->assembler;
    const ux_table_line_t *line = step->line;
    if (step->writer->length > 0) {
        finish_all(step);
    }
    if (!title_is_whole(step)) {
        report(step, UX_PROBLEM_TORN);
        return;
    }
    ux_table_draft_t *draft = ux_take_draft(assembler);
    const bool named = line->kind == UX_LINE_ENDPOINT;
    *draft = (ux_table_draft_t){.record = draft->record,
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
    draft->record.counted = false;
    link_draft(step, draft);
    touch(step, draft);
    if (line->title != NULL) {
        set_title(step, draft);
    }
}

static void add_title(step_t *step)
{
    ux_table_draft_t *chosen =
        ux_owner_of_title(&step->open, step->line, has_many_writers(step->assembler));
    if (chosen == NULL || !title_is_whole(step)) {
        start_table(step);
        return;
    }
    chosen = ux_single_draft(step->assembler, &step->open, chosen);
    chosen->title_width = step->line->widths.whole;
    set_title(step, chosen);
}

/* Whether an untagged table can still get lines after a later one is complete. */
static bool may_go_on(const ux_assembler_t *assembler, const ux_table_draft_t *draft)
{
    if (draft->title_width == 0) {
        return false;
    }
    if (!draft->titled) {
        return draft->exact && (assembler->mixed || !draft->title_missed);
    }
    if (draft->closed) {
        return draft->aligned && ux_end_is_doubtful(assembler, draft);
    }
    return !ux_draft_is_whole(draft) && (draft->aligned || ux_draft_awaits_border(draft));
}

static void complete(step_t *step, ux_table_draft_t *done)
{
    for (size_t i = 0; i < step->open.count; i++) {
        ux_table_draft_t *draft = step->open.drafts[i];
        if (draft != done && draft->last_line < done->first_line &&
            !may_go_on(step->assembler, draft)) {
            ux_finish_draft(step->assembler, draft);
        }
    }
    ux_finish_draft(step->assembler, done);
}

static void add_row(step_t *step)
{
    const ux_table_line_t *row = step->line;
    ux_table_draft_t *draft =
        ux_owner_of_row(&step->open, row, step->assembler->mixed, may_be_spliced(step));
    const bool mixed = step->assembler->mixed && step->writer->length == 0;
    if (!(mixed && ux_orphans_claim(&step->assembler->orphans, row)) && draft != NULL) {
        if (draft->right_bars && !row->right_bar) {
            ux_ledger_add_problem(step->ledger, UX_PROBLEM_TORN, step->ledger->line);
        }
        draft = ux_single_draft(step->assembler, &step->open, draft);
        /* The sizes that it skips may be in a row that went to an equal table, or to none. */
        draft->lacks_rows |=
            mixed && step->assembler->orphans.added > 0 && row->range.min != draft->next_size;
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
    if (mixed) {
        ux_orphans_add(&step->assembler->orphans, row);
    }
    for (size_t i = 0; i < step->open.count; i++) {
        ux_table_draft_t *rival = step->open.drafts[i];
        if (rival->title_width == row->widths.whole && rival->next_size <= row->range.min) {
            rival->after_orphan = row->range.max + 1;
        }
    }
    ux_table_draft_t *open = step->open.count > 0 ? step->open.drafts[0] : NULL;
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

static void add_border(step_t *step)
{
    const ux_table_line_t *border = step->line;
    if (border->columns == 0) {
        const bool barred =
            step->open.count == 0 ? step->writer->thread != 0 : step->open.drafts[0]->right_bars;
        if (barred) {
            report(step, UX_PROBLEM_TORN);
        }
        return;
    }
    if (step->open.count == 0) {
        return;
    }
    for (size_t i = 0; i < step->open.count; i++) {
        ux_table_draft_t *open = step->open.drafts[i];
        open->title_missed |= !open->titled && open->title_width == border->widths.whole;
    }
    const bool tagged = step->writer->length > 0;
    ux_table_draft_t *draft =
        tagged ? step->open.drafts[0] : ux_owner_of_border(&step->open, border, step->ledger->line);
    if (draft == NULL) {
        return;
    }
    draft = ux_single_draft(step->assembler, &step->open, draft);
    const bool in_header = ux_draft_awaits_border(draft);
    for (size_t i = 0; i < step->open.count && in_header && !draft->amid_others; i++) {
        draft->amid_others |=
            step->open.drafts[i] != draft && !ux_draft_is_whole(step->open.drafts[i]);
    }
    if (in_header && !tagged) {
        note_mixing(step, draft);
    }
    ux_draft_add_border(draft, border);
    step->assembler->has_aligned |= draft->aligned;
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
    assembler->has_breaks = true;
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
    assembler->ledger->has_headings |= line->kind == UX_LINE_HEADINGS;
    assembler->ledger->has_wide_titles |= line->kind == UX_LINE_ENDPOINT && line->title != NULL;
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
    step.process = ux_ledger_process(ledger, writer);
    step.open.count = 0;
    gather_drafts(&step);
    assembler->tagged_line = writer->length > 0 ? ledger->line : assembler->tagged_line;
    const bool spliced = line->trailing && may_be_spliced(&step);
    /* Its end may be the last row of another writer's table. */
    assembler->damage_line = spliced ? ledger->line : assembler->damage_line;
    switch (spliced ? UX_LINE_SCRAP : line->kind) {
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
        if (step.open.count > 0 && step.open.drafts[0]->right_bars && !line->right_bar) {
            report(&step, UX_PROBLEM_TORN);
        } else if (step.open.count == 1 && step.open.drafts[0]->record.row_count == 0) {
            touch(&step, step.open.drafts[0]);
        }
        break;
    default:
        report(&step, UX_PROBLEM_TORN);
    }
    follow_borders(&step);
    if (writer->length == 0) {
        ux_fold_latest(assembler, step.open.count);
    }
}

void ux_assemble_end_of_file(ux_assembler_t *assembler)
{
    for (size_t i = 0; i < assembler->process_count; i++) {
        while (assembler->processes[i].open != NULL) {
            ux_finish_draft(assembler, assembler->processes[i].open);
        }
    }
    assembler->damage_line = assembler->elision_line = assembler->tagged_line = 0;
    assembler->broken_count = 0;
    assembler->crowded = false;
    assembler->orphans.added = 0;
    assembler->mixed = assembler->has_aligned = assembler->has_breaks = false;
}
