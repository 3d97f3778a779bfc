/* What variables, command lines and containers say of a process besides its settings. */
#ifndef UX_FORMATS_SETTINGS_CLUES_H
#define UX_FORMATS_SETTINGS_CLUES_H

#include "tools/formats/settings/sides.h"

/* A NULL value takes the clue back. */
ux_clue_t *ux_clue(ux_source_t *source, ux_topic_t topic, const char *value, unsigned line,
                   const char *format, ...) __attribute__((format(printf, 5, 6)));

/* An id that nothing else in any file has. */
const char *ux_new_id(ux_source_t *source);

/* From 1 to a million; otherwise 0. */
unsigned ux_count_in(const char *text);

/* Whether a variable of this name can be a clue, and whether the text may name one. */
bool ux_is_clue_variable(const char *name);
bool ux_names_clue_variable(const char *text);

/* A NULL value unsets it. */
void ux_clues_of_variable(ux_source_t *source, const char *name, const char *value, unsigned line);

/* The caller and the stage, which may stand in any word. `before` is the word before it. */
void ux_clues_of_word(ux_source_t *source, const char *before, const ux_word_t *word);

/* Says that an option or a variable of Dask's chooses UCX's transports. */
void ux_note_dask_transports(ux_source_t *source, const char *choice, unsigned line);

/* Whether the process has a number of GPUs of its own, and not just its batch job. */
bool ux_counts_gpus(const ux_job_role_t *role);

/* The stage, from the name of a container, a key or a file. */
void ux_clues_of_name(ux_source_t *source, const char *name, unsigned line);

/* What the launchers and container engines in one command do. */
typedef struct ux_launch {
    const char *program; /* the last of them; NULL if there is none */
    const char *name;    /* of its container; may be NULL */
    size_t fresh_from;   /* the word from which the script's variables are gone; 0 if never */
    const char *fresh_by;
    bool detaches;
    const char *starts; /* the word after the options of srun or mpirun; may be NULL */
} ux_launch_t;

bool ux_is_launcher(const char *word);
bool ux_names_launcher(const char *text);
ux_launch_t ux_clues_of_launch(ux_source_t *source, const ux_word_t *words, size_t count);

/* The ranks from the nodes and the ranks of each, or the other way round. */
void ux_complete_ranks(ux_source_t *source);

/* engines.c */

typedef struct ux_option_walk {
    ux_source_t *source;
    const ux_word_t *words;
    size_t count, at;
    const char *switches; /* the options that take no value, each between spaces */
    const char *name, *value;
    unsigned line;
    bool incomplete; /* some could not be resolved */
} ux_option_walk_t;

/* False at the first word that is no option. */
bool ux_next_option(ux_option_walk_t *walk);

/* Each starts at the word after "run" or "exec". */
void ux_clues_of_docker(ux_option_walk_t *walk, ux_launch_t *launch);
void ux_clues_of_apptainer(ux_option_walk_t *walk, ux_launch_t *launch);

/* A container with every namespace of its own and no adapter, until its options say otherwise. */
void ux_clues_of_new_container(ux_source_t *source, const char *id, unsigned line,
                               const char *const *unset_words);

/* "host", "container:NAME" or "service:NAME", as Docker and Compose name a namespace. */
void ux_clues_of_namespace(ux_source_t *source, ux_topic_t topic, const char *option,
                           const char *value, unsigned line);

/* "all", a count, or "device=" and a list. */
void ux_clues_of_gpus(ux_source_t *source, const char *option, const char *value, unsigned line);

void ux_clues_of_privilege(ux_source_t *source, unsigned line);

/* A device or a volume, which may be the adapters'. */
void ux_clues_of_path(ux_source_t *source, const char *path, unsigned line);

/* pods.c. `is_partial` says that a template or a chart may add to what is written. */
void ux_clues_of_pod(ux_source_t *source, const ux_yaml_t *metadata, const char *pod_id,
                     bool is_partial);
void ux_clues_of_service(ux_source_t *source, const ux_yaml_t *service, bool is_partial);

#endif
