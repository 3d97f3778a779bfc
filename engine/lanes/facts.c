#include "engine/lanes/facts.h"

#include "engine/lanes/conditions.h"
#include "engine/resources/profile.h"
#include "engine/settings/settings.h"

#include <string.h>

static void add_to_sets(ux_set_t *sets, uint32_t types, ux_set_t resources)
{
    UX_FOR_EACH_BIT (type, types & (UX_BIT(UX_MEM_COUNT) - 1)) {
        sets[type] |= resources;
    }
}

/* Models ucp_context_memaccess_tl_bitmap: a domain that works with keys has to register. */
static uint32_t movable_types(const ux_worker_t *worker, const ux_md_t *md)
{
    const ux_wireup_profile_t *profile = worker->release->wireup;
    if (!profile->lanes_need_registration && !(md->flags & (UX_MD_NEED_MEMH | UX_MD_NEED_RKEY))) {
        return md->access_types;
    }
    const bool dmabuf = profile->lanes_use_dmabuf && (md->flags & UX_MD_REG_DMABUF);
    return md->reg_types | (dmabuf ? worker->dmabuf_types : 0);
}

static void group_by_transport(ux_arena_t *arena, const ux_worker_t *worker, ux_lane_facts_t *facts)
{
    ux_set_t *sets = ux_alloc_uninit(arena, worker->resource_count * sizeof(*sets));
    for (ux_set_t left = worker->open; left != 0;) {
        const char *name = worker->resources[ux_set_first(left)].iface->transport;
        ux_set_t alike = 0;
        UX_FOR_EACH_MEMBER (index, left) {
            const char *other = worker->resources[index].iface->transport;
            if (other == name || (other[0] == name[0] && strcmp(other, name) == 0)) {
                alike |= ux_set_of(index);
            }
        }
        sets[facts->transport_count++] = alike;
        left &= ~alike;
    }
    facts->transports = sets;
}

/* The pipelined schemes ask nothing of a lane, and so accept lanes that they then cannot use. */
static void read_scheme(const ux_settings_t *settings, ux_lane_facts_t *facts)
{
    static const struct {
        const char *name;
        uint32_t needs;
        unsigned peer_needs;
        bool uses_rma;
    } schemes[] = {
        {"auto", 1U << UX_IF_SOME_ZCOPY, 1U << UX_OFFER_PUT_OR_GET, true},
        {"get_zcopy", 1U << UX_IF_GET_ZCOPY, 1U << UX_OFFER_GET, true},
        {"put_zcopy", 1U << UX_IF_PUT_ZCOPY, 1U << UX_OFFER_PUT, true},
        {"am", 0, 0, false},
        {"rkey_ptr", 0, 0, false},
    };
    facts->scheme_uses_rma = true;
    for (size_t i = 0; i < UX_COUNT(schemes); i++) {
        if (ux_setting_is(settings, "RNDV_SCHEME", schemes[i].name)) {
            facts->scheme_is_auto = i == 0;
            facts->scheme_needs = schemes[i].needs;
            facts->scheme_peer_needs = schemes[i].peer_needs;
            facts->scheme_uses_rma = schemes[i].uses_rma;
            return;
        }
    }
}

const ux_lane_facts_t *ux_lane_facts_gather(ux_arena_t *arena, const ux_worker_t *worker)
{
    const ux_settings_t *settings = worker->settings;
    ux_lane_facts_t *facts = UX_NEW(arena, ux_lane_facts_t);
    facts->eager_rails = ux_setting_int(settings, "MAX_EAGER_RAILS");
    facts->rndv_rails = ux_setting_int(settings, "MAX_RNDV_RAILS");
    facts->rma_rails = ux_setting_int(settings, "MAX_RMA_RAILS");
    facts->max_ratio = ux_setting_double(settings, "MULTI_LANE_MAX_RATIO");
    facts->path_ratio = ux_setting_double(settings, "MULTI_PATH_RATIO");
    facts->all_to_all = ux_setting_bool(settings, "CONNECT_ALL_TO_ALL");
    read_scheme(settings, facts);

    const bool memtype_copy = !ux_setting_is_set(settings, "MEMTYPE_COPY_ENABLE") ||
                              ux_setting_bool(settings, "MEMTYPE_COPY_ENABLE");
    uint32_t *met = ux_alloc_uninit(arena, worker->resource_count * sizeof(*met));
    for (unsigned i = 0; i < worker->resource_count; i++) {
        met[i] = ux_conditions_met(worker, i, memtype_copy);
    }
    facts->met = met;

    for (unsigned md = 0; md < worker->domain_count; md++) {
        const ux_md_t *attr = worker->domains[md].attr;
        const ux_set_t resources = worker->domains[md].resources & worker->open;
        add_to_sets(facts->accessing, attr->access_types, resources);
        add_to_sets(facts->moving, movable_types(worker, attr), resources);
        add_to_sets(facts->allocating, attr->alloc_types, resources);
    }
    group_by_transport(arena, worker, facts);
    return facts;
}
