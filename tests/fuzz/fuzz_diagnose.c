#include "tests/fuzz/fuzz.h"
#include "tools/formats/render/diagnosis.h"
#include "tools/lib/questions/diagnose.h"

ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error)
{
    const char *path = ux_fuzz_file(arena, bytes, size);
    ux_diagnose_question_t question = {.paths = {&path, 1}};
    ux_warnings_t warnings = {.arena = arena};
    UX_TRY(ux_ask_diagnose(arena, &question, &warnings, error));
    const ux_diagnosis_t *diagnosis = &question.diagnosis;
    UX_FUZZ_CHECK(diagnosis->status != UX_OK || diagnosis->tables > 0);
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        const ux_diagnosis_finding_t *finding = &diagnosis->findings[i];
        UX_FUZZ_CHECK(*finding->summary != '\0' && *finding->cause != '\0' &&
                      *finding->fix != '\0');
        UX_FUZZ_CHECK(finding->severity == UX_SEVERITY_NOTE || diagnosis->status == UX_FINDING);
    }
    ux_diagnosis_print(arena, ux_fuzz_sink(), diagnosis, &question.filing, size % 2 == 0);
    json_object_put(ux_diagnosis_to_json(diagnosis, &question.filing));
    return UX_OK;
}
