#include "policies/checks/names.h"

#include "engine/base/each.h"
#include "engine/base/strings.h"
#include "engine/base/text.h"
#include "policies/protocols/protocols.h"
#include "policies/releases/releases.h"
#include "policies/releases/wireup.h"

#include <fnmatch.h>
#include <string.h>

const char *const ux_known_transports[] = {
    "self",     "tcp",       "sysv",      "posix",     "cma",       "knem",     "xpmem",
    "rc_verbs", "rc_mlx5",   "dc_mlx5",   "ud_verbs",  "ud_mlx5",   "srd",      "gga_mlx5",
    "rc_gda",   "cuda_copy", "cuda_ipc",  "gdr_copy",  "rocm_copy", "rocm_ipc", "ze_copy",
    "ze_ipc",   "gaudi_gdr", "ugni_rdma", "ugni_smsg", "ugni_udt",  NULL};

const char *const *ux_known_protocols(ux_arena_t *arena)
{
    return ux_protocol_names(arena, ux_release_last());
}

bool ux_glob_matches_any(const char *glob, const char *const *names)
{
    while (*names != NULL && fnmatch(glob, *names, 0) != 0) {
        names++;
    }
    return *names != NULL;
}

const char *ux_protocol_family(ux_arena_t *arena, const char *word)
{
    const char *part = ux_format(arena, "/%s/", word);
    for (const char *const *name = ux_known_protocols(arena); *name != NULL; name++) {
        if (strcmp(*name, word) == 0) {
            return NULL;
        }
    }
    for (const char *const *name = ux_known_protocols(arena); *name != NULL; name++) {
        if (strstr(ux_format(arena, "/%s/", *name), part) != NULL) {
            return ux_format(arena, "*%s*", word);
        }
    }
    return NULL;
}

/* All that any release puts into descriptions, with a space on either side of each word. */
static const char *printed_words(ux_arena_t *arena)
{
    ux_strings_t texts = {0};
    ux_strings_add(arena, &texts, " frag flushed fenced copy from to cuda_copy gdr_copy rocm_copy");
    ux_strings_add(arena, &texts,
                   ux_names_text(arena, ux_mem_type_names, UX_BIT(UX_MEM_COUNT) - 1, " "));
    for (size_t i = 0; i < UX_RELEASE_COUNT; i++) {
        const ux_rulebook_t *book = ux_rulebook_gather(arena, ux_releases[i].protocols);
        UX_FOR_EACH (rule, book->rules, book->rule_count) {
            ux_strings_add_once(arena, &texts, rule->description != NULL ? rule->description : "");
        }
    }
    char *words = ux_format(arena, "%s ", ux_strings_join(arena, &texts, " "));
    for (char *mark = words; (mark = strpbrk(mark, ",{}")) != NULL;) {
        *mark = ' ';
    }
    return words;
}

const char *ux_unprinted_word(ux_arena_t *arena, const char *text)
{
    const char *printed = printed_words(arena);
    const ux_strings_t words = ux_strings_split(arena, text, ' ');
    for (size_t i = 0; i < words.count; i++) {
        /* The text may begin and end within a word. */
        const bool first = i == 0, last = i + 1 == words.count;
        const char *word = ux_strndup(arena, words.items[i], strcspn(words.items[i], ","));
        if ((*words.items[i] == '\0' && !first && !last) ||
            strcasestr(printed, ux_format(arena, "%s%s%s", first ? "" : " ", word,
                                          last ? "" : " ")) == NULL) {
            return *word != '\0' ? word : "  ";
        }
    }
    return NULL;
}

void ux_globs_add(ux_arena_t *arena, ux_list_t *list, const char *glob)
{
    const char **items = (const char **)list->items;
    *UX_APPEND(arena, items, list->count) = glob;
    list->items = items;
    list->mode = UX_LIST_ALLOW;
}

bool ux_globs_add_alias(ux_arena_t *arena, ux_list_t *list, const char *alias)
{
    const size_t before = list->count;
    for (const char *const *name = ux_known_transports; *name != NULL; name++) {
        if (ux_alias_holds(alias, *name)) {
            ux_globs_add(arena, list, *name);
        }
    }
    return list->count > before;
}
