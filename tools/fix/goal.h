/* What `fix` is to achieve, as a policy. */
#ifndef UX_TOOLS_FIX_GOAL_H
#define UX_TOOLS_FIX_GOAL_H

#include "policies/checks/policy.h"
#include "tools/arguments/arguments.h"

/*
 * The policies of --policy, or one rule made of --want and --avoid. For that rule the arguments
 * gain the peer, memory, sizes and operation that they leave open.
 */
ux_status_t ux_fix_goal(ux_arena_t *arena, ux_arguments_t *arguments, ux_policy_t *policy,
                        ux_error_t *error);

#endif
