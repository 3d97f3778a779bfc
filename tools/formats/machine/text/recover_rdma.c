/* RDMA ports. Their links are found by running the model over candidates until it agrees. */
#include "policies/transports/rdma_port.h"
#include "tools/formats/machine/text/recover.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROCE_ADDRESS_SIZE = 17,
    SHORT_WITHOUT_DEVICE_MEMORY = 1024
};

/* What the dump has on one port. Any of the blocks may be NULL. */
typedef struct port {
    const char *name, *device; /* "mlx5_0", "mlx5_0:1" */
    const ux_dump_block_t *domain;
    const ux_dump_block_t *best; /* the interface with the most to tell */
    const char *item;
} port_t;

static const ux_dump_block_t *find_iface(const ux_dump_t *dump, const port_t *port,
                                         const char *transport)
{
    for (const ux_dump_block_t *block = dump->blocks; block < dump->blocks + dump->count; block++) {
        if (block->device != NULL && strcmp(block->name, transport) == 0 &&
            strcmp(block->device, port->device) == 0) {
            return block;
        }
    }
    return NULL;
}

static const char *const transports[] = {"rc_verbs", "rc_mlx5", "srd", "dc_mlx5",
                                         "ud_verbs", "ud_mlx5", NULL};

static const ux_dump_block_t *best_iface(const ux_dump_t *dump, const port_t *port)
{
    const ux_dump_block_t *best = NULL;
    for (const char *const *transport = transports; *transport != NULL; transport++) {
        const ux_dump_block_t *iface = find_iface(dump, port, *transport);
        if (iface != NULL && iface->finished && !iface->failed) {
            return iface;
        }
        best = iface != NULL && (best == NULL || iface->entry_count > best->entry_count) ? iface
                                                                                         : best;
    }
    return best;
}

static bool is_efa(const ux_dump_t *dump, const port_t *port)
{
    const bool named = ux_after_prefix(port->name, "rdmap") || ux_after_prefix(port->name, "efa");
    return find_iface(dump, port, "srd") != NULL ||
           (named && find_iface(dump, port, "rc_verbs") == NULL);
}

/* Each adapter that UCX knows has its own priority. */
static void recover_model(ux_recovery_t *recovery, const port_t *port, ux_nic_t *nic)
{
    const double priority = ux_dump_number(port->best, "device priority");
    if (is_efa(recovery->dump, port)) {
        nic->model = UX_NIC_EFA;
        return;
    }
    for (ux_nic_model_t model = 0; priority > 0 && model < UX_NIC_MODEL_COUNT; model++) {
        if (ux_adapter(model)->priority == priority) {
            nic->model = model;
            return;
        }
    }
    if (ux_after_prefix(port->name, "mlx4") != NULL) {
        nic->model = UX_NIC_CONNECTX_3;
    } else if (priority >= 0) {
        nic->model = ux_after_prefix(port->name, "mlx5")  ? UX_NIC_OTHER_MLX5
                     : ux_after_prefix(port->name, "rxe") ? UX_NIC_SOFT_ROCE
                                                          : UX_NIC_GENERIC;
    }
    ux_assume(recovery, port->item, "model");
}

/* The usual lane speed of an adapter, which wins wherever several links fit. */
static ux_lane_speed_t usual_speed(ux_nic_model_t model)
{
    if (model >= UX_NIC_CONNECTX_7) {
        return UX_SPEED_NDR;
    }
    return model >= UX_NIC_CONNECTX_6 ? UX_SPEED_HDR : UX_SPEED_EDR;
}

typedef struct nic_search {
    ux_recovery_t *recovery;
    const ux_dump_block_t *iface;
    ux_machine_t machine; /* with the candidate as its only device */
    ux_nic_t candidate, best;
    double best_error;
    bool exact;
} nic_search_t;

/* Bandwidth decides. Latency and paths, which old releases count otherwise, only break ties. */
static void try_candidate(nic_search_t *search)
{
    const ux_iface_t *model =
        ux_try_machine(search->recovery, &search->machine, search->iface->name);
    if (model == NULL) {
        return;
    }
    const double bandwidth = ux_dump_bandwidth(search->iface);
    const double off = fabs(model->bandwidth.shared / UX_MIB - bandwidth);
    const double late = fabs(model->latency.fixed * 1e9 - ux_dump_number(search->iface, "latency"));
    const bool exact = off <= 0.00501;
    const double error =
        (exact ? 0 : 1e-3 + off / bandwidth) + (late > 50 ? 1e-4 : 0) +
        (model->num_paths != ux_dump_number(search->iface, "device num paths") ? 1e-5 : 0);
    if (error < search->best_error) {
        search->best_error = error;
        search->best = search->candidate;
        search->exact = exact;
    }
}

