#include "tools/lib/questions/diagnose.h"

#include "tools/formats/render/diagnosis.h"

ux_status_t ux_ask_diagnose(ux_arena_t *arena, ux_diagnose_question_t *question,
                            ux_warnings_t *warnings, ux_error_t *error)
{
    ux_dossier_t *dossier = &question->dossier;
    ux_diagnosis_t *diagnosis = &question->diagnosis;
    UX_TRY(ux_dossier_read(arena, &question->paths, question->progress, dossier, &question->filing,
                           warnings, error));
    dossier->damage = ux_log_damage(arena, dossier->log);
    UX_TRY(ux_diagnose(arena, dossier, diagnosis, warnings, error));
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        diagnosis->findings[i].fix =
            ux_fix_in_files(arena, &dossier->spec, &diagnosis->findings[i]);
    }
    return UX_OK;
}
