/* Opens each adapter as UCX would: its memory domain, and the transports that each port gets. */
#include "policies/transports/rdma.h"

#include "policies/releases/host.h"
#include "policies/transports/rdma_port.h"

#include <string.h>

enum {
    MAX_PORTS = 2, /* UCX ignores an adapter's further ports */
    NAME_PRIORITY = 20
};

/* Why a port lacks a transport, or NULL if it has it. */
typedef const char *obstacle_t(const ux_port_t *port);

typedef struct transport {
    const char *name;
    obstacle_t *obstacle;
    void (*model)(const ux_port_t *port);
} transport_t;

static const char *no_obstacle(const ux_port_t *port)
{
    (void)port;
    return NULL;
}

static const char *rc_verbs_obstacle(const ux_port_t *port)
{
    return port->nic->model == UX_NIC_EFA ? "EFA has no reliable connections" : NULL;
}

static const char *ud_mlx5_obstacle(const ux_port_t *port)
{
    if (ux_nic_driver(port->nic) != UX_DRIVER_MLX5) {
        return "the adapter has no mlx5 driver";
    }
    if (port->access < UX_ACCESS_MLX5_DV) {
        return "UCX_MODULES or UCX_IB_MLX5_DV leaves the adapter to plain verbs";
    }
    return port->profile->unknown_models >> port->nic->model & 1
               ? "this release does not know the adapter"
               : NULL;
}

static const char *rc_mlx5_obstacle(const ux_port_t *port)
{
    if (port->nic->link == UX_LINK_ROCE &&
        !ux_setting_bool(port->builder->settings, "IB_ETH_PAUSE_ON")) {
        return "UCX_IB_ETH_PAUSE_ON=n rules it out on RoCE";
    }
    return ud_mlx5_obstacle(port);
}

static const char *dc_mlx5_obstacle(const ux_port_t *port)
{
    const ux_nic_t *nic = port->first;
    const unsigned needed = (nic->link == UX_LINK_ROCE ? UX_ADAPTER_DC_V2 : 0) |
                            (nic->lag > 1 ? UX_ADAPTER_DC_ON_BOND : 0);
    const char *reason = rc_mlx5_obstacle(port);
    if (reason == NULL && !(nic->dc && ux_has_all(port->adapter.traits, needed))) {
        return "the adapter has no DC on this link";
    }
    return reason;
}

static const char *srd_obstacle(const ux_port_t *port)
{
    if (port->nic->model != UX_NIC_EFA) {
        return "the adapter is not an EFA device";
    }
    return port->access == UX_ACCESS_EFA ? NULL : "UCX has no efa module, or does not load it";
}

enum {
    RC_VERBS,
    UD_VERBS,
    DC_MLX5,
    RC_MLX5,
    UD_MLX5,
    SRD,
    TRANSPORT_COUNT
};

static const transport_t transports[TRANSPORT_COUNT] = {
    [RC_VERBS] = {"rc_verbs", rc_verbs_obstacle, ux_model_rc_verbs},
    [UD_VERBS] = {"ud_verbs", no_obstacle, ux_model_ud_verbs},
    [DC_MLX5] = {"dc_mlx5", dc_mlx5_obstacle, ux_model_dc_mlx5},
    [RC_MLX5] = {"rc_mlx5", rc_mlx5_obstacle, ux_model_rc_mlx5},
    [UD_MLX5] = {"ud_mlx5", ud_mlx5_obstacle, ux_model_ud_mlx5},
    [SRD] = {"srd", srd_obstacle, ux_model_srd},
};

/* For each transport, whether any port has it, and else the most telling reason. */
typedef struct census {
    bool present[TRANSPORT_COUNT];
    const char *reasons[TRANSPORT_COUNT];
    const char *general_reason;
} census_t;

/* Models uct_ib_component_md_open. */
static ux_rdma_access_t choose_access(const ux_builder_t *builder, const ux_nic_t *nic)
{
    const ux_rdma_profile_t *profile = builder->release->rdma;
    const ux_nic_driver_t driver = ux_nic_driver(nic);
    if (driver == UX_DRIVER_EFA && profile->srd != UX_SRD_NONE &&
        ux_module_enabled(builder, "efa")) {
        return UX_ACCESS_EFA;
    }
    if (driver != UX_DRIVER_MLX5 ||
        (profile->separate_modules && !ux_module_enabled(builder, "mlx5"))) {
        return UX_ACCESS_VERBS;
    }
    if (nic->devx && ux_setting_ternary(builder->settings, "IB_MLX5_DEVX") != UX_NO) {
        return UX_ACCESS_MLX5_DEVX;
    }
    return ux_setting_ternary(builder->settings, "IB_MLX5_DV") == UX_NO ? UX_ACCESS_VERBS
                                                                        : UX_ACCESS_MLX5_DV;
}

