/* The lane summaries of a log, which are all that it shows of a process that printed no table. */
#ifndef UX_CHECKS_SUMMARIES_H
#define UX_CHECKS_SUMMARIES_H

#include "policies/checks/policy.h"
#include "policies/log/log.h"

/* Why such a process may break the rule, or NULL. `peers` is a mask, with 0 for all. */
const char *ux_doubt_of_summaries(ux_arena_t *arena, const ux_log_t *log,
                                  const ux_policy_rule_t *rule, unsigned peers);

#endif
