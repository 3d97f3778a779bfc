#include "tools/formats/log/draft.h"

#include <string.h>

#define LARGEST_ATOMIC 8

enum {
    FIT_POSSIBLE = 1,
    FIT_NEXT_SIZE = 2,
    FIT_WIDTH = 4
};

/* The lanes' column is left out, since users edit the names of their devices. */
static bool same_columns(const ux_widths_t *a, const ux_widths_t *b)
{
    return a->range == b->range && a->description == b->description;
}

static bool is_padded(const ux_table_line_t *row)
{
    const size_t text = strlen(row->range.description) + (row->range.estimate ? strlen("(?) ") : 0);
    return row->widths.description > text + strlen("  ");
}

/*
 * Without its right bar, a row in a barred table may have lost the end of its lanes. They are kept
 * only if they are a single, whole device.
 */
static bool has_whole_lane(const char *config)
{
    const char *device = strchr(config, '/');
    const char *port = device != NULL ? strchr(device, ':') : NULL;
    return device != NULL && strchr(config, ' ') == NULL &&
           (strcmp(device, "/memory") == 0 || (port != NULL && strlen(port) == strlen(":1")));
}

unsigned ux_draft_fit(const ux_table_draft_t *draft, const ux_table_line_t *row, bool crowded)
{
    /* It gets no rows, but any of its width may be its own. */
    if (draft->contested) {
        return row->widths.whole == draft->title_width ? FIT_POSSIBLE | FIT_WIDTH : 0;
    }
    if (!draft->titled || row->range.min < draft->next_size ||
        (draft->left_bars && !row->left_bar) || (draft->open_title && row->right_bar) ||
        (draft->right_bars && !row->right_bar && !has_whole_lane(row->range.config))) {
        return 0;
    }
    const bool follows = row->range.min == draft->next_size;
    const bool columns = same_columns(&draft->widths, &row->widths);
    const bool width = row->widths.whole != 0 && row->widths.whole == draft->title_width;
    const bool needs_width = draft->aligned ? crowded : draft->exact;
    if ((draft->aligned && !columns) || (needs_width && row->right_bar && !width)) {
        return 0;
    }
    if (draft->closed && !(follows && draft->aligned && width)) {
        return 0;
    }
    /* UCX skips sizes that have no protocol, but so does a log that has lost lines. */
    const bool has_rows = draft->record.row_count > 0;
    if (!follows && draft->damaged && (draft->amid_others || draft->shared_width)) {
        return 0;
    }
    if (!follows && !draft->aligned &&
        (draft->damaged || (has_rows && !columns && is_padded(row)))) {
        return 0;
    }
    return FIT_POSSIBLE | (follows ? FIT_NEXT_SIZE : 0) | (width ? FIT_WIDTH : 0);
}

void ux_draft_add_row(ux_ledger_t *ledger, ux_table_draft_t *draft, const ux_table_line_t *row)
{
    ux_record_row(ledger, &draft->record, &row->range, row->counted ? row->count : 0);
    draft->record.counted |= row->counted;
    /* With no border under the title, nothing shows that this row was the first. */
    const bool may_skip =
        draft->damaged || (draft->next_size == 0 && !draft->atomic && draft->header_borders == 0);
    draft->lacks_rows |=
        (may_skip && row->range.min != draft->next_size) || (draft->right_bars && !row->right_bar);
    draft->damaged &= draft->amid_others || draft->shared_width;
    draft->closed = false;
    draft->next_size = row->range.max + 1;
    draft->reached_end = row->range.max == UX_SIZE_INF;
    if (!draft->aligned) {
        draft->widths = row->widths;
    }
}

bool ux_draft_awaits_border(const ux_table_draft_t *draft)
{
    return draft->titled && draft->record.row_count == 0 &&
           draft->header_borders < (draft->stacked ? 2U : 1U);
}

void ux_draft_add_border(ux_table_draft_t *draft, const ux_table_line_t *border)
{
    if (!ux_draft_awaits_border(draft)) {
        draft->closed = border->widths.whole != 0 &&
                        (!draft->aligned || same_columns(&draft->widths, &border->widths));
    } else if (draft->header_borders++ == 0) {
        draft->aligned = border->widths.whole != 0 && border->widths.whole == draft->title_width;
        draft->widths = border->widths;
    }
}

bool ux_drafts_are_twins(const ux_table_draft_t *a, const ux_table_draft_t *b)
{
    return a->peer == b->peer && a->record.size == b->record.size &&
           (!a->titled || memcmp(a->record.bytes, b->record.bytes, a->record.size) == 0);
}

bool ux_drafts_are_equal(const ux_table_draft_t *a, const ux_table_draft_t *b)
{
#define SAME(member) (a->member == b->member)
    return SAME(record.size) && SAME(header_borders) && SAME(title_width) && SAME(config_index) &&
           SAME(titled) && SAME(open_title) && SAME(stacked) && SAME(left_bars) &&
           SAME(right_bars) && SAME(exact) && SAME(aligned) &&
           same_columns(&a->widths, &b->widths) && SAME(widths.whole) && SAME(after_orphan) &&
           SAME(closed) && SAME(damaged) && SAME(amid_others) && SAME(contested) &&
           SAME(shared_width) && SAME(title_missed) && SAME(lacks_rows) && SAME(record.counted) &&
           ux_drafts_are_twins(a, b) &&
           (a->record.row_count == 0 || memcmp(a->record.uses, b->record.uses,
                                               a->record.row_count * sizeof(*a->record.uses)) == 0);
#undef SAME
}

/* With no rows to widen them, its columns are as narrow as they can be. */
static bool was_printed_empty(const ux_table_draft_t *draft)
{
    const ux_widths_t *widths = &draft->widths;
    if (draft->stacked) {
        return draft->header_borders == 2 && widths->range == strlen(" Range ") &&
               widths->description == strlen(" Description ");
    }
    return draft->closed &&
           (!draft->aligned ||
            widths->whole == widths->range + widths->description + strlen("+++--+"));
}

bool ux_draft_is_whole(const ux_table_draft_t *draft)
{
    if (draft->record.row_count == 0) {
        return !draft->contested && !draft->amid_others && was_printed_empty(draft);
    }
    return !draft->lacks_rows && (draft->reached_end || (draft->closed && !draft->damaged) ||
                                  (draft->atomic && draft->next_size == LARGEST_ATOMIC + 1));
}
