/* Edits in words. */
#include "tools/formats/settings/edit.h"

#include <string.h>

/* "pod.yaml: add after line 12, under the container decode:" */
static const char *edit_heading(ux_arena_t *arena, const ux_edit_t *edit)
{
    const char *place = *edit->place != '\0' ? ux_format(arena, ", %s", edit->place) : "";
    switch (edit->kind) {
    case UX_EDIT_ADD:
        return edit->line == 0
                   ? ux_format(arena, "%s: add at the top%s:", edit->file, place)
                   : ux_format(arena, "%s: add after line %u%s:", edit->file, edit->line, place);
    case UX_EDIT_CHANGE:
        return ux_format(arena, "%s: replace line %u%s%s with:", edit->file, edit->line, place,
                         *place != '\0' ? "," : "");
    case UX_EDIT_REMOVE:
        return ux_format(arena, "%s: remove line %u%s:", edit->file, edit->line, place);
    default:
        return ux_format(arena, "Where the job starts%s:", place);
    }
}

const char *ux_edits_text(ux_arena_t *arena, const ux_edits_t *edits, const char *indent)
{
    ux_strings_t lines = {0};
    const char *heading = "";
    for (size_t at = 0; at < edits->count; at++) {
        const ux_edit_t *edit = &edits->items[at];
        const char *own = edit_heading(arena, edit);
        if (edit->kind != UX_EDIT_BY_HAND || strcmp(own, heading) != 0) {
            ux_strings_addf(arena, &lines, "%s%s\n", indent, own);
        }
        heading = own;
        const ux_strings_t text =
            ux_strings_split(arena, edit->text ? edit->text : edit->old, '\n');
        for (size_t i = 0; i < text.count; i++) {
            ux_strings_addf(arena, &lines, "%s    %s\n", indent, text.items[i]);
        }
        if (edit->remark != NULL) {
            ux_strings_addf(arena, &lines, "%s  %s\n", indent, edit->remark);
        }
    }
    return ux_strings_join(arena, &lines, "");
}
