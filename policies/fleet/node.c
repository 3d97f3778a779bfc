#include "policies/fleet/node.h"

#include "policies/words/tables.h"

typedef struct node_asker {
    ux_arena_t *arena;
    ux_views_t *views;
    ux_warnings_t *warnings;
    ux_error_t *error;
} node_asker_t;

static ux_status_t add_view(const node_asker_t *asker, ux_spec_t spec, ux_mem_type_t mem,
                            size_t gpu)
{
    ux_arena_t *arena = asker->arena;
    ux_scenario_t scenario;
    spec.mem = ux_terms_or(spec.mem, ux_term_number(arena, UX_ASSUMED, mem));
    spec.gpu = gpu > 0 ? ux_term_number(arena, UX_ASSUMED, gpu) : spec.gpu;
    UX_TRY(ux_spec_resolve(arena, &spec, &scenario, asker->warnings, asker->error));
    ux_view_t *view = UX_APPEND(arena, asker->views->items, asker->views->count);
    view->name =
        ux_format(arena, "%s %s %zu", ux_peer_names[scenario.peer], ux_mem_type_names[mem], gpu);
    return ux_result_predict(arena, &scenario, &view->result, asker->error);
}

static ux_status_t add_peer(const node_asker_t *asker, ux_spec_t spec, ux_peer_t usual)
{
    ux_scenario_t machines;
    UX_TRY(ux_spec_machines(asker->arena, &spec, &machines, asker->error));
    const ux_machine_t *machine = machines.local.machine;
    spec.peer = ux_terms_or(spec.peer, ux_term_number(asker->arena, UX_ASSUMED, usual));
    const bool host_only =
        spec.mem.count > 0 ? ux_last(spec.mem)->number == UX_MEM_HOST : machine->gpu_count == 0;
    if (spec.mem.count == 0 || host_only) {
        UX_TRY(add_view(asker, spec, UX_MEM_HOST, 0));
    }
    const bool each_gpu = ux_last(spec.peer)->number == UX_PEER_INTER && machine->gpu_count > 1 &&
                          spec.gpu.count == 0;
    for (size_t i = 0; !host_only && i < (each_gpu ? machine->gpu_count : 1); i++) {
        const bool amd = i < machine->gpu_count && machine->gpus[i].vendor == UX_GPU_AMD;
        UX_TRY(add_view(asker, spec,
                        (ux_mem_type_t)ux_number_or(spec.mem, amd ? UX_MEM_ROCM : UX_MEM_CUDA), i));
    }
    return UX_OK;
}

ux_status_t ux_node_views(ux_arena_t *arena, const ux_spec_t *spec, const ux_machine_t *machine,
                          ux_views_t *views, ux_warnings_t *warnings, ux_error_t *error)
{
    const node_asker_t asker = {arena, views, warnings, error};
    ux_spec_t own = *spec;
    own.machine = ux_term_machine(arena, UX_READ, machine);
    *views = (ux_views_t){0};
    UX_TRY(add_peer(&asker, own, UX_PEER_INTER));
    const size_t narrowing = own.peer.count + own.remote_machine.count + own.remote_set.count +
                             own.remote_topology.count;
    return narrowing == 0 ? add_peer(&asker, own, UX_PEER_INTRA) : UX_OK;
}

const char *ux_views_key(ux_arena_t *arena, const ux_views_t *views)
{
    ux_strings_t lines = {0};
    for (const ux_view_t *view = views->items; view < views->items + views->count; view++) {
        const ux_tables_t *tables = &view->result.run.tables;
        for (size_t i = 0; i < tables->table_count; i++) {
            ux_strings_add(arena, &lines, view->name);
            for (size_t row = 0; row < tables->tables[i].range_count; row++) {
                ux_strings_add(arena, &lines, ux_range_text(arena, &tables->tables[i].ranges[row]));
            }
        }
    }
    return ux_strings_join(arena, &lines, "\n");
}
