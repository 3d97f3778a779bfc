/* What the words of a table say: the question in its title, and the traits of its rows. */
#ifndef UX_WORDS_TITLE_H
#define UX_WORDS_TITLE_H

#include "engine/base/arena.h"
#include "engine/table/table.h"

/* Whether the text starts as one of UCX's titles does. */
bool ux_title_starts(const char *text);

/* What the title does not give gets its _COUNT value. Returns whether all of it was understood. */
bool ux_title_parse(const char *title, ux_query_t *query);

/* Fills in the memory types that a title leaves out, as `select` would. */
void ux_query_complete(ux_query_t *query);

/* Whether that gives a query that can be asked. */
bool ux_query_is_known(const ux_query_t *query);

/* With CUDA memory wherever it has managed memory, which is what UCX calls that of a pool. */
ux_query_t ux_query_unmanaged(ux_query_t query);

/* The number in "cuda/GPU3", or 0. Takes NULL. */
unsigned ux_title_gpu(const char *title);

/* UCX made the table for a part of another operation, and no caller can ask for it. */
bool ux_title_is_internal(const char *title);

/* Equal for tables that answer the same question, on any release and whichever GPU they name. */
const char *ux_question_key(ux_arena_t *arena, const ux_table_t *table);

/* Zero-copy, emulated and staged, as far as a row's text shows them. */
unsigned ux_row_text_traits(const ux_table_t *table, const ux_range_t *row);

#endif