static void try_links(nic_search_t *search)
{
    static const unsigned widths[] = {4, 2, 1, 8, 12};
    ux_nic_t *nic = &search->candidate;
    const ux_lane_speed_t usual = usual_speed(nic->model);
    const double paths = ux_dump_number(search->iface, "device num paths");
    const unsigned lags[] = {1, nic->link == UX_LINK_ROCE && paths > 1 && paths <= 8 ? paths : 1};
    for (size_t lag = 0; lag < (lags[1] == 1 ? 1 : 2); lag++) {
        for (size_t width = 0; width < UX_COUNT(widths); width++) {
            for (unsigned step = 0; step < UX_SPEED_COUNT && search->best_error > 0; step++) {
                nic->lag = lags[lag];
                nic->width = widths[width];
                nic->speed = (usual + step) % UX_SPEED_COUNT;
                try_candidate(search);
            }
        }
    }
}

/* The fastest link shows what the slot lets through. */
static bool caps_at_dumped_bandwidth(nic_search_t search)
{
    search.machine.nics = &search.candidate;
    search.candidate.width = 12;
    search.candidate.speed = UX_SPEED_COUNT - 1;
    search.best_error = INFINITY;
    try_candidate(&search);
    return search.exact;
}

/* A slow PCIe slot caps the bandwidth, and then hides the link's own. */
static void try_slots(nic_search_t *search)
{
    static const unsigned slots[][2] = {{3, 16}, {4, 16}, {5, 16}, {3, 8}, {3, 4}, {3, 2},
                                        {3, 1},  {2, 16}, {2, 8},  {2, 4}, {1, 4}};
    for (size_t i = 0; i < UX_COUNT(slots) && !search->exact; i++) {
        nic_search_t capped = *search;
        capped.machine.nics = &capped.candidate;
        capped.candidate.pci.generation = slots[i][0];
        capped.candidate.pci.width = slots[i][1];
        if (!caps_at_dumped_bandwidth(capped)) {
            continue;
        }
        try_links(&capped);
        if (capped.exact) {
            search->best = capped.best;
            search->exact = true;
        }
    }
}

static void recover_link(ux_recovery_t *recovery, const port_t *port, ux_nic_t *nic)
{
    const double mtu = ux_dump_number(port->best, "am_align_mtu");
    const double address_size = ux_dump_number(port->best, "device address");
    if (mtu == 256 || mtu == 512 || mtu == 1024 || mtu == 2048 || mtu == 4096) {
        nic->mtu = (unsigned)mtu;
    } else {
        ux_assume(recovery, port->item, "mtu");
    }
    const bool roce = address_size >= ROCE_ADDRESS_SIZE && nic->model != UX_NIC_EFA;
    nic->link = roce ? UX_LINK_ROCE : UX_LINK_INFINIBAND;
    if (address_size < 0) {
        ux_assume(recovery, port->item, "link");
    }
    nic->speed = usual_speed(nic->model);

    nic_search_t search = {recovery, port->best, *ux_machine_new(recovery->arena),
                           *nic,     *nic,       .best_error = INFINITY};
    search.machine.nics = &search.candidate;
    search.machine.nic_count = 1;
    if (ux_dump_bandwidth(port->best) > 0) {
        try_links(&search);
        try_slots(&search);
    }
    *nic = search.best;
    if (!search.exact || nic->pci.generation != 0) {
        ux_assume(recovery, port->item, "speed width");
    }
}

static void recover_registration(ux_recovery_t *recovery, const port_t *port, ux_nic_t *nic)
{
    const ux_dump_block_t *domain = port->domain;
    if (*ux_dump_text(domain, "memory types") == '\0') {
        ux_assume(recovery, port->item, "gpudirect devx odp");
        return;
    }
    const bool by_address =
        ux_dump_memory_has(domain, "cuda", "reg") || ux_dump_memory_has(domain, "rocm", "reg");
    nic->gpudirect = (by_address ? UX_GPUDIRECT_PEERMEM : 0) |
                     (strstr(ux_dump_text(domain, "register"), "dmabuf") ? UX_GPUDIRECT_DMABUF : 0);
    nic->odp = ux_dump_memory_has(domain, "host", "reg_nonblock") ? UX_ODP_V2 : UX_ODP_NONE;
    ux_assume(recovery, port->item, "odp");
    if (ux_adapter(nic->model)->traits & UX_ADAPTER_INDIRECT_ATOMICS) {
        nic->devx = *ux_dump_text(domain, "invalidation") != '\0';
    }
}

