#include "engine/resources/report.h"

#include "engine/resources/filter.h"

#include <string.h>

const char *ux_worker_quote_setting(ux_arena_t *arena, const ux_worker_t *worker, const char *name)
{
    return ux_format(arena, "UCX_%s=%s", name, ux_setting_text(worker->settings, name));
}

const char *ux_worker_explain_iface(ux_arena_t *arena, const ux_worker_t *worker, size_t index)
{
    const ux_iface_outcome_t *outcome = &worker->outcomes[index];
    const char *devices = ux_device_settings[worker->uct->ifaces[index].device_type];
    switch ((ux_iface_fate_t)outcome->fate) {
    case UX_IFACE_AUXILIARY:
        return ux_format(arena, "%s leaves it only for wireup and keepalive",
                         ux_worker_quote_setting(arena, worker, "TLS"));
    case UX_IFACE_NOT_IN_TLS:
        return ux_format(arena, "%s excludes it", ux_worker_quote_setting(arena, worker, "TLS"));
    case UX_IFACE_NOT_IN_DEVICES:
        return ux_format(arena, "%s excludes it", ux_worker_quote_setting(arena, worker, devices));
    case UX_IFACE_OVER_MD_LIMIT:
        return ux_format(arena, "%s is used up by earlier devices",
                         ux_worker_quote_setting(arena, worker, "MAX_COMPONENT_MDS"));
    case UX_IFACE_OUTDONE:
        return ux_format(arena, "%s closes it in favour of %s on the same device",
                         ux_worker_quote_setting(arena, worker, "UNIFIED_MODE"),
                         worker->resources[outcome->outdone_by].iface->transport);
    case UX_IFACE_USED:
        break;
    }
    return NULL;
}

const char *ux_worker_explain_transport(ux_arena_t *arena, const ux_worker_t *worker,
                                        const char *transport)
{
    const ux_uct_t *uct = worker->uct;
    for (size_t i = 0; i < uct->iface_count; i++) {
        if (strcmp(uct->ifaces[i].transport, transport) == 0 &&
            worker->outcomes[i].fate != UX_IFACE_USED) {
            return ux_worker_explain_iface(arena, worker, i);
        }
    }
    for (size_t i = 0; i < uct->absence_count; i++) {
        if (strcmp(uct->absences[i].transport, transport) == 0) {
            return uct->absences[i].reason;
        }
    }
    return "UCX finds no device for it";
}

static const char *report_absent(ux_arena_t *arena, const ux_worker_t *worker, const char *text)
{
    const ux_filter_t filter = ux_filter_read(arena, worker);
    for (size_t i = 0; i < worker->uct->absence_count; i++) {
        const ux_absence_t *absence = &worker->uct->absences[i];
        if (filter.transports.mode == UX_LIST_ALLOW &&
            ux_filter_transport(&filter, absence->transport) != UX_IFACE_NOT_IN_TLS) {
            text = ux_format(arena, "%s\n  %s: %s", text, absence->transport, absence->reason);
        }
    }
    return text;
}

const char *ux_report_transports(ux_arena_t *arena, const ux_worker_t *worker, ux_reason_fn *reason,
                                 const void *context)
{
    const ux_iface_t *ifaces = worker->uct->ifaces;
    const size_t count = worker->uct->iface_count;
    const char **unreported = UX_NEW_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        unreported[i] = reason(arena, context, i);
    }

    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        if (unreported[i] == NULL) {
            continue;
        }
        size_t alike = 0;
        for (size_t j = i + 1; j < count; j++) {
            if (unreported[j] != NULL && strcmp(ifaces[j].transport, ifaces[i].transport) == 0 &&
                strcmp(unreported[j], unreported[i]) == 0) {
                unreported[j] = NULL;
                alike++;
            }
        }
        text = ux_format(arena, "%s\n  %s/%s%s: %s", text, ifaces[i].transport, ifaces[i].device,
                         alike > 0 ? ux_format(arena, " and %zu more", alike) : "", unreported[i]);
    }
    return report_absent(arena, worker, text);
}
