#include "tools/formats/settings/rewrite.h"

static ux_rewrite_line_t *find_line(const ux_task_t *task, unsigned line)
{
    for (size_t i = 0; i < task->rewrite.count && line > 0; i++) {
        if (task->rewrite.lines[i].text != NULL && --line == 0) {
            return &task->rewrite.lines[i];
        }
    }
    return NULL;
}

const char *ux_rewrite_line(const ux_task_t *task, unsigned line)
{
    const ux_rewrite_line_t *found = find_line(task, line);
    return found != NULL ? found->text : "";
}

unsigned ux_rewrite_length(const ux_task_t *task)
{
    unsigned length = 0;
    for (size_t i = 0; i < task->rewrite.count; i++) {
        length += task->rewrite.lines[i].text != NULL;
    }
    return length;
}

void ux_rewrite_add(ux_task_t *task, unsigned after, size_t indent, const char *text)
{
    const ux_rewrite_t *rewrite = &task->rewrite;
    const ux_rewrite_line_t *before = find_line(task, after);
    task->is_spoilt |= before == NULL && after > 0;
    const size_t at = before != NULL ? (size_t)(before - rewrite->lines) + 1 : 0;
    const ux_strings_t added = ux_strings_split(task->arena, text, '\n');
    ux_rewrite_line_t *lines =
        UX_NEW_ARRAY(task->arena, ux_rewrite_line_t, rewrite->count + added.count);
    for (size_t i = 0; i < rewrite->count; i++) {
        lines[i < at ? i : i + added.count] = rewrite->lines[i];
    }
    for (size_t i = 0; i < added.count; i++) {
        lines[at + i] =
            (ux_rewrite_line_t){ux_format(task->arena, "%*s%s", (int)indent, "", added.items[i]),
                                .place = task->place, .remark = task->remark};
    }
    task->rewrite = (ux_rewrite_t){lines, rewrite->count + added.count};
}

static void replace(ux_task_t *task, unsigned line, const char *text)
{
    ux_rewrite_line_t *found = find_line(task, line);
    if (found == NULL) {
        task->is_spoilt = true;
        return;
    }
    *found = (ux_rewrite_line_t){text, found->old, task->place,
                                 task->remark != NULL ? task->remark : found->remark};
}

void ux_rewrite_remove(ux_task_t *task, unsigned line)
{
    replace(task, line, NULL);
}

void ux_rewrite_splice(ux_task_t *task, unsigned line, size_t start, size_t end, const char *text)
{
    const char *old = ux_rewrite_line(task, line);
    if (start > end || end > strlen(old)) {
        task->is_spoilt = true;
        return;
    }
    replace(task, line, ux_format(task->arena, "%.*s%s%s", (int)start, old, text, old + end));
}
