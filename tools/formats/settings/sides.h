/* The processes that a file describes, and the one or two of them that are the job's sides. */
#ifndef UX_FORMATS_SETTINGS_SIDES_H
#define UX_FORMATS_SETTINGS_SIDES_H

#include "tools/formats/settings/words.h"
#include "tools/formats/yaml/tree.h"

/* Where a role stands in its file. Any member may be empty. */
typedef struct ux_site {
    ux_word_t start;   /* the first word of its launch */
    ux_word_t program; /* the first that is no assignment */
    ux_word_t engine;  /* the "run" of `docker run`, or the like of Apptainer */
    ux_word_t mpirun;
    bool is_apptainer, is_hydra;
    const ux_yaml_t *holder;    /* the map that has its variables and resources */
    const ux_yaml_t *container; /* the same, unless an operator's resource wraps the container */
    const ux_yaml_t *pod, *documents;
    const ux_yaml_t *mpi_launcher; /* the container that starts the ranks of an MPIJob */
} ux_site_t;

typedef struct ux_found {
    ux_gathered_t settings;
    ux_job_role_t role;
    const ux_source_state_t *before; /* its launch; NULL if it is a container's own process */
    bool is_launcher;                /* as opposed to any command with settings of its own */
    bool in_background, in_function;
    bool has_own_settings;
} ux_found_t;

/* A copy of the role's site, to add to. */
ux_site_t *ux_source_site(ux_source_t *source);

/* Records the process as it stands now. NULL past a limit, with a note. */
ux_found_t *ux_sides_add(ux_source_t *source);

/*
 * Of the launches from `first` on, keeps those that run side by side, or else the last. With
 * `unordered`, they also get the settings that the text makes after them.
 */
void ux_sides_settle(ux_source_t *source, size_t first, bool unordered);

/* Leaves `gathered` with the file's own settings, its role and its peer. */
void ux_sides_choose(ux_source_t *source);

#endif
