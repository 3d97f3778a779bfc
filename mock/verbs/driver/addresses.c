/* Address handles, and whether a packet with an address arrives. */
#include "mock/verbs/driver/driver.h"

enum {
    ROCE_SOURCE_PORT = 0xc000,
    HAS_GLOBAL_HEADER = 1 << 30,
    SOURCE_INDEX_SHIFT = 20,
    NUMBER_MASK = 0xffffff
};

/* The kernel looks a RoCE address up, among those of the source's own family. */
bool hca_resolves(const ux_verbs_port_t *port, const struct ibv_ah_attr *attr)
{
    const bool from_ipv4 = attr->grh.sgid_index >= UX_VERBS_ROCE_GIDS / 2;
    return !ux_verbs_is_roce(port) ||
           (attr->is_global && from_ipv4 == (attr->grh.dgid.global.subnet_prefix == 0));
}

struct ibv_ah *ibv_create_ah(struct ibv_pd *pd, struct ibv_ah_attr *attr)
{
    const ux_verbs_port_t *port = hca_port(hca_adapter(pd->context), attr->port_num);
    if (port == NULL || !hca_resolves(port, attr)) {
        return hca_refuse(EINVAL);
    }
    hca_ah_t *handle = calloc(1, sizeof(*handle));
    if (handle == NULL) {
        return NULL;
    }
    const bool roce = ux_verbs_is_roce(port);
    handle->verbs = (struct ibv_ah){.context = pd->context, .pd = pd};
    handle->vector.rlid = htobe16(roce ? ROCE_SOURCE_PORT : attr->dlid);
    if (attr->is_global) {
        handle->vector.grh_gid_fl =
            htobe32((roce ? 0 : HAS_GLOBAL_HEADER) | attr->grh.sgid_index << SOURCE_INDEX_SHIFT);
    }
    if (attr->is_global || port->family == UX_FAMILY_EFA) {
        memcpy(handle->vector.rgid, attr->grh.dgid.raw, sizeof(handle->vector.rgid));
    }
    return &handle->verbs;
}

int ibv_destroy_ah(struct ibv_ah *ah)
{
    free(ah);
    return 0;
}

hca_address_t hca_read_vector(const struct mlx5_wqe_av *vector, bool is_long)
{
    hca_address_t address = {.number = be32toh(vector->dqp_dct) & NUMBER_MASK,
                             .key = be64toh(vector->key.dc_key),
                             .lid = be16toh(vector->rlid)};
    if (is_long) {
        address.global = be32toh(vector->grh_gid_fl) & HAS_GLOBAL_HEADER;
        memcpy(address.gid, vector->rgid, sizeof(address.gid));
    }
    return address;
}

hca_address_t hca_handle_address(const struct ibv_ah *ah, uint32_t number, uint32_t key)
{
    hca_address_t address = hca_read_vector(&((const hca_ah_t *)ah)->vector, true);
    address.number = number;
    address.key = key;
    return address;
}

static bool has_address(const ux_verbs_port_t *port, const hca_address_t *address)
{
    if (port->lid != 0) {
        return address->lid >> port->facts.lmc == port->lid >> port->facts.lmc;
    }
    for (unsigned i = 0; i < ux_verbs_gid_count(port); i++) {
        uint8_t gid[sizeof(address->gid)];
        ux_verbs_gid(port, i, gid);
        if (memcmp(gid, address->gid, sizeof(gid)) == 0) {
            return true;
        }
    }
    return false;
}

/* A connection answers to the address that it was given, so both ends need the right one. */
bool hca_reaches(const hca_endpoint_t *from, const hca_address_t *address, const hca_endpoint_t *to)
{
    const ux_verbs_port_t *near = &hca_description()->ports[from->port];
    const ux_verbs_port_t *far = &hca_description()->ports[to->port];
    const hca_service_t wanted = from->service == HCA_DC_INITIATOR ? HCA_DC_TARGET : from->service;
    return near->facts.active && far->facts.active && near->network == far->network &&
           has_address(far, address) && to->service == wanted &&
           (to->state == IBV_QPS_RTR || to->state == IBV_QPS_RTS) &&
           (wanted == HCA_RC ? has_address(near, &to->peer) : to->key == address->key);
}
