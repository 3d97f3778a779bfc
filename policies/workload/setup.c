#include "policies/workload/setup.h"

#include "policies/spec/deployment.h"
#include "policies/spec/resolve.h"

#include <string.h>

const ux_spec_field_t *ux_setup_field(ux_setup_fact_t fact)
{
    static const char *const names[UX_SETUP_COUNT] = {
        "gpu",          "remote-gpu",          "allocation", "remote-allocation",
        "visible-gpus", "remote-visible-gpus", "apart",      "connect",
        "end",          "socket-device"};
    return ux_spec_field(names[fact]);
}

bool ux_setup_equal(const ux_setup_t *a, const ux_setup_t *b)
{
    return a->stated == b->stated && a->traced == b->traced && a->peer == b->peer &&
           memcmp(a->values, b->values, sizeof(a->values)) == 0 &&
           memcmp(a->bus_ids, b->bus_ids, sizeof(a->bus_ids)) == 0 &&
           (!(a->stated & UX_BIT(UX_SETUP_SOCKET_DEVICE)) ||
            strcmp(a->socket_device, b->socket_device) == 0);
}

/* The GPU with the traced bus id. On another machine, CUDA's number wraps around its GPUs. */
static void find_gpu(ux_setup_t *setup, ux_setup_fact_t fact, const ux_machine_t *machine)
{
    if (machine->gpu_count == 0) {
        setup->stated &= ~UX_BIT(fact);
        return;
    }
    setup->values[fact] %= machine->gpu_count;
    for (size_t i = 0; i < machine->gpu_count; i++) {
        if (ux_pci_bus_id(&machine->gpus[i].pci) == setup->bus_ids[fact - UX_SETUP_GPU]) {
            setup->values[fact] = i;
        }
    }
}

static void fit_trace(ux_arena_t *arena, const ux_spec_t *spec, ux_peer_t peer, ux_setup_t *setup)
{
    ux_scenario_t machines;
    if (peer != setup->peer) {
        setup->stated &= ~(UX_BIT(UX_SETUP_REMOTE_GPU) | UX_BIT(UX_SETUP_SOCKET_DEVICE));
    }
    if (!(setup->stated & (UX_BIT(UX_SETUP_GPU) | UX_BIT(UX_SETUP_REMOTE_GPU))) ||
        ux_spec_machines(arena, spec, &machines, &(ux_error_t){0}) != UX_OK) {
        return;
    }
    find_gpu(setup, UX_SETUP_GPU, machines.local.machine);
    find_gpu(setup, UX_SETUP_REMOTE_GPU, machines.remote.machine);
    /* Two processes that each see one GPU both call it 0. */
    if (peer == UX_PEER_INTRA && setup->bus_ids[0] != setup->bus_ids[1] &&
        setup->values[UX_SETUP_GPU] == setup->values[UX_SETUP_REMOTE_GPU]) {
        setup->stated &= ~UX_BIT(UX_SETUP_REMOTE_GPU);
    }
}

/* A trace knows better than a file of settings. */
static bool is_stated(ux_arena_t *arena, const ux_spec_t *spec, const ux_spec_field_t *field)
{
    return ux_terms_uncited(arena, ux_spec_get(spec, field)).count > 0;
}

void ux_setup_apply(ux_arena_t *arena, const ux_setup_t *setup, ux_peer_t peer, ux_spec_t *spec)
{
    ux_setup_t own = *setup;
    if (own.traced) {
        fit_trace(arena, spec, peer, &own);
    }
    /* The user's word for this process holds for the peer too. */
    for (unsigned fact = UX_SETUP_GPU; fact < UX_SETUP_APART; fact += 2) {
        own.stated &= is_stated(arena, spec, ux_setup_field(fact)) ? ~UX_BIT(fact + 1) : ~0U;
    }
    if (ux_number_or(spec->connect, UX_CONNECT_LISTENER) != UX_CONNECT_LISTENER ||
        peer == UX_PEER_SELF) {
        own.stated &=
            ~(UX_BIT(UX_SETUP_CONNECT) | UX_BIT(UX_SETUP_END) | UX_BIT(UX_SETUP_SOCKET_DEVICE));
    }
    own.stated &= peer == UX_PEER_INTRA ? ~0U : ~UX_BIT(UX_SETUP_APART);
    UX_FOR_EACH_BIT (fact, own.stated) {
        const ux_spec_field_t *field = ux_setup_field(fact);
        if (!is_stated(arena, spec, field) && !(field->of_peer && peer == UX_PEER_SELF)) {
            ux_spec_put(spec, field,
                        fact == UX_SETUP_SOCKET_DEVICE
                            ? ux_term_text(arena, UX_READ, own.socket_device)
                            : ux_term_number(arena, UX_READ, own.values[fact]));
        }
    }
}

const ux_run_detail_t *ux_setup_details(ux_arena_t *arena, const ux_spec_t *spec, size_t *count_p)
{
    ux_run_detail_t *details = NULL;
    *count_p = 0;
    for (ux_setup_fact_t fact = 0; fact < UX_SETUP_COUNT; fact++) {
        const ux_spec_field_t *field = ux_setup_field(fact);
        const ux_term_t *term = ux_last(ux_spec_get(spec, field));
        if (term != NULL && term->provenance == UX_READ && term->citation == NULL &&
            !(fact == UX_SETUP_CONNECT && term->number == UX_CONNECT_ADDRESS)) {
            *UX_APPEND(arena, details, *count_p) = (ux_run_detail_t){
                ux_detail_name(arena, field), ux_term_spelling(arena, field, term)};
        }
    }
    return details;
}
