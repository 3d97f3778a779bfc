#include "tools/sweep/shard.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SHARDS = 1 << 20
};

static uint64_t number_in(const char *variable, uint64_t absent)
{
    const char *value = getenv(variable);
    return value != NULL && *value != '\0' ? strtoull(value, NULL, 10) : absent;
}

/* SLURM_NTASKS would not do: a batch script, which is one process, has it too. */
static ux_shard_t rank_in_job(void)
{
    static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < UX_COUNT(variables); i++) {
        if (getenv(variables[i][0]) != NULL && getenv(variables[i][1]) != NULL) {
            return (ux_shard_t){number_in(variables[i][0], 0), number_in(variables[i][1], 1)};
        }
    }
    return (ux_shard_t){0, 1};
}

static ux_status_t from_launcher(ux_shard_t *shard, ux_error_t *error)
{
    const ux_shard_t rank = rank_in_job();
    const uint64_t tasks = number_in("SLURM_ARRAY_TASK_COUNT", 1);
    const uint64_t id = number_in("SLURM_ARRAY_TASK_ID", 0);
    const uint64_t first = number_in("SLURM_ARRAY_TASK_MIN", 0);
    const uint64_t step = UX_MAX(number_in("SLURM_ARRAY_TASK_STEP", 1), 1);
    const uint64_t last = number_in("SLURM_ARRAY_TASK_MAX", first + (tasks - 1) * step);
    const uint64_t task = (id - first) / step;
    if (tasks > MAX_SHARDS || rank.count > MAX_SHARDS || rank.index >= rank.count || id < first ||
        task >= tasks || last != first + (tasks - 1) * step) {
        return ux_fail(
            error, UX_BAD_INPUT,
            "the launcher's variables give no even division into shards; use --shard I/N");
    }
    *shard = (ux_shard_t){task * rank.count + rank.index, tasks * rank.count};
    return UX_OK;
}

ux_status_t ux_shard_read(ux_arena_t *arena, const ux_arguments_t *arguments, ux_shard_t *shard,
                          ux_error_t *error)
{
    const char *text = ux_argument(arguments, "shard");
    if (text == NULL) {
        return from_launcher(shard, error);
    }
    const ux_strings_t parts = ux_strings_split(arena, text, '/');
    if (parts.count != 2) {
        return ux_fail(error, UX_BAD_INPUT, "--shard takes I/N, such as 2/4, and not '%s'", text);
    }
    UX_TRY(ux_parse_number("shard", parts.items[1], 1, MAX_SHARDS, &shard->count, error));
    UX_TRY(ux_parse_number("shard", parts.items[0], 1, shard->count, &shard->index, error));
    shard->index--;
    return UX_OK;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static const char *extension(const char *path)
{
    const char *name = file_name(path);
    const char *dot = strrchr(name, '.');
    return dot != NULL && dot != name ? dot : name + strlen(name);
}

const char *ux_shard_path(ux_arena_t *arena, ux_shard_t shard, const char *path)
{
    if (shard.count == 1 || path == NULL || strcmp(path, "-") == 0) {
        return path;
    }
    const char *end = extension(path);
    return ux_format(arena, "%.*s.%ju-of-%ju%s", (int)(end - path), path,
                     (uintmax_t)shard.index + 1, (uintmax_t)shard.count, end);
}

ux_strings_t ux_shard_siblings(ux_arena_t *arena, const char *path)
{
    const char *name = file_name(path);
    const size_t stem = (size_t)(extension(path) - name);
    ux_strings_t found = {0};
    struct dirent **entries = NULL;
    const int count = scandir(name > path ? ux_strndup(arena, path, (size_t)(name - path)) : ".",
                              &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *other = entries[i]->d_name;
        const char *between = strlen(other) > stem ? strstr(other + stem, "-of-") : NULL;
        if (between != NULL) {
            const ux_shard_t shard = {strtoull(other + stem + 1, NULL, 10) - 1,
                                      strtoull(between + strlen("-of-"), NULL, 10)};
            const char *sibling = ux_shard_path(arena, shard, path);
            if (sibling != path && strcmp(file_name(sibling), other) == 0) {
                ux_strings_add(arena, &found, sibling);
            }
        }
        free(entries[i]);
    }
    free(entries);
    return found;
}
