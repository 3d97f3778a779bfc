/* What a reader of a diff should know of each side. */
#include "policies/warnings/caveats.h"
#include "policies/diff/diff.h"
#include "policies/machine/facts.h"

static void add_doubts(ux_arena_t *arena, const ux_machine_t *machine, const char *option,
                       ux_strings_t *caveats)
{
    const ux_strings_t own = ux_machine_caveats(arena, machine);
    ux_strings_add_all(arena, caveats, own);
    if (machine->assumed_count > 0) {
        ux_strings_addf(arena, caveats, "these facts are assumed: %s",
                        ux_assumptions_text(arena, option, machine));
    }
}

static ux_strings_t caveats_of(ux_arena_t *arena, const ux_result_t *result)
{
    ux_strings_t caveats = {0};
    if (result->prediction != NULL && result->failure == NULL) {
        caveats = ux_caveats(arena, result->scenario, result->prediction);
    }
    if (result->scenario != NULL) {
        const ux_machine_t *local = result->scenario->local.machine;
        add_doubts(arena, local, "set", &caveats);
        if (result->scenario->remote.machine != local) {
            add_doubts(arena, result->scenario->remote.machine, "remote-set", &caveats);
        }
    }
    return caveats;
}

static void note_caveats(ux_diff_t *diff, const char *side, const ux_strings_t *own,
                         const ux_strings_t *others)
{
    for (size_t i = 0; i < own->count; i++) {
        const char *where = ux_strings_have(others, own->items[i]) ? "On both sides" : side;
        ux_diff_note(diff, ux_format(diff->arena, "%s, %s", where, own->items[i]));
    }
}

void ux_diff_add_caveats(ux_diff_t *diff)
{
    for (size_t i = 0; i < diff->compared_count; i++) {
        const ux_strings_t before = caveats_of(diff->arena, diff->compared[i].before);
        const ux_strings_t after = caveats_of(diff->arena, diff->compared[i].after);
        note_caveats(diff, "Before", &before, &after);
        note_caveats(diff, "After", &after, &before);
    }
}
