#include "tools/cli/render/machine.h"

#include "engine/base/text.h"
#include "policies/machine/facts.h"
#include "tools/formats/render/grid.h"

static const char *fact_text(ux_arena_t *arena, const ux_schema_t *schema, const void *object,
                             const char *name)
{
    return ux_field_text(arena, ux_field_find(schema, name), object);
}

static const char *place_text(ux_arena_t *arena, const ux_pci_t *pci)
{
    return pci->numa < 0 ? pci->path : ux_format(arena, "%s (NUMA %d)", pci->path, pci->numa);
}

static void add_row(ux_grid_t *grid, const char *name, const char *what, const ux_pci_t *pci)
{
    ux_grid_add(grid, UX_STYLE_BOLD, name);
    ux_grid_add(grid, UX_STYLE_PLAIN, what);
    ux_grid_add(grid, UX_STYLE_DIM, pci != NULL ? place_text(grid->arena, pci) : NULL);
}

static void add_host(ux_grid_t *grid, const ux_machine_t *machine)
{
    ux_arena_t *arena = grid->arena;
    const ux_kernel_t *kernel = &machine->kernel;
    const size_t nodes = UX_MAX(machine->numa_count, 1);
    add_row(grid, "cpu",
            ux_format(arena, "vendor %s, model %s, %zu NUMA node%s", machine->cpu.vendor,
                      machine->cpu.model, nodes, ux_plural(nodes)),
            NULL);
    add_row(grid, "kernel",
            ux_format(arena, "%s%s%s", kernel->cma ? "CMA" : "no CMA", kernel->knem ? ", KNEM" : "",
                      kernel->xpmem ? ", XPMEM" : ""),
            NULL);
    for (size_t i = 0; i < machine->netdev_count; i++) {
        const ux_netdev_t *netdev = &machine->netdevs[i];
        const char *speed = netdev->mbps != 0 ? ux_format(arena, ", %u Mb/s", netdev->mbps) : "";
        add_row(grid, ux_format(arena, "netdevs.%s", netdev->name),
                ux_format(arena, "%s%s, MTU %u",
                          fact_text(arena, &ux_netdev_schema, netdev, "kind"), speed, netdev->mtu),
                &netdev->pci);
    }
}

static void add_accelerators(ux_grid_t *grid, const ux_machine_t *machine)
{
    ux_arena_t *arena = grid->arena;
    const ux_field_t *nics = ux_field_find(&ux_machine_schema, "nics");
    for (size_t i = 0; i < machine->nic_count; i++) {
        const ux_nic_t *nic = &machine->nics[i];
        add_row(grid, ux_fact_name(arena, "nics", ux_list_label(arena, nics, machine, i)),
                ux_format(arena, "%s, %s, %u x %s%s%s", ux_nic_model_names[nic->model],
                          fact_text(arena, &ux_nic_schema, nic, "link"), nic->width,
                          ux_lane_speed_names[nic->speed], nic->gpudirect ? ", GPUDirect" : "",
                          nic->active ? "" : ", down"),
                &nic->pci);
    }
    for (size_t i = 0; i < machine->gpu_count; i++) {
        const ux_gpu_t *gpu = &machine->gpus[i];
        const unsigned links = gpu->nvlinks - gpu->nvlinks_down;
        add_row(grid, ux_format(arena, "gpus.%zu", i),
                ux_format(arena, "%s%s%s",
                          *gpu->name ? gpu->name : fact_text(arena, &ux_gpu_schema, gpu, "vendor"),
                          links != 0 ? ux_format(arena, ", %u NVLinks", links) : "",
                          gpu->mig == UX_MIG_ON ? ", MIG" : ""),
                &gpu->pci);
    }
}

static void print_assignment(ux_arena_t *arena, FILE *stream, const char *lead, const char *fact,
                             const char *value)
{
    const char *word = ux_shell_word(arena, ux_format(arena, "%s=%s", fact, value));
    fprintf(stream, "%s%s\n", lead, ux_printable(arena, word));
}

void ux_print_machine(ux_arena_t *arena, FILE *stream, const ux_machine_t *machine)
{
    const char *heading =
        ux_format(arena, "%s%s%s%s%s", machine->name, *machine->description ? ": " : "",
                  machine->description, *machine->ucx ? ", UCX " : "", machine->ucx);
    fprintf(stream, "%s\n", ux_styled(arena, stream, UX_STYLE_BOLD, ux_printable(arena, heading)));
    ux_grid_t grid = {arena, "lll", .indent = 2};
    add_host(&grid, machine);
    add_accelerators(&grid, machine);
    if (*machine->unmodelled != '\0') {
        add_row(&grid, "unmodelled", machine->unmodelled, NULL);
    }
    ux_grid_print(&grid, stream);
    if (machine->assumed_count > 0) {
        fputs("\nThe text did not give these facts, so they are assumed:\n", stream);
    }
    for (size_t i = 0; i < machine->assumed_count; i++) {
        print_assignment(arena, stream, "  --set ", machine->assumed[i].fact,
                         machine->assumed[i].value);
    }
}

void ux_print_facts(ux_arena_t *arena, FILE *stream, const ux_machine_t *machine)
{
    size_t count;
    const ux_fact_t *facts = ux_machine_facts(arena, machine, &count);
    for (size_t i = 0; i < count; i++) {
        print_assignment(arena, stream, "", facts[i].name, facts[i].value);
    }
}
