/* Holds up UCX's one background thread, which answers wireup requests that come over UD. */
#ifndef UX_LIVE_PROBE_BACKGROUND_H
#define UX_LIVE_PROBE_BACKGROUND_H

/* Returns once that thread is waiting in a handler of ours. */
void probe_hold_background(void);
void probe_release_background(void);

#endif
