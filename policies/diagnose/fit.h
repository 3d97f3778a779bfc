/* How well a job's predicted tables fit a scene. */
#ifndef UX_DIAGNOSE_FIT_H
#define UX_DIAGNOSE_FIT_H

#include "policies/diagnose/scene.h"
#include "policies/predict.h"

/* Worst first. */
typedef enum ux_match {
    UX_MATCH_NONE,
    UX_MATCH_LOOSE,   /* the same transfers are slow, but not all in the same way */
    UX_MATCH_PARTIAL, /* the slow paths or the errors are the same, and some other rows are not */
    UX_MATCH_ALIKE,   /* every table has the same protocols and transports at its largest sizes */
    UX_MATCH_EXACT,   /* every row is the same, to the byte, apart from the names of devices */
    UX_MATCH_STATED   /* nothing was fitted: the job is the one that the user's files describe */
} ux_match_t;

/* Ends with NULL. */
extern const char *const ux_match_names[];

typedef struct ux_closeness {
    double misfit; /* on the scale of a guess's surprise */
    ux_match_t match;
    unsigned reproduced; /* a bit for each symptom */
} ux_closeness_t;

/* `failure` is UCX's predicted refusal, or NULL. Without one there is a table for each exhibit. */
ux_closeness_t ux_fit_scene(ux_arena_t *arena, const ux_scene_t *scene,
                            const ux_prediction_t *prediction, const char *failure);

#define UX_NO_FIT ((ux_closeness_t){.misfit = 1e6})

#endif
