#include "policies/warnings/strays.h"

#include "engine/base/each.h"
#include "engine/lanes/selection.h"

#include <string.h>

static void note_port(ux_arena_t *arena, const ux_worker_t *worker, unsigned index,
                      ux_strings_t *notes)
{
    const char *own = worker->resources[index].iface->device;
    const char *given = ux_address_port(worker, worker->open, index)->device;
    if (strcmp(given, own) != 0) {
        ux_strings_addf(arena, notes,
                        "UCX gives out the address of %s for %s too, so packets can go astray; "
                        "name only one of them in UCX_NET_DEVICES",
                        given, own);
    }
}

static void note_fate(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_strings_t *notes)
{
    const ux_fate_t lower = ux_wireup_fate(endpoint, false),
                    higher = ux_wireup_fate(endpoint, true);
    const ux_fate_t worst = higher.delivery > lower.delivery ? higher : lower;
    if (worst.delivery == UX_DELIVERED) {
        return;
    }
    const char *when = lower.delivery > higher.delivery   ? " if this worker draws the lower id"
                       : higher.delivery > lower.delivery ? " if this worker draws the higher id"
                                                          : "";
    ux_strings_addf(arena, notes, "UCX %s%s: %s",
                    worst.delivery == UX_LOST ? "cannot connect" : "may fail to connect", when,
                    ux_fate_text(arena, worst));
}

static bool is_in_a_row(const ux_tables_t *tables, const ux_iface_t *iface)
{
    bool found = false;
    UX_FOR_EACH (table, tables->tables, tables->table_count) {
        UX_FOR_EACH (row, table->ranges, table->range_count) {
            UX_FOR_EACH (lane, row->lanes.items, row->lanes.count) {
                found |= strcmp(lane->device, iface->device) == 0 &&
                         strcmp(lane->transport, iface->transport) == 0;
            }
        }
    }
    return found;
}

void ux_add_crossings(ux_arena_t *arena, const ux_endpoint_t *endpoint, const ux_tables_t *tables,
                      ux_strings_t *hazards)
{
    UX_FOR_EACH (exchange, endpoint->exchanges, endpoint->exchanges != NULL ? 2 : 0) {
        const ux_endpoint_t *asker = exchange->asker;
        for (unsigned i = 0; asker != NULL && i < asker->lane_count; i++) {
            const ux_lane_t *lane = &asker->lanes[i];
            const ux_resource_t *end = ux_mistaken_partner(exchange, i);
            if (end != NULL &&
                (lane->roles &
                 (UX_BIT(UX_ROLE_RMA) | UX_BIT(UX_ROLE_RMA_BW) | UX_BIT(UX_ROLE_AMO))) &&
                (is_in_a_row(tables, lane->resource->iface) || is_in_a_row(tables, end->iface))) {
                ux_strings_addf(
                    arena, hazards,
                    "UCX can join a lane from %s to the other end's %s, but give it "
                    "the keys of %s; remote access on it can then fail, which naming one "
                    "adapter in UCX_NET_DEVICES avoids",
                    lane->resource->iface->device, end->iface->device,
                    ux_far_iface(asker, lane)->device);
                return;
            }
        }
    }
}

bool ux_add_strays(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_strings_t *hazards)
{
    ux_strings_t notes = {0};
    UX_FOR_EACH_MEMBER (index, endpoint->record->wireup_resources) {
        note_port(arena, endpoint->worker, index, &notes);
    }
    UX_FOR_EACH (lane, endpoint->lanes, endpoint->lane_count) {
        const ux_iface_t *near = lane->resource->iface;
        const ux_iface_t *far = ux_far_iface(endpoint, lane);
        note_port(arena, endpoint->remote, lane->remote_resource, &notes);
        if (!ux_iface_is_wired(near, far)) {
            ux_strings_addf(arena, &notes,
                            "UCX connects %s to the peer's %s, which is on another fabric, so "
                            "packets can go astray; it then fails, hangs or times out, which "
                            "UCX_NET_DEVICES can avoid",
                            near->device, far->device);
        }
    }
    note_fate(arena, endpoint, &notes);
    for (size_t i = 0; i < notes.count; i++) {
        ux_strings_add_once(arena, hazards, notes.items[i]);
    }
    return notes.count > 0;
}
