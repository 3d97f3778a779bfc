#include "policies/fleet/kind.h"

#include "engine/base/strings.h"

#include <string.h>

static const char *sorted_text(ux_arena_t *arena, ux_strings_t *texts)
{
    ux_strings_sort(texts);
    return ux_strings_join(arena, texts, " and ");
}

ux_node_kind_t ux_node_kind(ux_arena_t *arena, const ux_machine_t *machine)
{
    ux_strings_t gpus = {0}, nics = {0};
    for (size_t i = 0; i < machine->gpu_count; i++) {
        ux_strings_add_once(arena, &gpus, *machine->gpus[i].name ? machine->gpus[i].name : "GPU");
    }
    for (size_t i = 0; i < machine->nic_count; i++) {
        ux_strings_add_once(arena, &nics, ux_nic_model_names[machine->nics[i].model]);
    }
    const ux_cpu_t *cpu = &machine->cpu;
    const bool known = strcmp(cpu->model, "unknown") != 0;
    return (ux_node_kind_t){ux_format(arena, "%s %s", cpu->vendor, known ? cpu->model : "CPU"),
                            sorted_text(arena, &gpus), sorted_text(arena, &nics)};
}

const char *ux_node_kind_text(ux_arena_t *arena, const ux_node_kind_t *kind)
{
    return ux_format(arena, "%s, %s, %s", kind->cpu, *kind->gpus ? kind->gpus : "no GPU",
                     *kind->nics ? kind->nics : "no RDMA");
}

unsigned ux_node_kinds_likeness(const ux_node_kind_t *a, const ux_node_kind_t *b)
{
    return 4 * (strcmp(a->gpus, b->gpus) == 0) + 3 * (strcmp(a->cpu, b->cpu) == 0) +
           2 * (strcmp(a->nics, b->nics) == 0);
}

bool ux_node_kind_lost_nics(const ux_node_kind_t *kind, const ux_node_kind_t *other)
{
    return *kind->nics == '\0' && strcmp(kind->cpu, other->cpu) == 0 &&
           strcmp(kind->gpus, other->gpus) == 0;
}
