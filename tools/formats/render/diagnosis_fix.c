/* From a finding's remedies to edits of the user's own files. */
#include "tools/formats/render/diagnosis.h"
#include "tools/formats/settings/edit.h"

#include <string.h>

typedef struct wishes {
    ux_wish_t *items;
    size_t count;
} wishes_t;

/* No file of a job chooses its release or its calls, so those remedies have no wish. */
static void add_wishes(ux_arena_t *arena, const ux_remedy_t *remedy, wishes_t *wishes)
{
    static const unsigned sides[] = {[UX_WHOM_BOTH] = UX_SIDE_BOTH,
                                     [UX_WHOM_LOCAL] = UX_SIDE_LOCAL,
                                     [UX_WHOM_PEER] = UX_SIDE_PEER};
    static const char *const options[] = {"visible-gpus", "visible-nics", "allocation", NULL};
    static const ux_wish_kind_t kinds[] = {UX_WISH_SEE_ALL_GPUS, UX_WISH_RDMA, UX_WISH_ALLOCATION};
    const int option = ux_name_index(options, remedy->name);
    ux_wish_t wish = {remedy->kind == UX_REMEDY_SET ? UX_WISH_SET : UX_WISH_UNSET,
                      sides[remedy->whom], remedy->name, remedy->value};
    if (ux_remedy_is_setting(remedy) || option >= 0) {
        wish.kind = option >= 0 ? kinds[option] : wish.kind;
        *UX_APPEND(arena, wishes->items, wishes->count) = wish;
    }
    UX_FOR_EACH_BIT (bit, strcmp(remedy->name, "apart") == 0 ? remedy->steps : 0) {
        *UX_APPEND(arena, wishes->items, wishes->count) =
            (ux_wish_t){UX_WISH_SHARE, UX_SIDE_BOTH, .name = ux_apart_names[bit]};
    }
}

/* Each line follows a newline. */
static const char *edit_lines(ux_arena_t *arena, const ux_spec_t *spec,
                              const ux_remedies_t *remedies)
{
    wishes_t wishes = {0};
    for (size_t i = 0; i < remedies->count; i++) {
        /* With no file to change, the advice has said all there is about a deployment. */
        if (ux_remedy_is_setting(&remedies->items[i]) || ux_spec_side(arena, spec, true) != NULL) {
            add_wishes(arena, &remedies->items[i], &wishes);
        }
    }
    const ux_edits_t edits = ux_edits_for(arena, spec, wishes.items, wishes.count);
    const char *text = ux_edits_text(arena, &edits, "");
    size_t length = strlen(text);
    length -= length > 0 && text[length - 1] == '\n';
    return length > 0 ? ux_format(arena, "\n%.*s", (int)length, text) : "";
}

const char *ux_fix_in_files(ux_arena_t *arena, const ux_spec_t *spec,
                            const ux_diagnosis_finding_t *finding)
{
    const char *workaround = edit_lines(arena, spec, &finding->workaround);
    return ux_format(
        arena, "%s%s%s%s", finding->advice, edit_lines(arena, spec, &finding->remedies),
        *workaround != '\0' ? "\nSettings alone can also get round it:" : "", workaround);
}
