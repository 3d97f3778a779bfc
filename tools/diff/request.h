/* The options that ask for a diff, the same in every command that shows one. */
#ifndef UX_DIFF_REQUEST_H
#define UX_DIFF_REQUEST_H

#include "tools/diff/diff.h"

/* --to and its companions. */
extern const ux_option_t ux_change_options[];

/* Whether the arguments have any of those. */
bool ux_asks_for_change(const ux_arguments_t *arguments);

/* The arguments of the second side. */
ux_status_t ux_change_arguments(ux_arena_t *arena, const ux_arguments_t *before,
                                ux_arguments_t *after, ux_error_t *error);

/* Reads --fail-on. The default is any change. */
ux_status_t ux_read_gate(const ux_arguments_t *arguments, ux_impact_t *gate, ux_error_t *error);

#define UX_GATE_OPTION                                                                     \
    {                                                                                      \
        "fail-on", "SEVERITY",                                                             \
            "Exit 1 only for this or worse: lost, emulation, protocol, lanes, threshold, " \
            "setting, gained, any (default) or never",                                     \
            0                                                                              \
    }

/*
 * The finished diff of two runs or files, which the operands name; or of one against its own
 * scenario; or, with none, of the arguments' scenario. The options above change the second side.
 */
ux_status_t ux_diff_from_arguments(ux_arena_t *arena, const ux_arguments_t *arguments,
                                   ux_diff_t *diff, ux_error_t *error);

#endif
