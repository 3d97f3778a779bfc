/* The question of `select`: the tables of a spec, predicted or taken from a real install. */
#ifndef UX_LIB_QUESTIONS_SELECT_H
#define UX_LIB_QUESTIONS_SELECT_H

#include "engine/table/table.h"
#include "policies/spec/resolve.h"

#include <stdio.h>

/* Set the spec, which an install then completes. */
typedef struct ux_select_question {
    ux_spec_t spec;

    ux_scenario_t scenario;
    ux_tables_t tables;
    ux_oracle_kind_t oracle; /* behind live tables */
} ux_select_question_t;

ux_status_t ux_ask_select(ux_arena_t *arena, ux_select_question_t *question,
                          ux_warnings_t *warnings, ux_error_t *error);

void ux_select_print(ux_arena_t *arena, FILE *stream, const ux_select_question_t *question);
void ux_select_print_json(ux_arena_t *arena, FILE *stream, const ux_select_question_t *question,
                          const ux_warnings_t *warnings);

#endif
