/* A spec's layers of settings, laid over one another. */
#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"
#include "policies/transports/model.h"

#include <string.h>

static void lay(ux_arena_t *arena, ux_terms_t layers, const ux_cpu_identity_t *cpu,
                ux_gathered_t *gathered)
{
    for (size_t i = 0; i < layers.count; i++) {
        if (layers.items[i].fault == NULL) {
            ux_gather_layer(arena, layers.items[i].settings, cpu, gathered);
        }
    }
}

static void drop_unset(const ux_spec_t *spec, ux_gathered_t *gathered)
{
    for (size_t i = 0; i < spec->unset.count; i++) {
        ux_gathered_drop(gathered, spec->unset.items[i].text);
    }
}

/* A container is meant to replace its image's values, so those do not count as given twice. */
static void drop_replaced(const ux_gathered_t *file, ux_gathered_t *gathered)
{
    for (size_t i = 0; file->is_process && i < file->count; i++) {
        ux_gathered_drop(gathered, file->items[i].name);
    }
}

static bool is_read(const ux_spec_t *spec, const ux_gathered_t *file, const char *config_dir)
{
    if (file->conf_place == UX_CONF_INSTALL) {
        return spec->machine.count > 0 && ux_last(spec->machine)->provenance == UX_CAPTURED;
    }
    return file->conf_place != UX_CONF_NAMED ||
           (config_dir != NULL && strcmp(config_dir, file->conf_dir) == 0);
}

ux_gathered_t ux_spec_conf_files(ux_arena_t *arena, const ux_spec_t *spec,
                                 const ux_gathered_t *others, const ux_cpu_identity_t *cpu)
{
    const char *config_dir = ux_assigned(others->items, others->count, UX_CONFIG_DIR);
    const ux_gathered_t **files = NULL;
    size_t count = 0;
    for (ux_conf_place_t place = 0; place < UX_CONF_PLACE_COUNT; place++) {
        for (size_t i = 0; i < spec->conf_files.count; i++) {
            const ux_gathered_t *file = spec->conf_files.items[i].settings;
            if (file->conf_place == place && is_read(spec, file, config_dir)) {
                *UX_APPEND(arena, files, count) = file;
            }
        }
    }
    ux_gathered_t gathered = {0};
    for (size_t i = 0; i < count; i++) {
        /* One file that is found in two places counts at the later one. */
        bool again = false;
        for (size_t later = i + 1; later < count && files[i]->conf_file != NULL; later++) {
            again |= files[later]->conf_file != NULL &&
                     strcmp(files[i]->conf_file, files[later]->conf_file) == 0;
        }
        if (!again) {
            ux_gather_layer(arena, files[i], cpu, &gathered);
        }
    }
    drop_unset(spec, &gathered);
    return gathered;
}

ux_gathered_t ux_spec_side_settings(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer,
                                    const ux_cpu_identity_t *cpu)
{
    ux_gathered_t gathered = {0};
    size_t count;
    const ux_gathered_t *const *own = ux_spec_side_files(arena, spec, of_peer, &count);
    lay(arena, spec->environment, cpu, &gathered);
    lay(arena, spec->base_setting, cpu, &gathered);
    for (size_t i = 0; i < count; i++) {
        ux_gather_layer(arena, own[i], cpu, &gathered);
        for (size_t later = i + 1; own[i]->is_image && later < count; later++) {
            drop_replaced(own[later], &gathered);
        }
    }
    drop_unset(spec, &gathered);
    lay(arena, spec->arguments, cpu, &gathered);
    if (cpu != NULL) {
        const ux_gathered_t files = ux_spec_conf_files(arena, spec, &gathered, cpu);
        ux_gather_layer(arena, &files, cpu, &gathered);
    }
    return gathered;
}

ux_gathered_t ux_spec_settings(ux_arena_t *arena, const ux_spec_t *spec,
                               const ux_cpu_identity_t *cpu)
{
    return ux_spec_side_settings(arena, spec, false, cpu);
}

void ux_spec_assign(ux_arena_t *arena, const ux_spec_t *spec, const ux_gathered_t *common,
                    ux_terms_t own, ux_process_t *process)
{
    const ux_cpu_identity_t cpu = ux_model_cpu(process);
    ux_gathered_t all = {0};
    if (*process->machine->ucx_conf != '\0') {
        ux_gather_conf(arena, UX_MACHINE_CONF, process->machine->ucx_conf, UX_ORIGIN_CONFIG_FILE,
                       &cpu, &all);
        drop_unset(spec, &all);
    }
    ux_gather_layer(arena, common, &cpu, &all);
    if (spec->conf_line.count > 0) {
        const ux_strings_t lines = ux_terms_texts(arena, spec->conf_line);
        ux_gather_conf(arena, "--conf-line", ux_strings_join(arena, &lines, "\n"),
                       UX_ORIGIN_CONFIG_FILE, &cpu, &all);
    }
    lay(arena, own, &cpu, &all);
    process->assignments = all.items;
    process->assignment_count = all.count;
}
