/* Why something is not used: the kind of cause, and a clause for people. */
#ifndef UX_BASE_REASON_H
#define UX_BASE_REASON_H

typedef enum ux_cause {
    UX_CAUSE_RELEASE,    /* this release does not have it */
    UX_CAUSE_MACHINE,    /* the hardware, or the way to this peer, does not offer it */
    UX_CAUSE_SETTING,    /* a UCX_* variable rules it out */
    UX_CAUSE_CAPABILITY, /* a transport or the protocol lacks something */
    UX_CAUSE_CALLER,     /* the application's error mode, datatype, flags or allocation */
    UX_CAUSE_OVERLAY,    /* a user's rule overlay */
    UX_CAUSE_COST,       /* it would work, but something else is faster */
    UX_CAUSE_COUNT
} ux_cause_t;

/* One word each ("setting"), and a phrase each ("filtered by a setting"). Both end with NULL. */
extern const char *const ux_cause_names[];
extern const char *const ux_cause_phrases[];

typedef struct ux_reason {
    ux_cause_t cause;
    const char *text; /* NULL if nothing is in the way */
} ux_reason_t;

#endif
