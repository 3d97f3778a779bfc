#include "tools/cli/caveats.h"

#include "engine/lanes/endpoint.h"
#include "policies/overlays/overlay.h"

ux_strings_t ux_caveats(ux_arena_t *arena, const ux_scenario_t *scenario,
                        const ux_prediction_t *prediction)
{
    ux_strings_t caveats = {0};
    const ux_endpoint_t *endpoint = prediction->endpoint;
    if (scenario->worker_id == UX_ID_UNKNOWN && (endpoint->reversed || endpoint->may_fail)) {
        ux_strings_addf(arena, &caveats,
                        "UCX is not repeatable here: it depends on the workers' random ids, and "
                        "with --worker-id %s %s",
                        endpoint->needs_higher_id ? "lower" : "higher",
                        endpoint->may_fail ? "the connection fails" : "it gets other lanes");
    }
    if (endpoint->locality != scenario->peer) {
        ux_strings_addf(arena, &caveats, "the peer is %s, but UCX takes it for %s",
                        ux_peer_names[scenario->peer], ux_peer_names[endpoint->locality]);
    }
    if (scenario->overlay != NULL) {
        ux_strings_addf(arena, &caveats, "these are no release's tables: the overlay %s applies",
                        scenario->overlay->name);
    }
    return caveats;
}
