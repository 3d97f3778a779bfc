/* What a log leaves unknown about its job, and the values that each such thing may have. */
#ifndef UX_DIAGNOSE_GUESSES_H
#define UX_DIAGNOSE_GUESSES_H

#include "policies/diagnose/scene.h"
#include "policies/spec/fields.h"

enum {
    UX_MOST_EDITS = 5,
    UX_MOST_UNKNOWNS = 64
};

/* The place of a setting that was guessed. */
#define UX_GUESSED "a guess"

/* The value of UCX_TLS that also stands for a process that has no GPU. */
#define UX_NO_GPU_TRANSPORTS "^cuda,rocm"

typedef enum ux_guess_role {
    UX_GUESS_DETAIL,  /* it moves thresholds, and is harmless */
    UX_GUESS_SUSPECT, /* it can make a path slow */
    UX_GUESS_BACKDROP /* so can this, but it is common enough to be tried with every suspect */
} ux_guess_role_t;

typedef struct ux_guess {
    unsigned unknown; /* a job has at most one guess for each */
    ux_guess_role_t role;
    double surprise; /* the negative logarithm of its odds against the usual value */
    bool pooled;     /* what the log calls managed memory is the application's CUDA memory */
    struct {
        const ux_spec_field_t *field;
        ux_terms_t terms;
    } edits[UX_MOST_EDITS];
} ux_guess_t;

typedef struct ux_guesses {
    ux_guess_t *items; /* those of one unknown are neighbours */
    size_t count;
    unsigned release; /* that unknown; UX_MOST_UNKNOWNS if the release is known */
} ux_guesses_t;

/* All that is known before anything is guessed. */
typedef struct ux_premises {
    ux_spec_t spec; /* with a machine */
    bool stand_in;  /* the user gave none */
    bool lists_settings;
    uint64_t releases;    /* those to choose from, as a mask; the spec has the likeliest */
    ux_row_lanes_t seen;  /* the transports and devices in the log */
    ux_terms_t callers;   /* the presets to choose from */
    ux_strings_t missing; /* the devices that UCX was told to use, and does not have */
    ux_strings_t doubted; /* the settings that the user's files state, and the log does not show */
} ux_premises_t;

/* Leaves out whatever the premises state, and whatever cannot matter to the scene. */
ux_guesses_t ux_guesses_for(ux_arena_t *arena, const ux_premises_t *premises,
                            const ux_scene_t *scene);

#endif
