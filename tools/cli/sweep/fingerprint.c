#include "engine/base/each.h"
#include "mock/machines/catalogue.h"
#include "policies/spec/text.h"
#include "tools/cli/sweep/journal.h"
#include "tools/formats/files/text_file.h"
#include "tools/formats/machine/machines.h"

#include <string.h>
#include <sys/stat.h>

/* A saved sweep is found by its fingerprint, so no step of this calculation may ever change. */
#define FIRST_PIECE "0.1.0"
#define LARGEST_FILE (64 * UX_MIB)

/* A pipe that an option has read gives its bytes again. */
static bool has_contents(const char *option, const char *value)
{
    const ux_spec_field_t *field = ux_spec_field(option);
    const bool takes_a_file =
        field != NULL ? ux_field_names_a_file(field)
                      : strcmp(option, "policy") == 0 || strcmp(option, "workload") == 0;
    struct stat file;
    return (takes_a_file && strcmp(value, "-") == 0) ||
           (stat(value, &file) == 0 &&
            (S_ISREG(file.st_mode) || (takes_a_file && !S_ISDIR(file.st_mode))));
}

/* Each piece goes into the digest of all before it. */
static void fold(ux_arena_t *arena, char digest[UX_DIGEST_SIZE], const char *piece)
{
    const char *both = ux_format(arena, "%s%s", digest, piece);
    ux_digest_text(both, strlen(both), digest);
    ux_arena_reset(arena);
}

/*
 * A name in the catalogue stands for its facts, which may be corrected. Those that are still as
 * first released go by their names alone, so that sweeps saved then resume.
 */
static const char *machine_facts(const char *option, const char *value)
{
    static const char *const as_released[] = {"cpu-ib", "efa-h100",     "laptop",
                                              "mi250x", "pcie-gpu-tcp", NULL};
    if (strstr(option, "machine") != NULL && ux_name_index(as_released, value) < 0) {
        for (const ux_embedded_t *entry = ux_catalogue; entry->name != NULL; entry++) {
            if (strcmp(entry->name, value) == 0) {
                return entry->text;
            }
        }
    }
    return value;
}

static void fold_option(ux_arena_t *arena, char digest[UX_DIGEST_SIZE], const char *name,
                        const char *value)
{
    char *bytes;
    size_t size;
    ux_error_t unreadable;
    char contents[UX_DIGEST_SIZE];
    if (has_contents(name, value) &&
        ux_file_read(arena, value, LARGEST_FILE, &bytes, &size, &unreadable) == UX_OK) {
        ux_digest_text(bytes, size, contents);
        value = contents;
    }
    fold(arena, digest, name);
    fold(arena, digest, machine_facts(name, value));
}

static void fold_workload(ux_arena_t *arena, char digest[UX_DIGEST_SIZE],
                          const ux_workload_t *workload)
{
    fold(arena, digest,
         ux_format(arena, "%zu %ju %ju", workload->part_count, (uintmax_t)workload->total.calls,
                   (uintmax_t)workload->total.bytes));
}

static void fold_arguments(ux_arena_t *arena, char digest[UX_DIGEST_SIZE],
                           const ux_arguments_t *arguments)
{
    static const char *const incidental[] = {"jobs", "shard", "top",   "csv", "save",
                                             "db",   "json",  "count", NULL};
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (ux_name_index(incidental, arguments->options[i].name) < 0) {
            fold_option(arena, digest, arguments->options[i].name, arguments->options[i].value);
        }
    }
    for (size_t i = 0; i < arguments->settings.count; i++) {
        fold(arena, digest, arguments->settings.items[i]);
    }
}

/* What was asked, in whatever order. A built-in preset or overlay counts by its text. */
static void fold_question(ux_arena_t *arena, char digest[UX_DIGEST_SIZE], const ux_sweep_t *sweep,
                          const ux_arguments_t *arguments)
{
    static const char *const of_ranking[] = {"policy", "workload", "ranks", "ranks-per-node",
                                             "group-size"};
    UX_FOR_EACH_FIELD (field) {
        const ux_terms_t terms = ux_spec_get(&sweep->space.base, field);
        UX_FOR_EACH (term, terms.items, terms.count) {
            if (term->provenance == UX_GIVEN) {
                fold_option(arena, digest, field->name,
                            term->document != NULL ? term->document
                                                   : ux_term_spelling(sweep->arena, field, term));
            }
        }
    }
    UX_FOR_EACH (axis, sweep->space.axes, sweep->space.axis_count) {
        fold(arena, digest, ux_format(arena, "%s %zu", axis->name, axis->values.count));
        for (size_t i = 0; axis->field == NULL && i < axis->values.count; i++) {
            fold(arena, digest, axis->values.items[i]);
        }
    }
    UX_FOR_EACH (name, of_ranking, UX_COUNT(of_ranking)) {
        const ux_strings_t values = ux_argument_list(sweep->arena, arguments, *name);
        for (size_t i = 0; i < values.count; i++) {
            fold_option(arena, digest, *name, values.items[i]);
        }
    }
}

const char *ux_sweep_fingerprint(const ux_sweep_t *sweep, const ux_arguments_t *arguments,
                                 bool as_first_released)
{
    const ux_space_t *space = &sweep->space;
    ux_arena_t scratch = {.exhausted = sweep->arena->exhausted};
    char digest[UX_DIGEST_SIZE] = FIRST_PIECE;
    if (as_first_released) {
        fold_arguments(&scratch, digest, arguments);
    } else {
        fold_question(&scratch, digest, sweep, arguments);
    }
    for (const ux_axis_t *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        for (size_t i = 0; axis->field != NULL && i < axis->values.count; i++) {
            fold_option(&scratch, digest, axis->field->name, axis->values.items[i]);
        }
    }
    /* The first scenario brings in this machine, its ucx.conf and the environment. */
    const ux_process_t *process = &space->first.local;
    json_object *machine = ux_machine_to_json(process->machine);
    fold(&scratch, digest, json_object_to_json_string(machine));
    json_object_put(machine);
    for (size_t i = 0; i < process->assignment_count; i++) {
        fold(&scratch, digest, process->assignments[i].name);
        fold(&scratch, digest, process->assignments[i].value);
    }
    /* The folders that only an axis names. */
    const char *own = ux_assigned(process->assignments, process->assignment_count, UX_CONFIG_DIR);
    for (size_t i = 0; i < space->base.conf_files.count; i++) {
        const ux_gathered_t *file = space->base.conf_files.items[i].settings;
        if (file->conf_place == UX_CONF_NAMED && file->conf_text != NULL &&
            (own == NULL || strcmp(own, file->conf_dir) != 0)) {
            fold(&scratch, digest, file->conf_text);
        }
    }
    if (sweep->ranking.workload != NULL) {
        fold_workload(&scratch, digest, sweep->ranking.workload);
    }
    ux_arena_free(&scratch);
    return ux_strdup(sweep->arena, digest);
}
