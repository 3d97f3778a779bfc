/* Models ucp_worker_select_best_ifaces. */
#include "engine/resources/score.h"
#include "engine/resources/steps.h"

/* The capabilities that a substitute must have too, given what this process can ever do. */
static uint64_t relevant_caps(const ux_worker_t *worker)
{
    const ux_settings_t *settings = worker->settings;
    uint64_t idle =
        UX_CAP_CONNECT_TO_IFACE | UX_CAP_CONNECT_TO_EP | UX_CAP_EP_CHECK | UX_CAP_EP_KEEPALIVE;
    if (!(worker->features & UX_FEATURE_TAG)) {
        idle |= UX_CAP_TAG_EAGER_SHORT | UX_CAP_TAG_EAGER_BCOPY | UX_CAP_TAG_EAGER_ZCOPY |
                UX_CAP_TAG_RNDV_ZCOPY;
    }
    if (!ux_may_put(worker)) {
        idle |= UX_CAPS_PUT;
    }
    if (!ux_uses_rma(worker) && !ux_setting_is(settings, "RNDV_SCHEME", "auto") &&
        !ux_setting_is(settings, "RNDV_SCHEME", "get_zcopy")) {
        idle |= UX_CAP_GET_SHORT | UX_CAP_GET_BCOPY | UX_CAP_GET_ZCOPY;
    }
    return ~idle;
}

static bool can_do_all(const ux_worker_t *worker, const ux_iface_t *rival, const ux_iface_t *iface,
                       uint64_t relevant)
{
    return ux_has_all(rival->caps, iface->caps & relevant) &&
           ux_has_all(rival->atomic32_ops, iface->atomic32_ops) &&
           ux_has_all(rival->atomic32_fetch_ops, iface->atomic32_fetch_ops) &&
           ux_has_all(rival->atomic64_ops, iface->atomic64_ops) &&
           ux_has_all(rival->atomic64_fetch_ops, iface->atomic64_fetch_ops) &&
           (rival->max_num_eps >= worker->num_eps || iface->max_num_eps < worker->num_eps) &&
           (ux_iface_keeps_alive(rival) || !ux_iface_keeps_alive(iface));
}

static bool is_no_slower(const ux_worker_t *worker, const ux_resource_t *rival,
                         const ux_resource_t *resource)
{
    return rival->iface->overhead <= resource->iface->overhead &&
           ux_worker_bandwidth(worker, rival->bandwidth) >=
               ux_worker_bandwidth(worker, resource->bandwidth) &&
           ux_rank_compare(ux_worker_latency(worker, resource->latency), rival->iface->priority,
                           ux_worker_latency(worker, rival->latency),
                           resource->iface->priority) >= 0;
}

/* Of two equals, the first is closed: its rival is still open when it is judged. */
void ux_close_outdone(ux_worker_t *worker, ux_iface_outcome_t *outcomes)
{
    const uint64_t relevant = relevant_caps(worker);
    for (unsigned i = 0; i < worker->resource_count; i++) {
        const ux_resource_t *resource = &worker->resources[i];
        UX_FOR_EACH_MEMBER (other, worker->open & ~ux_set_of(i)) {
            const ux_resource_t *rival = &worker->resources[other];
            if (rival->device == resource->device &&
                can_do_all(worker, rival->iface, resource->iface, relevant) &&
                is_no_slower(worker, rival, resource)) {
                ux_iface_outcome_t *outcome = &outcomes[resource->iface - worker->uct->ifaces];
                outcome->fate = UX_IFACE_OUTDONE;
                outcome->outdone_by = other;
                worker->open &= ~ux_set_of(i);
                break;
            }
        }
    }
}
