#include "tools/formats/settings/draft.h"

static ux_draft_line_t *find_line(const ux_task_t *task, unsigned line)
{
    for (size_t i = 0; i < task->draft.count && line > 0; i++) {
        if (task->draft.lines[i].text != NULL && --line == 0) {
            return &task->draft.lines[i];
        }
    }
    return NULL;
}

const char *ux_draft_line(const ux_task_t *task, unsigned line)
{
    const ux_draft_line_t *found = find_line(task, line);
    return found != NULL ? found->text : "";
}

unsigned ux_draft_length(const ux_task_t *task)
{
    unsigned length = 0;
    for (size_t i = 0; i < task->draft.count; i++) {
        length += task->draft.lines[i].text != NULL;
    }
    return length;
}

void ux_draft_add(ux_task_t *task, unsigned after, size_t indent, const char *text)
{
    const ux_draft_t *draft = &task->draft;
    const ux_draft_line_t *before = find_line(task, after);
    task->is_spoilt |= before == NULL && after > 0;
    const size_t at = before != NULL ? (size_t)(before - draft->lines) + 1 : 0;
    const ux_strings_t added = ux_strings_split(task->arena, text, '\n');
    ux_draft_line_t *lines = UX_NEW_ARRAY(task->arena, ux_draft_line_t, draft->count + added.count);
    for (size_t i = 0; i < draft->count; i++) {
        lines[i < at ? i : i + added.count] = draft->lines[i];
    }
    for (size_t i = 0; i < added.count; i++) {
        lines[at + i] =
            (ux_draft_line_t){ux_format(task->arena, "%*s%s", (int)indent, "", added.items[i]),
                              .place = task->place, .remark = task->remark};
    }
    task->draft = (ux_draft_t){lines, draft->count + added.count};
}

static void replace(ux_task_t *task, unsigned line, const char *text)
{
    ux_draft_line_t *found = find_line(task, line);
    if (found == NULL) {
        task->is_spoilt = true;
        return;
    }
    *found = (ux_draft_line_t){text, found->old, task->place,
                               task->remark != NULL ? task->remark : found->remark};
}

void ux_draft_remove(ux_task_t *task, unsigned line)
{
    replace(task, line, NULL);
}

void ux_draft_splice(ux_task_t *task, unsigned line, size_t start, size_t end, const char *text)
{
    const char *old = ux_draft_line(task, line);
    if (start > end || end > strlen(old)) {
        task->is_spoilt = true;
        return;
    }
    replace(task, line, ux_format(task->arena, "%.*s%s%s", (int)start, old, text, old + end));
}
