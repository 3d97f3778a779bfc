/*
 * Writes this process's trace when a context opens, when one closes, and at exit. Until the last
 * has closed or the process exits, the file says that it is incomplete. A failure is silent.
 */
#ifndef UX_TRACE_SAVE_H
#define UX_TRACE_SAVE_H

void ux_trace_context_opened(void);
void ux_trace_context_closed(void);

#endif