/* Models uct_ib_md_set_pci_bw. */
static double pci_bandwidth(const ux_builder_t *builder, const ux_nic_t *nic)
{
    const ux_list_t overrides = ux_setting_list(builder->arena, builder->settings, "IB_PCI_BW");
    const size_t length = strlen(nic->name);
    double bandwidth = UX_SETTING_AUTO;
    for (size_t i = 0; i < overrides.count; i++) {
        const char *item = overrides.items[i];
        if (strncmp(item, nic->name, length) == 0 && item[length] == ':' &&
            ux_parse_bandwidth(item + length + 1, &bandwidth)) {
            break;
        }
    }
    return bandwidth == UX_SETTING_AUTO ? ux_link_bandwidth(builder, &nic->pci) : bandwidth;
}

static ux_port_t open_adapter(ux_builder_t *builder, const ux_nic_t *nic)
{
    ux_port_t port = {
        .builder = builder,
        .profile = builder->release->rdma,
        .nic = nic,
        .first = nic,
        .access = choose_access(builder, nic),
        .adapter = *ux_adapter(nic->model),
        .sys_dev = UX_NO_DEVICE,
        .pci_bandwidth = pci_bandwidth(builder, nic),
    };
    if (port.profile->unknown_models >> nic->model & 1) {
        port.adapter.priority = 0;
    }
    return port;
}

/* Models uct_ib_mlx5dv_check_direct_nic. */
static void offer_direct_path(const ux_port_t *port, size_t port_count)
{
    bool active = !port->profile->direct_path_needs_port;
    for (size_t i = 0; i < port_count; i++) {
        active |= port->nic[i].active;
    }
    if (active && port->access >= UX_ACCESS_MLX5_DV &&
        ux_setting_bool(port->builder->settings, "IB_DIRECT_NIC")) {
        ux_offer_direct_path(
            port->builder, port->sys_dev,
            ux_add_device(port->builder, &port->nic->direct_pci, UINT64_MAX, NULL, 0));
    }
}

static void add_interfaces(ux_port_t *port, size_t port_count, census_t *census)
{
    static const unsigned one_module_order[] = {DC_MLX5, RC_VERBS, RC_MLX5, UD_VERBS, UD_MLX5, SRD};
    ux_port_t ports[MAX_PORTS];
    size_t active = 0;
    for (const ux_nic_t *nic = port->nic; nic < port->nic + port_count; nic++) {
        if (!nic->active || nic->port > MAX_PORTS || active == MAX_PORTS) {
            continue;
        }
        ports[active] = *port;
        ports[active].nic = nic;
        ports[active].name = ux_format(port->builder->arena, "%s:%u", nic->name, nic->port);
        ports[active].speed = UX_MIN(nic->speed, port->profile->fastest_speed);
        if (ux_subnet_filter_admits(&ports[active])) {
            active++;
        } else {
            census->general_reason = "no active port is on the subnet of UCX_IB_SUBNET_PREFIX";
        }
    }
    for (unsigned i = 0; i < TRANSPORT_COUNT; i++) {
        const unsigned id = port->profile->separate_modules ? i : one_module_order[i];
        for (size_t j = 0; j < active; j++) {
            census->reasons[id] = transports[id].obstacle(&ports[j]);
            if (census->reasons[id] == NULL) {
                census->present[id] = true;
                transports[id].model(&ports[j]);
            }
        }
    }
}

/* UCX starts with these mixtures, and fails or crashes only when it makes a queue pair. */
static ux_status_t refuse_mixed_objects(const ux_port_t *port, ux_error_t *error)
{
    if (((UX_MADE_WITH_DEVX(port, "cq") || UX_MADE_WITH_DEVX(port, "rcsrq")) &&
         !UX_MADE_WITH_DEVX(port, "rcqp")) ||
        (UX_MADE_WITH_DEVX(port, "dcsrq") && !UX_MADE_WITH_DEVX(port, "dct"))) {
        return ux_fail(
            error, UX_BAD_INPUT,
            "UCX_IB_MLX5_DEVX_OBJECTS with cq or rcsrq but no rcqp, or with dcsrq but no "
            "dct, is not modelled, and %s reads it",
            port->nic->name);
    }
    return UX_OK;
}

