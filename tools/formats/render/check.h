/* A policy's results for people, for programs and for CI. */
#ifndef UX_FORMATS_RENDER_CHECK_H
#define UX_FORMATS_RENDER_CHECK_H

#include "policies/checks/words.h"

#include <json-c/json.h>
#include <stdio.h>

/* Without `all`, a rule shows its first few violations, and none that does not count. */
void ux_check_print(ux_arena_t *arena, FILE *stream, const ux_check_results_t *results, bool all,
                    bool strict);
void ux_check_print_junit(ux_arena_t *arena, FILE *stream, const ux_check_results_t *results,
                          bool strict);
json_object *ux_check_to_json(ux_arena_t *arena, const ux_check_results_t *results, bool strict);

/* Adds a warning for each rule that matched no table, where the format does not show that. */
void ux_warn_of_unchecked(ux_arena_t *arena, const ux_check_results_t *results,
                          ux_warnings_t *warnings);

/* Adds what the check went through, as "basis", "scope" and "assumed". */
void ux_json_add_check_scope(ux_arena_t *arena, json_object *object,
                             const ux_check_results_t *results);

json_object *ux_breach_to_json(ux_arena_t *arena, const ux_check_results_t *results,
                               const ux_breach_t *breach);

/* Under the key "gpu_pairs". */
void ux_json_add_gpu_pairs(json_object *object, ux_gpu_pairs_t pairs);

#endif
