/* The question of `config`: the effective settings, and what is wrong with them. */
#ifndef UX_LIB_QUESTIONS_CONFIG_H
#define UX_LIB_QUESTIONS_CONFIG_H

#include "policies/spec/resolve.h"
#include "tools/formats/render/settings.h"

/* Set the first three members. */
typedef struct ux_config_question {
    ux_spec_t spec;
    bool all;    /* the text lists the defaults too */
    bool strict; /* a warning is a finding too */

    ux_scenario_t scenario;
    const char *version;  /* as it was given, if that release is not modelled; else NULL */
    ux_listing_t listing; /* with the peer's findings too */
    ux_listing_t remote;  /* empty unless files of settings give the peer its own */
    ux_status_t verdict;
} ux_config_question_t;

ux_status_t ux_ask_config(ux_arena_t *arena, ux_config_question_t *question,
                          ux_warnings_t *warnings, ux_error_t *error);

void ux_config_print(ux_arena_t *arena, FILE *stream, const ux_config_question_t *question);
json_object *ux_config_to_json(ux_arena_t *arena, const ux_config_question_t *question);

#endif
