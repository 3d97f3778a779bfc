#include "policies/log/failures.h"

#include "policies/words/tables.h"

#include <string.h>

/* The position among `names` of the word that follows `lead`; `otherwise` if it is none. */
static int name_after(ux_arena_t *arena, const char *text, const char *lead,
                      const char *const *names, int otherwise)
{
    const char *word = strstr(text, lead);
    if (word == NULL) {
        return otherwise;
    }
    word += strlen(lead);
    const int found = ux_name_index(names, ux_strndup(arena, word, strcspn(word, " (/,")));
    return found >= 0 ? found : otherwise;
}

/* As in "... inter-node cfg#2 | get(multi) into cuda/GPU0 from host". */
static ux_table_t read_failure(ux_arena_t *arena, const char *text)
{
    ux_table_t table = {.peer = UX_PEER_COUNT, .config_index = -1, .title = text};
    for (ux_peer_t peer = 0; peer < UX_PEER_COUNT; peer++) {
        if (strstr(text, ux_format(arena, " %s cfg#", ux_locality_names[peer])) != NULL) {
            table.peer = peer;
        }
    }
    ux_query_t *query = &table.query;
    query->op = name_after(arena, text, strchr(text, '|') != NULL ? "| " : "found for ",
                           ux_op_names, UX_OP_COUNT);
    const bool reads = strstr(text, " into ") != NULL;
    query->mem =
        name_after(arena, text, reads ? " into " : " from ", ux_mem_type_names, UX_MEM_UNKNOWN);
    query->remote_mem =
        name_after(arena, text, reads ? " from " : " to ", ux_mem_type_names, UX_MEM_UNKNOWN);
    return table;
}

ux_tables_t ux_log_failures(ux_arena_t *arena, const ux_log_t *log)
{
    ux_tables_t failures = {.ucx = log->tables.ucx, .basis = log->tables.basis};
    ux_table_t *tables = NULL;
    for (size_t i = 0; i < log->note_count; i++) {
        if (log->notes[i].kind == UX_NOTE_NO_PROTOCOL) {
            *UX_APPEND(arena, tables, failures.table_count) =
                read_failure(arena, log->notes[i].text);
        }
    }
    failures.tables = tables;
    return failures;
}
