/* A log's triage and tables, for people and for programs. */
#ifndef UX_FORMATS_RENDER_LOG_H
#define UX_FORMATS_RENDER_LOG_H

#include "policies/log/triage.h"
#include "tools/formats/log/log.h"

void ux_print_log(FILE *stream, const ux_log_t *log, const ux_triage_t *triage);
void ux_print_log_json(FILE *stream, const ux_log_t *log, const ux_triage_t *triage);

#endif
