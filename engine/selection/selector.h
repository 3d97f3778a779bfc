/*
 * Answers questions about one endpoint. Like UCX it remembers tables and remote keys, and knows a
 * key by everything but its distances, so the first of two such keys decides for both.
 */
#ifndef UX_SELECTION_SELECTOR_H
#define UX_SELECTION_SELECTOR_H

#include "engine/candidates/candidate.h"

struct ux_probe;
typedef struct ux_selector ux_selector_t;

ux_selector_t *ux_selector_create(ux_arena_t *arena, const ux_endpoint_t *endpoint,
                                  const ux_rulebook_t *book);

/* `key` is NULL for an operation that carries none. */
const ux_selection_t *ux_select(ux_selector_t *selector, const ux_rkey_t *key,
                                const ux_select_param_t *select_param);

/* As if ux_select had been called, but the table is made only once a later one could tell. */
void ux_selector_presume(ux_selector_t *selector, const ux_rkey_t *key,
                         const ux_select_param_t *select_param);

/* The bandwidth that the rule of a recalled probe reckons a lane at; 0 if it cannot use it. */
double ux_recall_bandwidth(ux_arena_t *arena, const struct ux_probe *recalled, unsigned lane);

/* Over all its tables so far; see ux_nesting_t. */
unsigned ux_selector_turn_period(const ux_selector_t *selector);

#endif
