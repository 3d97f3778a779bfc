/* Builds a probe's environment, on whichever host the probe runs. */
#include "tools/live/run/wire.h"

#include <string.h>
#include <unistd.h>

typedef struct environment {
    ux_arena_t *arena;
    char **items;
    size_t count;
} environment_t;

static bool is_ucx_setting(const char *assignment)
{
    const size_t length = strcspn(assignment, "=");
    return strncmp(assignment, "UCX_", 4) == 0 || memmem(assignment, length, "_UCX_", 5);
}

/* The slot of the variable that an assignment names, or NULL. */
static char **find(const environment_t *environment, const char *assignment)
{
    const size_t length = strcspn(assignment, "=");
    for (size_t i = 0; i < environment->count; i++) {
        char *item = environment->items[i];
        if (strncmp(item, assignment, length) == 0 && item[length] == '=') {
            return &environment->items[i];
        }
    }
    return NULL;
}

static void assign(environment_t *environment, const char *assignment)
{
    char **slot = find(environment, assignment);
    if (!slot) {
        slot = UX_APPEND(environment->arena, environment->items, environment->count);
    }
    *slot = ux_strdup(environment->arena, assignment);
}

/* The value of a variable, or "". */
static const char *value_of(const environment_t *environment, const char *name)
{
    char **slot = find(environment, name);
    return slot ? *slot + strlen(name) + 1 : "";
}

static void prepend_path(environment_t *environment, const char *name, const char *path)
{
    if (path) {
        const char *rest = value_of(environment, name);
        assign(environment,
               ux_format(environment->arena, "%s=%s%s%s", name, path, *rest ? ":" : "", rest));
    }
}

/* GPUs are numbered among those that are visible already. */
static void hide_other_gpus(environment_t *environment, unsigned gpu)
{
    static const char name[] = "CUDA_VISIBLE_DEVICES";
    if (!find(environment, name)) {
        assign(environment, ux_format(environment->arena, "%s=%u", name, gpu));
        return;
    }
    const char *visible = value_of(environment, name);
    for (; gpu > 0 && *visible; gpu--) {
        visible += strcspn(visible, ",");
        visible += *visible == ',';
    }
    assign(environment,
           ux_format(environment->arena, "%s=%.*s", name, (int)strcspn(visible, ","), visible));
}

static void assign_list(environment_t *environment, json_object *launch, const char *key)
{
    for (size_t i = 0; i < ux_message_count(launch, key); i++) {
        assign(environment, json_object_get_string(ux_message_item(launch, key, i)));
    }
}

char **ux_launch_environment(ux_arena_t *arena, json_object *launch)
{
    environment_t environment = {.arena = arena};
    for (char **item = environ; *item; item++) {
        if (!is_ucx_setting(*item)) {
            *UX_APPEND(arena, environment.items, environment.count) = *item;
        }
    }
    assign_list(&environment, launch, "environment");
    assign_list(&environment, launch, "settings");
    prepend_path(&environment, "LD_PRELOAD", ux_json_text(launch, "preload"));
    prepend_path(&environment, "LD_LIBRARY_PATH", ux_json_text(launch, "library_path"));
    if (json_object_object_get(launch, "only_gpu")) {
        hide_other_gpus(&environment, (unsigned)ux_message_number(launch, "only_gpu"));
    }
    *UX_APPEND(arena, environment.items, environment.count) = NULL;
    return environment.items;
}
