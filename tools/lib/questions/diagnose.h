/* The question of `diagnose`: what is wrong with a job, why, and what to change in its files. */
#ifndef UX_LIB_QUESTIONS_DIAGNOSE_H
#define UX_LIB_QUESTIONS_DIAGNOSE_H

#include "tools/formats/dossier/dossier.h"

/* Set the members before the gap, and the dossier's spec, which may have no machine. */
typedef struct ux_diagnose_question {
    ux_strings_t paths;
    ux_read_progress_t progress;
    ux_dossier_t dossier;

    ux_filing_t filing;
    ux_diagnosis_t diagnosis;
} ux_diagnose_question_t;

ux_status_t ux_ask_diagnose(ux_arena_t *arena, ux_diagnose_question_t *question,
                            ux_warnings_t *warnings, ux_error_t *error);

#endif
