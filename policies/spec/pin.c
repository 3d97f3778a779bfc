/* A spec that no longer depends on where, or when, it is resolved. */
#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"
#include "policies/transports/model.h"

#include <string.h>

static ux_provenance_t provenance_of(ux_terms_t terms, ux_provenance_t otherwise)
{
    return terms.count > 0 ? ux_last(terms)->provenance : otherwise;
}

static ux_terms_t flatten_conf_files(ux_arena_t *arena, const ux_spec_t *spec,
                                     const ux_process_t *process)
{
    const ux_cpu_identity_t cpu = ux_model_cpu(process);
    const ux_gathered_t others = ux_spec_settings(arena, spec, NULL);
    ux_gathered_t *flat = UX_NEW(arena, ux_gathered_t);
    *flat = ux_spec_conf_files(arena, spec, &others, &cpu);
    return flat->count + flat->note_count > 0
               ? ux_term(arena, (ux_term_t){UX_CAPTURED, .settings = flat})
               : (ux_terms_t){0};
}

/* What a container does to a machine stays a term, so that another deployment can replace it. */
static ux_scenario_t outside_containers(ux_arena_t *arena, const ux_spec_t *spec,
                                        const ux_scenario_t *scenario, ux_terms_t *set_p)
{
    ux_scenario_t nodes = *scenario;
    ux_spec_t bare = *spec;
    bare.set = ux_terms_uncited(arena, spec->set);
    bare.visible_nics = bare.remote_visible_nics = (ux_terms_t){0};
    const size_t cited = spec->set.count - bare.set.count;
    if (cited + spec->visible_nics.count + spec->remote_visible_nics.count == 0 ||
        ux_spec_machines(arena, &bare, &nodes, &(ux_error_t){0}) != UX_OK) {
        return *scenario;
    }
    /* Unless a later term has undone it. */
    const ux_kernel_t *kernel = &scenario->local.machine->kernel;
    for (size_t i = 0; i < cited; i++) {
        if (strstr(spec->set.items[i].text, "ipc") ? kernel->ipc_namespace
                                                   : kernel->pid_namespace) {
            ux_terms_add(arena, set_p, spec->set.items[i]);
        }
    }
    return nodes;
}

ux_spec_t ux_spec_pinned(ux_arena_t *arena, const ux_spec_t *spec, const ux_scenario_t *scenario)
{
    const ux_process_t *local = &scenario->local, *remote = &scenario->remote;
    ux_spec_t pinned = *spec;
    UX_FOR_EACH_FIELD (field) {
        if (field->live || (field->flags & UX_FIELD_HARDWARE)) {
            ux_spec_put(&pinned, field, (ux_terms_t){0});
        }
    }
    const ux_provenance_t machine = provenance_of(spec->machine, UX_CAPTURED);
    const ux_scenario_t nodes = outside_containers(arena, spec, scenario, &pinned.set);
    pinned.machine = ux_term_machine(arena, machine, nodes.local.machine);
    if (nodes.remote.machine != nodes.local.machine) {
        pinned.remote_machine = ux_term_machine(arena, provenance_of(spec->remote_machine, machine),
                                                nodes.remote.machine);
    }
    pinned.ucx =
        ux_terms_or(spec->ucx, ux_term_release(arena, *local->machine->ucx ? machine : UX_ASSUMED,
                                               local->release->version));
    if (remote->release != local->release) {
        pinned.remote_ucx = ux_terms_or(spec->remote_ucx,
                                        ux_term_release(arena, UX_READ, remote->release->version));
    }
    pinned.peer = ux_terms_or(spec->peer, ux_term_number(arena, UX_ASSUMED, scenario->peer));
    pinned.conf_files = flatten_conf_files(arena, spec, local);
    return pinned;
}
