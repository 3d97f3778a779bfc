/* What was given and could not be judged. No verdict may pass over it in silence. */
#include "policies/diagnose/examination.h"
#include "policies/machine/facts.h"
#include "policies/spec/deployment.h"

static void report(const ux_examination_t *examination, const ux_strings_t *parts,
                   const char *summary, const char *advice)
{
    enum {
        MOST_SHOWN = 6
    };
    ux_arena_t *arena = examination->arena;
    const ux_strings_t shown = {parts->items, UX_MIN(parts->count, (size_t)MOST_SHOWN)};
    if (parts->count > 0) {
        ux_report_finding(
            examination,
            &(ux_diagnosis_finding_t){
                UX_SEVERITY_NOTE, summary,
                ux_format(arena, "%s%s.", ux_strings_join(arena, &shown, ". "),
                          parts->count > shown.count
                              ? ux_format(arena, ", and %zu more", parts->count - shown.count)
                              : ""),
                .advice = advice});
    }
}

void ux_examine_gaps(const ux_examination_t *examination)
{
    ux_arena_t *arena = examination->arena;
    const ux_dossier_t *dossier = examination->dossier;
    const ux_strings_t lines = ux_spec_doubts(arena, &dossier->spec).messages;
    report(
        examination, &lines,
        "Some lines of your files were not understood, so the job may have other settings",
        "Give what they come to as UCX_NAME=VALUE arguments, or add a log at UCX_LOG_LEVEL=info.");
    report(examination, &dossier->unused, "Some files were not used",
           "If one matters, mend what its reason names.");
    const ux_term_t *machine = ux_last(dossier->spec.machine);
    if (machine != NULL && machine->fault == NULL && machine->machine->machine != NULL) {
        const ux_strings_t caveats = ux_machine_caveats(arena, machine->machine->machine);
        report(examination, &caveats, "The machine's description has gaps",
               "Give the whole output of `ucx_info -d`.");
    }
    report(examination, &dossier->damage, "Some rows of the log could not be judged",
           "Let each process write its own log, with UCX_LOG_FILE=ucx.%h.%p.log, and give them "
           "whole.");
}
