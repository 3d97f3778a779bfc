/* From whatever the user has to findings, each with its cause. docs/diagnose.md has the method. */
#ifndef UX_DIAGNOSE_DIAGNOSIS_H
#define UX_DIAGNOSE_DIAGNOSIS_H

#include "policies/diagnose/culprits.h"
#include "policies/diagnose/fit.h"

/* What the files and the options say, with every input loaded. */
typedef struct ux_dossier {
    ux_spec_t spec;                /* it may have no machine */
    const ux_log_t *log;           /* may be NULL */
    const ux_workload_t *workload; /* may be NULL */
    ux_terms_t callers;            /* the built-in presets */
    ux_strings_t damage;           /* to the log, in words */
    ux_strings_t unused;           /* the files that could not be used, each with the reason */
} ux_dossier_t;

typedef struct ux_evidence {
    const char *file; /* NULL for a prediction */
    uint64_t line;
    const char *text;
} ux_evidence_t;

typedef struct ux_suspect {
    ux_culprit_t culprit;
    ux_match_t match; /* of the job in which it is the cause */
    double surprise;
} ux_suspect_t;

typedef struct ux_diagnosis_finding {
    ux_severity_t severity;
    const char *summary;
    const char *cause;
    const char *reason;     /* as `explain` gives it for the likeliest job; may be NULL */
    ux_suspect_t *suspects; /* the likeliest first */
    size_t suspect_count;
    size_t leading; /* how many of those make up the likeliest cause together */
    ux_match_t match;
    const char *test; /* the command that tells the suspects apart; may be NULL */
    ux_evidence_t *evidence;
    size_t evidence_count;
    const char *advice;       /* the fix, in sentences */
    ux_remedies_t remedies;   /* the same, as changes to the job */
    ux_remedies_t workaround; /* other settings that will do, if the fix is not one of settings */
    const char *fix;          /* all of that for the user's own files; whoever read them sets it */
} ux_diagnosis_finding_t;

typedef struct ux_diagnosis {
    const char *verdict;
    ux_status_t status; /* UX_FINDING above a note; UX_UNAVAILABLE if nothing could be judged */
    ux_diagnosis_finding_t *findings; /* the gravest and likeliest first */
    size_t finding_count;
    const char *doubt;     /* why no finding is not an all-clear; may be NULL */
    bool sets_files_aside; /* since the log cannot be that of their job */
    ux_strings_t assumed;  /* sentences */
    size_t tables;         /* that were judged */
    unsigned peers;        /* that were judged, as a mask */
    size_t jobs_tried;
} ux_diagnosis_t;

/* Fails only if the options describe a job that cannot exist. */
ux_status_t ux_diagnose(ux_arena_t *arena, const ux_dossier_t *dossier, ux_diagnosis_t *diagnosis,
                        ux_warnings_t *warnings, ux_error_t *error);

#endif
