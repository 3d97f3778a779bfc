#include "tools/formats/workload/open.h"

#include "policies/spec/deployment.h"
#include "tools/formats/files/text_file.h"
#include "tools/formats/workload/trace_format.h"

#include <string.h>
#include <sys/stat.h>

static ux_status_t read_source(ux_workload_draft_t *draft, const char *path, ux_error_t *error)
{
    struct stat about;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode)) {
        return ux_draft_read_folder(draft, path, error);
    }
    char *bytes;
    size_t size;
    ux_text_t text;
    UX_TRY(ux_file_read(draft->arena, path, UX_MAX_TRACE_SIZE, &bytes, &size, error));
    UX_TRY(ux_text_decode(draft->arena, path, bytes, size, &text, error));
    return strstr(text.text, "\"" UX_TRACE_FORMAT "\"")
               ? ux_draft_read_trace(draft, path, bytes, size, error)
               : ux_draft_read_yaml(draft, path, bytes, size, error);
}

ux_status_t ux_workload_open(ux_arena_t *arena, const char *path, const ux_spec_t *spec,
                             ux_job_layout_t layout, const ux_workload_t **workload_p,
                             ux_warnings_t *warnings, ux_error_t *error)
{
    ux_workload_draft_t draft = {
        .arena = arena, .warnings = warnings, .preset = ux_terms_uncited(arena, spec->preset)};
    ux_workload_t *workload = UX_NEW(arena, ux_workload_t);
    workload->path = path;
    UX_TRY(read_source(&draft, path, error));
    UX_TRY(ux_draft_shape(&draft, spec, layout, workload, error));
    *workload_p = workload;
    return UX_OK;
}
