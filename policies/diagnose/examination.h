/* One diagnosis while it is being made. For this folder's files. */
#ifndef UX_DIAGNOSE_EXAMINATION_H
#define UX_DIAGNOSE_EXAMINATION_H

#include "policies/diagnose/complaints.h"
#include "policies/diagnose/diagnosis.h"
#include "policies/diagnose/guesses.h"

/* The traffic for which a log has tables, so that it need not be predicted. */
typedef struct ux_logged_traffic {
    bool host[UX_PEER_COUNT + 1], gpu[UX_PEER_COUNT + 1];
} ux_logged_traffic_t;

typedef struct ux_examination {
    ux_arena_t *arena;
    const ux_dossier_t *dossier;
    ux_diagnosis_t *diagnosis;
    ux_warnings_t *warnings;
    ux_error_t *error;
    ux_logged_traffic_t *logged;
} ux_examination_t;

/* from_log.c: the findings that the log's tables and errors give. */
ux_status_t ux_examine_log(const ux_examination_t *examination);

/* forecast.c: those of the job as its files describe it. */
ux_status_t ux_examine_forecast(const ux_examination_t *examination);

/* complaints.c: those of UCX's other errors and warnings. */
void ux_examine_complaints(const ux_examination_t *examination);

/* stated.c: where the log belies the user's files. Gives the stated settings that it is silent on.
 */
ux_strings_t ux_examine_stated(const ux_examination_t *examination);

/* premises.c: the spec with what the log says outright of one process, or of UX_ANY_PROCESS. */
ux_premises_t ux_premises_of(const ux_examination_t *examination, const ux_spec_t *spec,
                             size_t process);

/* stated.c: the settings of one side's files that are in force there. */
ux_gathered_t ux_stated_settings(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer);

/* stated.c: a finding for a setting that the tables can have come about only without. */
void ux_report_absent_setting(const ux_examination_t *examination, const char *name,
                              const ux_evidence_t *evidence);

/* stated.c: what `config` finds, at no more than this severity. */
void ux_examine_settings(const ux_examination_t *examination, const ux_spec_t *spec,
                         ux_severity_t most);

/* gaps.c: a note of each part of the input that could not be judged. */
void ux_examine_gaps(const ux_examination_t *examination);

/* The rest is in finding.c. */

/* Gives the spec a stand-in if it has no machine, and returns whether it did. */
bool ux_provide_machine(const ux_examination_t *examination, ux_spec_t *spec,
                        const ux_row_lanes_t *seen, ux_mem_type_t memory, unsigned gpu);

/* A policy that a table breaks with this slow path, and with any that is no better. */
ux_policy_t *ux_policy_against(ux_arena_t *arena, ux_concern_kind_t concern);

/* Of two with one key, the likelier is kept. */
void ux_add_suspect(ux_arena_t *arena, ux_diagnosis_finding_t *finding, ux_suspect_t suspect);

/* Equal lines are kept once. */
void ux_add_evidence(ux_arena_t *arena, ux_diagnosis_finding_t *finding, ux_evidence_t evidence);

/* "GPU reads within a node are emulated in software, over tcp/eth0" */
const char *ux_symptom_text(ux_arena_t *arena, const ux_exhibit_t *symptom);

/* The table and its slow row, on one line. */
const char *ux_exhibit_text(ux_arena_t *arena, const ux_exhibit_t *exhibit);

/* Sets the cause, the test and the fix from the suspects. `likeliest` is the first one's job. */
void ux_conclude_finding(ux_arena_t *arena, ux_diagnosis_finding_t *finding,
                         const ux_job_table_t *likeliest, ux_concern_kind_t concern);

/* Gives its evidence to an earlier finding with the same likeliest cause, if there is one. */
bool ux_merge_finding(const ux_examination_t *examination, const ux_diagnosis_finding_t *finding);

void ux_report_finding(const ux_examination_t *examination, const ux_diagnosis_finding_t *finding);

static inline void ux_assume(const ux_examination_t *examination, const char *sentence)
{
    ux_strings_add_once(examination->arena, &examination->diagnosis->assumed, sentence);
}

#endif
