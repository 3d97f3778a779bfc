/* ucxplain delete: removes stored runs. */
#include "tools/cli/store/runs.h"
#include "tools/formats/json/json.h"

#include <inttypes.h>

static const ux_option_t options[] = {
    {"all-revisions", NULL, "Let a NAME without @REVISION delete the run's whole history", 0},
    {0},
};

static ux_status_t delete_runs(const ux_call_t *call, ux_store_t *store, ux_error_t *error)
{
    const ux_strings_t *names = &call->arguments.operands;
    const bool all_revisions = ux_argument(&call->arguments, "all-revisions") != NULL;
    uint64_t deleted;
    UX_TRY(ux_store_delete(store, names->items, names->count, all_revisions, &deleted, error));
    if (call->json) {
        json_object *document = json_object_new_object();
        ux_json_add_number(document, "deleted", deleted);
        ux_json_print(stdout, document);
    } else {
        printf("Deleted %" PRIu64 " run%s.\n", deleted, ux_plural(deleted));
    }
    return UX_OK;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    return ux_with_store(call, UX_STORE_WRITE, delete_runs, error);
}

const ux_command_t ux_command_delete = {
    .name = "delete",
    .group = UX_GROUP_STORE,
    .summary = "Delete stored runs",
    .operands = "NAME[@REVISION]...",
    .description = "Deletes all of the named runs, or none if any of them is missing.",
    .example = "ucxplain select --machine laptop --save scratch\n"
               "ucxplain delete scratch --all-revisions",
    .options = {options, ux_store_options},
    .min_operands = 1,
    .max_operands = UX_ANY_NUMBER,
    .run = run,
};
