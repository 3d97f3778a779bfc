#include "policies/diagnose/diagnosis.h"

#include "engine/base/text.h"
#include "policies/diagnose/examination.h"
#include "policies/spec/change.h"

/* Keeps the order within each severity, which is that of the slow paths' harm. */
static void sort_findings(ux_arena_t *arena, ux_diagnosis_t *diagnosis, size_t *counts)
{
    ux_diagnosis_finding_t *sorted = NULL;
    size_t count = 0;
    for (ux_severity_t severity = UX_SEVERITY_COUNT; severity-- > 0;) {
        for (size_t i = 0; i < diagnosis->finding_count; i++) {
            if (diagnosis->findings[i].severity == severity) {
                *UX_APPEND(arena, sorted, count) = diagnosis->findings[i];
                counts[severity]++;
            }
        }
    }
    diagnosis->findings = sorted;
}

static void give_verdict(ux_arena_t *arena, bool predicted, ux_diagnosis_t *diagnosis)
{
    size_t counts[UX_SEVERITY_COUNT] = {0};
    sort_findings(arena, diagnosis, counts);
    const size_t problems = counts[UX_SEVERITY_ERROR] + counts[UX_SEVERITY_WARNING];
    if (problems > 0) {
        diagnosis->status = UX_FINDING;
        diagnosis->verdict =
            ux_format(arena, "%s %s. %s%s.", ux_counted(arena, problems, "problem"),
                      predicted ? "predicted" : "found", problems > 1 ? "The first: " : "",
                      diagnosis->findings->summary);
    } else if (diagnosis->doubt != NULL) {
        diagnosis->status = UX_UNAVAILABLE;
        diagnosis->verdict = ux_format(arena, "The job could not be judged: %s.", diagnosis->doubt);
    } else if (diagnosis->tables == 0) {
        diagnosis->status = UX_UNAVAILABLE;
        diagnosis->verdict = "Nothing could be judged: the log has no table for the job's large "
                             "transfers. Run it with UCX_PROTO_INFO=y and UCX_LOG_LEVEL=info.";
    } else {
        const size_t notes = counts[UX_SEVERITY_NOTE];
        diagnosis->verdict = ux_format(
            arena, "No problem %s in %s%s%s.", predicted ? "predicted" : "found",
            ux_counted(arena, diagnosis->tables, "table"), notes > 0 ? ", apart from " : "",
            notes > 0 ? ux_counted(arena, notes, "note") : "");
    }
}

ux_status_t ux_diagnose(ux_arena_t *arena, const ux_dossier_t *dossier, ux_diagnosis_t *diagnosis,
                        ux_warnings_t *warnings, ux_error_t *error)
{
    ux_logged_traffic_t logged = {0};
    const ux_examination_t examination = {arena, dossier, diagnosis, warnings, error, &logged};
    const ux_spec_t *spec = &dossier->spec;
    *diagnosis = (ux_diagnosis_t){0};
    if (dossier->log != NULL) {
        UX_TRY(ux_examine_log(&examination));
        ux_examine_complaints(&examination);
    }
    /* What UCX did beats what it would do, but a log may have tables for only a part of the job. */
    const bool describes_calls =
        spec->settings.count + spec->mem.count + spec->peer.count > 0 || dossier->workload != NULL;
    const bool describes_node = spec->machine.count + spec->topology.count > 0;
    if (dossier->log == NULL || (describes_calls && !diagnosis->sets_files_aside) ||
        (describes_node && diagnosis->tables == 0)) {
        UX_TRY(ux_examine_forecast(&examination));
    } else if (ux_spec_first(spec, UX_FIELD_ASKS) != NULL) {
        ux_warnings_add(
            warnings, ux_format(arena, "%s%s is ignored, since the log says which tables there are",
                                ux_dashes(spec), ux_spec_first(spec, UX_FIELD_ASKS)->name));
    }
    ux_warn_of_misplaced(arena, spec, diagnosis->peers, warnings);
    ux_examine_gaps(&examination);
    give_verdict(arena, dossier->log == NULL, diagnosis);
    return UX_OK;
}
