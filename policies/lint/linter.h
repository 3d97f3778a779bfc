/* What the checks of this folder share. */
#ifndef UX_LINT_LINTER_H
#define UX_LINT_LINTER_H

#include "engine/resources/filter.h"
#include "policies/lint/lint.h"
#include "policies/variables/history.h"

typedef struct ux_linter {
    ux_arena_t *arena;
    const ux_scenario_t *scenario;
    const ux_process_t *process;
    const ux_settings_t *settings;
    const ux_uct_t *uct; /* NULL if the machine is outside the model */
    ux_filter_t filter;
    ux_lint_t lint;
} ux_linter_t;

/* The pointer is good until the next report. */
ux_finding_t *ux_lint_report(ux_linter_t *linter, const ux_assignment_t *assignment,
                             ux_level_t level, const char *kind, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Adds "; did you mean ...?" to a finding, unless the suggestion is NULL. */
void ux_lint_suggest(ux_linter_t *linter, ux_finding_t *finding, const char *suggestion);

/* The assignment that decides a variable, or NULL if its default is in force. */
const ux_assignment_t *ux_lint_source(const ux_linter_t *linter, const char *variable);

/* False if the release does not read the name at all. */
bool ux_lint_name(ux_linter_t *linter, const ux_assignment_t *assignment);

void ux_lint_value(ux_linter_t *linter, const ux_reading_t *reading);

/* UCX_TLS, UCX_PROTOS and the lists of devices. */
void ux_lint_lists(ux_linter_t *linter);

/* What the settings do to the prediction. */
void ux_lint_outcome(ux_linter_t *linter);

#endif