/* What an interface does not list, it lacks, unless the list is cut short. */
static void recover_abilities(ux_recovery_t *recovery, const port_t *port, ux_nic_t *nic)
{
    const ux_dump_t *dump = recovery->dump;
    const ux_dump_block_t *best = port->best, *rc_mlx5 = find_iface(dump, port, "rc_mlx5");
    const bool whole = best != NULL && best->finished && !best->failed;
    if (whole && strcmp(best->name, "srd") == 0) {
        nic->rdma_read = *ux_dump_text(best, "get_zcopy") != '\0';
        nic->rdma_write = *ux_dump_text(best, "put_zcopy") != '\0';
    }
    if (whole && ux_after_prefix(best->name, "ud_") == NULL) {
        const char *domain = ux_dump_text(best, "domain");
        nic->atomics = *domain == '\0'              ? UX_ATOMICS_NONE
                       : strcmp(domain, "cpu") == 0 ? UX_ATOMICS_PCI
                                                    : UX_ATOMICS_DEVICE;
    } else if (nic->model != UX_NIC_EFA) {
        ux_assume(recovery, port->item, "atomics");
    }
    if (rc_mlx5 != NULL && rc_mlx5->finished && !rc_mlx5->failed) {
        nic->dc = find_iface(dump, port, "dc_mlx5") != NULL;
        nic->device_memory = ux_dump_number(rc_mlx5, "put_short") > SHORT_WITHOUT_DEVICE_MEMORY ||
                             ux_dump_memory_has(port->domain, "rdma", "alloc");
        ux_assume(recovery, port->item, "tag_matching");
    } else if (ux_nic_driver(nic) == UX_DRIVER_MLX5) {
        ux_assume(recovery, port->item, "dc device_memory tag_matching");
    }
}

static void recover_port(ux_recovery_t *recovery, port_t *port, ux_nic_t *nic)
{
    port->best = best_iface(recovery->dump, port);
    recover_model(recovery, port, nic);
    recover_link(recovery, port, nic);
    recover_registration(recovery, port, nic);
    recover_abilities(recovery, port, nic);
    ux_assume(recovery, port->item, "pci.path pci.numa fabric");
}

typedef struct ports {
    port_t *items;
    size_t count;
} ports_t;

/* The ports of one adapter stay neighbours. */
static void add_port(ux_arena_t *arena, ports_t *ports, port_t port)
{
    size_t at = ports->count;
    for (size_t i = 0; i < ports->count; i++) {
        if (strcmp(ports->items[i].name, port.name) == 0) {
            if (*port.device == '\0' || strcmp(ports->items[i].device, port.device) == 0) {
                return;
            }
            at = i + 1;
        }
    }
    (void)UX_APPEND(arena, ports->items, ports->count);
    memmove(&ports->items[at + 1], &ports->items[at], (ports->count - 1 - at) * sizeof(port));
    ports->items[at] = port;
}

/* An adapter whose ports are all down has a domain and no interface, and so no device. */
static ports_t find_ports(ux_arena_t *arena, const ux_dump_t *dump)
{
    ports_t ports = {0};
    const ux_dump_block_t *domain = NULL;
    for (size_t i = 0; i < dump->count && ports.count <= UX_MAX_NICS; i++) {
        const ux_dump_block_t *block = &dump->blocks[i];
        if (block->device == NULL) {
            domain = block;
            if (*block->name != '\0' && strcmp(ux_dump_text(block, "component"), "ib") == 0 &&
                (block->failed || !block->finished)) {
                add_port(arena, &ports, (port_t){block->name, "", .domain = block});
            }
        } else if (ux_name_index(transports, block->name) >= 0 && strchr(block->device, ':')) {
            const char *name = ux_strndup(arena, block->device, strcspn(block->device, ":"));
            const bool own = domain != NULL && (!*domain->name || strcmp(domain->name, name) == 0);
            add_port(arena, &ports, (port_t){name, block->device, .domain = own ? domain : NULL});
        }
    }
    return ports;
}

ux_status_t ux_recover_nics(ux_recovery_t *recovery, ux_error_t *error)
{
    ux_arena_t *arena = recovery->arena;
    ux_machine_t *machine = recovery->machine;
    const ports_t ports = find_ports(arena, recovery->dump);
    if (ports.count > UX_MAX_NICS) {
        return ux_fail(error, UX_BAD_INPUT, "more RDMA ports than the limit of %d", UX_MAX_NICS);
    }
    ux_nic_t *nics = UX_NEW_ARRAY(arena, ux_nic_t, ports.count);
    machine->nics = nics;
    machine->nic_count = ports.count;
    for (size_t i = 0; i < ports.count; i++) {
        const char *colon = strchr(ports.items[i].device, ':');
        ux_object_init(arena, &ux_nic_schema, &nics[i]);
        nics[i].name = ports.items[i].name;
        if (colon != NULL && ux_field_parse(arena, ux_field_find(&ux_nic_schema, "port"), &nics[i],
                                            colon[1] != '\0' ? colon + 1 : "1", error) != UX_OK) {
            return ux_fail_at(error, ux_format(arena, "the port of %s", ports.items[i].device));
        }
    }
    const ux_field_t *list = ux_field_find(&ux_machine_schema, "nics");
    for (size_t i = 0; i < ports.count; i++) {
        port_t *port = &ports.items[i];
        port->item = ux_fact_name(arena, "nics", ux_list_label(arena, list, machine, i));
        nics[i].active = *port->device != '\0' || port->domain == NULL || !port->domain->failed;
        if (nics[i].active) {
            recover_port(recovery, port, &nics[i]);
        } else {
            recover_registration(recovery, port, &nics[i]);
        }
        const bool second_port = i > 0 && strcmp(nics[i - 1].name, nics[i].name) == 0;
        nics[i].pci.path =
            second_port ? nics[i - 1].pci.path : ux_recover_place(recovery, port->best);
    }
    return UX_OK;
}
