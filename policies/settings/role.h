/* A process as a manifest or a script describes it, apart from its settings. */
#ifndef UX_SETTINGS_ROLE_H
#define UX_SETTINGS_ROLE_H

#include <stdbool.h>

/* What a file can say of a process, and the values that a clue then has. */
typedef enum ux_topic {
    /* In the order of UX_APART_*. UX_OF_HOST, or an id that is equal for those who share one. */
    UX_TOPIC_IPC,
    UX_TOPIC_PID,
    UX_TOPIC_NET,
    UX_TOPIC_GPUS,
    UX_TOPIC_CONTAINER,  /* an id, which is equal for the processes of one container */
    UX_TOPIC_GPU_COUNT,  /* a number, or UX_SOME_GPUS */
    UX_TOPIC_GPU_INDEX,  /* the machine's GPU that is the container's only one */
    UX_TOPIC_VISIBLE,    /* CUDA_VISIBLE_DEVICES, or UX_ONE_GPU */
    UX_TOPIC_NICS,       /* "all" or "none" */
    UX_TOPIC_CALLER,     /* a preset's name */
    UX_TOPIC_RANKS,      /* a number */
    UX_TOPIC_PPN,        /* a number */
    UX_TOPIC_NODES,      /* a number */
    UX_TOPIC_ALLOCATION, /* a name of --allocation */
    UX_TOPIC_STAGE,      /* "prefill" or "decode" */
    UX_TOPIC_COUNT
} ux_topic_t;

#define UX_OF_HOST "host"
#define UX_ONE_GPU "one"
#define UX_SOME_GPUS "some" /* a batch job has them, which says nothing of one container */

typedef struct ux_clue {
    const char *value; /* NULL if the file does not say */
    unsigned line;
    const char *why; /* "hostIPC is not set" */
    bool assumed;    /* the file only makes it likely */
} ux_clue_t;

/* The language in which a change of the process is written. */
typedef enum ux_dialect {
    UX_DIALECT_OTHER,
    UX_DIALECT_SHELL,
    UX_DIALECT_KUBERNETES,
    UX_DIALECT_COMPOSE,
    UX_DIALECT_YAML,
    UX_DIALECT_DOCKERFILE,
    UX_DIALECT_ENV,
    UX_DIALECT_CONF
} ux_dialect_t;

typedef struct ux_job_role {
    const char *name;  /* in the user's words: "prefill"; NULL if the file has only settings */
    const char *place; /* "the container vllm of vllm-prefill"; NULL likewise */
    const char *file;
    const char *kind; /* of the file: "a Kubernetes manifest" */
    const char *text; /* all of it */
    unsigned line;
    ux_dialect_t dialect;
    bool is_process; /* a whole container or a launch, and so all that one side has */
    bool one_each;   /* each process has a container of its own */
    ux_clue_t clues[UX_TOPIC_COUNT];
    const struct ux_term *preset; /* the caller's, once it is loaded */
    const struct ux_site *site;   /* where in the text it stands, for tools/formats */
} ux_job_role_t;

#endif
