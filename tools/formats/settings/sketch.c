#include "tools/formats/settings/sketch.h"

static ux_sketch_line_t *find_line(const ux_task_t *task, unsigned line)
{
    for (size_t i = 0; i < task->sketch.count && line > 0; i++) {
        if (task->sketch.lines[i].text != NULL && --line == 0) {
            return &task->sketch.lines[i];
        }
    }
    return NULL;
}

const char *ux_sketch_line(const ux_task_t *task, unsigned line)
{
    const ux_sketch_line_t *found = find_line(task, line);
    return found != NULL ? found->text : "";
}

unsigned ux_sketch_length(const ux_task_t *task)
{
    unsigned length = 0;
    for (size_t i = 0; i < task->sketch.count; i++) {
        length += task->sketch.lines[i].text != NULL;
    }
    return length;
}

void ux_sketch_add(ux_task_t *task, unsigned after, size_t indent, const char *text)
{
    const ux_sketch_t *sketch = &task->sketch;
    const ux_sketch_line_t *before = find_line(task, after);
    task->is_spoilt |= before == NULL && after > 0;
    const size_t at = before != NULL ? (size_t)(before - sketch->lines) + 1 : 0;
    const ux_strings_t added = ux_strings_split(task->arena, text, '\n');
    ux_sketch_line_t *lines =
        UX_NEW_ARRAY(task->arena, ux_sketch_line_t, sketch->count + added.count);
    for (size_t i = 0; i < sketch->count; i++) {
        lines[i < at ? i : i + added.count] = sketch->lines[i];
    }
    for (size_t i = 0; i < added.count; i++) {
        lines[at + i] =
            (ux_sketch_line_t){ux_format(task->arena, "%*s%s", (int)indent, "", added.items[i]),
                               .place = task->place, .remark = task->remark};
    }
    task->sketch = (ux_sketch_t){lines, sketch->count + added.count};
}

static void replace(ux_task_t *task, unsigned line, const char *text)
{
    ux_sketch_line_t *found = find_line(task, line);
    if (found == NULL) {
        task->is_spoilt = true;
        return;
    }
    *found = (ux_sketch_line_t){text, found->old, task->place,
                                task->remark != NULL ? task->remark : found->remark};
}

void ux_sketch_remove(ux_task_t *task, unsigned line)
{
    replace(task, line, NULL);
}

void ux_sketch_splice(ux_task_t *task, unsigned line, size_t start, size_t end, const char *text)
{
    const char *old = ux_sketch_line(task, line);
    if (start > end || end > strlen(old)) {
        task->is_spoilt = true;
        return;
    }
    replace(task, line, ux_format(task->arena, "%.*s%s%s", (int)start, old, text, old + end));
}
