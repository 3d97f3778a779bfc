#include "tools/cli/store/outcomes.h"

#include "engine/base/index.h"
#include "engine/base/text.h"
#include "tools/cli/render/terminal.h"
#include "tools/formats/json/json.h"

#include <string.h>

typedef struct lister {
    ux_arena_t *arena;
    ux_outcome_list_t *list;
    ux_index_t digests;
} lister_t;

static ux_status_t add_outcome(const ux_stored_outcome_t *stored, void *user, ux_error_t *error)
{
    (void)error;
    lister_t *lister = user;
    ux_arena_t *arena = lister->arena;
    ux_listed_outcome_t *outcome = UX_APPEND(arena, lister->list->items, lister->list->count);
    *outcome = (ux_listed_outcome_t){*stored, .example = ""};
    outcome->stored.digest = ux_strdup(arena, stored->digest);
    outcome->stored.verdict = ux_strdup_or_null(arena, stored->verdict);
    ux_index_add(arena, &lister->digests, stored->digest, strlen(stored->digest));
    return UX_OK;
}

static ux_status_t count_scenario(const ux_stored_scenario_t *stored, void *user, ux_error_t *error)
{
    lister_t *lister = user;
    const size_t at =
        ux_index_add(lister->arena, &lister->digests, stored->digest, strlen(stored->digest));
    if (at >= lister->list->count) {
        return ux_fail(error, UX_BAD_INPUT, "the store has lost the outcome of scenario %ju",
                       (uintmax_t)stored->number);
    }
    if (lister->list->items[at].count++ == 0) {
        lister->list->items[at].example = ux_strdup(lister->arena, stored->choices);
    }
    return UX_OK;
}

ux_status_t ux_outcome_list_read(ux_arena_t *arena, ux_store_t *store, const ux_stored_run_t *entry,
                                 ux_outcome_list_t *list, ux_error_t *error)
{
    lister_t lister = {arena, list, {0}};
    *list = (ux_outcome_list_t){0};
    UX_TRY(ux_store_each_outcome(store, entry, add_outcome, &lister, error));
    return ux_store_each_scenario(store, entry, count_scenario, &lister, error);
}

void ux_print_listed_outcome(ux_arena_t *arena, FILE *stream, const ux_listed_outcome_t *outcome)
{
    const char *heading =
        ux_format(arena, "Outcome of %ju scenario%s%s%s", (uintmax_t)outcome->count,
                  outcome->count == 1 ? ": " : "s, such as ", outcome->example,
                  *outcome->example == '\0' ? "(nothing set)" : "");
    fprintf(stream, "\n%s\n",
            ux_styled(arena, stream, UX_STYLE_BOLD, ux_printable(arena, heading)));
    if (outcome->stored.verdict != NULL) {
        fprintf(stream, "  %s\n", ux_printable(arena, outcome->stored.verdict));
    }
}

void ux_json_add_outcomes(json_object *object, const ux_outcome_list_t *list)
{
    json_object *array = list->count > 0 ? ux_json_add_array(object, "outcomes") : NULL;
    for (size_t i = 0; i < list->count; i++) {
        const ux_stored_outcome_t *stored = &list->items[i].stored;
        json_object *item = ux_json_append_object(array);
        ux_json_add_string(item, "digest", stored->digest);
        ux_json_add_number(item, "count", list->items[i].count);
        ux_json_add_real(item, "score", stored->score);
        ux_json_add_string(item, "verdict", stored->verdict);
        ux_json_add_string(item, "example", list->items[i].example);
    }
}