/* The module that is loaded last is asked first, and mlx5 fails any adapter that must have DEVX. */
static bool escapes_devx(const ux_port_t *port)
{
    const ux_builder_t *builder = port->builder;
    const char *efa = strstr(builder->machine->modules, "ib_efa");
    return port->access == UX_ACCESS_EFA &&
           !(builder->release->host->modules_in_directory_order && efa != NULL &&
             strstr(efa, "ib_mlx5") != NULL && ux_module_enabled(builder, "mlx5"));
}

static ux_status_t add_adapter(ux_builder_t *builder, const ux_nic_t *nic, size_t port_count,
                               census_t *census, ux_error_t *error)
{
    ux_port_t port = open_adapter(builder, nic);
    if (nic->model == UX_NIC_EFA && port.profile->srd == UX_SRD_NONE) {
        census->general_reason = "this release passes over EFA devices";
        return UX_OK;
    }
    if (port.access == UX_ACCESS_VERBS && *ux_setting_text(builder->settings, "IB_DEVICE_SPECS")) {
        return ux_fail(error, UX_BAD_INPUT, "UCX_IB_DEVICE_SPECS is not modelled, and %s reads it",
                       nic->name);
    }
    UX_TRY(refuse_mixed_objects(&port, error));
    UX_TRY(ux_refuse_roce_addresses(builder, nic, port_count, error));
    if (port.access != UX_ACCESS_MLX5_DEVX && !escapes_devx(&port) &&
        ux_setting_ternary(builder->settings, "IB_MLX5_DEVX") == UX_YES) {
        census->general_reason = "UCX_IB_MLX5_DEVX=y, but the adapter has no DEVX";
        return UX_OK;
    }
    port.sys_dev = ux_add_device(builder, &nic->pci, UINT64_MAX, nic->name, NAME_PRIORITY);
    offer_direct_path(&port, port_count);
    if (!ux_subnet_filter_is_valid(&port)) {
        census->general_reason = "UCX_IB_SUBNET_PREFIX is not four hexadecimal numbers";
    } else if (ux_rdma_add_domain(&port)) {
        add_interfaces(&port, port_count, census);
    } else {
        census->general_reason = "UCX_IB_GPU_DIRECT_RDMA=y, but the adapter has no GPUDirect";
    }
    return UX_OK;
}

/* They have no transport that carries our operations. Models uct_ib_mlx5_gga_md_open. */
static void add_gga_domains(ux_builder_t *builder)
{
    const ux_rdma_profile_t *profile = builder->release->rdma;
    if (!profile->gga_on_every_adapter ||
        (profile->separate_modules && !ux_module_enabled(builder, "mlx5")) ||
        ux_settings_refusal(builder, "md:gga") != NULL ||
        ux_setting_ternary(builder->settings, "GGA_MLX5_DEVX") == UX_NO) {
        return;
    }
    const ux_nic_t *nics = builder->machine->nics;
    for (const ux_nic_t *nic = nics; nic < nics + builder->machine->nic_count; nic++) {
        if (nic->devx && ux_nic_driver(nic) == UX_DRIVER_MLX5 &&
            (nic == nics || strcmp(nic->name, nic[-1].name) != 0)) {
            ux_port_t port = open_adapter(builder, nic);
            port.gga = true;
            port.access = UX_ACCESS_MLX5_DEVX;
            ux_add_device(builder, &nic->pci, UINT64_MAX, nic->name, NAME_PRIORITY);
            ux_rdma_add_domain(&port);
        }
    }
}

/* Models uct_ib_query_md_resources. */
ux_status_t ux_model_rdma(ux_builder_t *builder, ux_error_t *error)
{
    const ux_nic_t *nics = builder->machine->nics;
    const size_t count = builder->machine->nic_count;
    const char *refusal =
        count == 0 ? "the machine has no RDMA adapter" : ux_settings_refusal(builder, "md:ib");
    census_t census = {.general_reason = refusal != NULL ? refusal : "no RDMA port is active"};
    for (size_t first = 0, end = 0; refusal == NULL && first < count; first = end) {
        while (end < count && strcmp(nics[end].name, nics[first].name) == 0) {
            end++;
        }
        UX_TRY(add_adapter(builder, &nics[first], end - first, &census, error));
    }
    if (count != 0) {
        add_gga_domains(builder);
    }
    if (builder->release->rdma->srd == UX_SRD_NONE) {
        census.reasons[SRD] = "this release does not have it";
    }
    for (size_t i = 0; i < TRANSPORT_COUNT; i++) {
        if (!census.present[i]) {
            ux_add_absence(builder, transports[i].name,
                           census.reasons[i] != NULL ? census.reasons[i] : census.general_reason);
        }
    }
    return UX_OK;
}
