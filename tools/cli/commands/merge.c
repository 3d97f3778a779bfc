/* ucxplain merge: copies the runs of other stores into one. */
#include "tools/cli/store/runs.h"
#include "tools/formats/files/claim.h"
#include "tools/formats/json/json.h"

#include <inttypes.h>

static const ux_option_t options[] = {
    {"only", "PATTERN", "Copy only the runs whose names match this glob", 0},
    {0},
};

typedef struct merge {
    ux_store_t *target, *source;
    uint64_t copied, present;
} merge_t;

static ux_status_t copy_run(const ux_stored_run_t *entry, void *user, ux_error_t *error)
{
    merge_t *merge = user;
    bool copied;
    UX_TRY(ux_store_copy(merge->target, merge->source, entry, &copied, error));
    merge->copied += copied;
    merge->present += !copied;
    return UX_OK;
}

static ux_status_t count_run(const ux_stored_run_t *entry, void *user, ux_error_t *error)
{
    (void)entry;
    (void)error;
    ((merge_t *)user)->present++;
    return UX_OK;
}

/* `merge --db all.db *.db` names the target too, and two connections would wait for each other. */
static bool is_target(const ux_call_t *call, const char *path)
{
    const char *target = ux_argument(&call->arguments, "db");
    return ux_same_file(path, target != NULL ? target : ux_store_default_path(call->arena));
}

static ux_status_t merge_stores(const ux_call_t *call, ux_store_t *target, ux_error_t *error)
{
    const ux_strings_t *paths = &call->arguments.operands;
    merge_t merge = {.target = target};
    for (size_t i = 0; i < paths->count; i++) {
        UX_TRY(ux_store_open(paths->items[i], UX_STORE_READ, &merge.source, error));
        const ux_status_t status = ux_store_each_run(
            merge.source, ux_argument(&call->arguments, "only"),
            is_target(call, paths->items[i]) ? count_run : copy_run, &merge, error);
        ux_store_close(merge.source);
        UX_TRY(status);
    }
    if (call->json) {
        json_object *document = json_object_new_object();
        ux_json_add_number(document, "copied", merge.copied);
        ux_json_add_number(document, "already_present", merge.present);
        ux_json_print(stdout, document);
    } else {
        printf("Copied %" PRIu64 " run%s; %" PRIu64 " already present.\n", merge.copied,
               ux_plural(merge.copied), merge.present);
    }
    return UX_OK;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    /* A bad source is found before anything is written. */
    for (size_t i = 0; i < call->arguments.operands.count; i++) {
        ux_store_t *source;
        UX_TRY(ux_store_open(call->arguments.operands.items[i], UX_STORE_READ, &source, error));
        ux_store_close(source);
    }
    return ux_with_store(call, UX_STORE_CREATE, merge_stores, error);
}

const ux_command_t ux_command_merge = {
    .name = "merge",
    .group = UX_GROUP_STORE,
    .summary = "Copy the runs of other stores into one",
    .operands = "STORE...",
    .description =
        "Copies each run, with its date, into the store that --db names. A run that is there\n"
        "already is skipped, so an interrupted merge can simply be repeated. Another run of the\n"
        "same name becomes its next revision. The sources are not changed.",
    .example = "ucxplain select --machine laptop --db laptop.db --save laptop\n"
               "ucxplain merge --db all.db laptop.db",
    .options = {options, ux_store_options},
    .min_operands = 1,
    .max_operands = UX_ANY_NUMBER,
    .run = run,
};
