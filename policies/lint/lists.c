/* Items of UCX_TLS, UCX_PROTOS and UCX_*_DEVICES that name nothing, and lists that leave too
 * little. */
#include "engine/base/nearest.h"
#include "policies/lint/linter.h"
#include "policies/protocols/protocols.h"
#include "policies/transports/unmodelled.h"

#include <fnmatch.h>
#include <string.h>

/* What an item with no match was probably meant to be. */
static void report_item(ux_linter_t *linter, const ux_assignment_t *source, const ux_list_t *list,
                        const char *item, const char *what, const char *nearest)
{
    const char *cause = "";
    if (*item == '^') {
        cause = " ('^' counts only at the start of the list, where it negates all of it)";
        nearest = NULL;
    } else if (strpbrk(item, " \t\r") != NULL) {
        cause = " (the space is part of the name)";
    } else if (strpbrk(item, "\"'") != NULL) {
        cause = " (the quote is part of the name)";
    }
    ux_lint_suggest(
        linter,
        ux_lint_report(linter, source, UX_LEVEL_WARNING, "unknown-item",
                       "'%.200s' names no %s%s, so %s", item, what, cause,
                       list->mode == UX_LIST_NEGATE ? "it excludes nothing" : "UCX drops it"),
        nearest);
}

static bool has_device_api(const ux_linter_t *linter)
{
    size_t count;
    const ux_setting_t *all = ux_settings_list(linter->arena, linter->settings, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(all[i].group, UX_DEVICE_API_TRANSPORT) == 0) {
            return true;
        }
    }
    return false;
}

static void report_device_api(ux_linter_t *linter, const ux_assignment_t *source, const char *item)
{
    ux_lint_report(linter, source, UX_LEVEL_INFO, "device-api",
                   "'%.200s' serves only GPU kernels: " UX_DEVICE_API_TRANSPORT
                   " carries none of these operations",
                   item);
}

/* That transport names a GPU and a port, as in cuda0-mlx5_0:1. */
static bool is_device_api_port(const ux_linter_t *linter, const char *item)
{
    const char *port = fnmatch("cuda[0-9]*-*", item, 0) == 0 ? strchr(item, '-') + 1 : NULL;
    return port != NULL && ux_find_iface(linter->uct, "rc_mlx5", port) != NULL &&
           has_device_api(linter);
}

static bool is_on_machine(const ux_linter_t *linter, const char *name)
{
    const ux_wireup_profile_t *profile = linter->filter.profile;
    ux_strings_t transports = ux_unmodelled_transports(linter->arena, linter->process->machine);
    for (size_t i = 0; i < linter->uct->iface_count; i++) {
        ux_strings_add_once(linter->arena, &transports, linter->uct->ifaces[i].transport);
    }
    for (size_t i = 0; i < transports.count; i++) {
        const char *transport = transports.items[i];
        bool named = strcmp(transport, name) == 0;
        for (size_t j = 0; j < profile->alias_count; j++) {
            named |= strcmp(profile->aliases[j].alias, name) == 0 &&
                     strcmp(profile->aliases[j].transport, transport) == 0;
        }
        if (named) {
            return true;
        }
    }
    return false;
}

static ux_nearest_t nearest_transport(const ux_linter_t *linter, const char *name)
{
    const ux_wireup_profile_t *profile = linter->filter.profile;
    ux_nearest_t nearest = {.typed = name + strspn(name, " ")};
    ux_nearest_offer(&nearest, "tcp");
    ux_nearest_offer(&nearest, "self");
    for (size_t i = 0; i < profile->alias_count; i++) {
        ux_nearest_offer(&nearest, profile->aliases[i].alias);
    }
    for (size_t i = 0; i < profile->alias_count; i++) {
        ux_nearest_offer(&nearest, profile->aliases[i].transport);
    }
    return nearest;
}

static void check_transport_names(ux_linter_t *linter, const ux_assignment_t *source)
{
    const ux_list_t *list = &linter->filter.transports;
    for (size_t i = 0; i < list->count; i++) {
        const char *item = list->items[i];
        char *name = ux_strdup(linter->arena, item + (*item == '\\'));
        char *suffix = strchrnul(name, ':');
        *suffix = strcmp(suffix, ":aux") == 0 ? '\0' : *suffix;
        if (strcmp(name, UX_DEVICE_API_TRANSPORT) == 0 && has_device_api(linter)) {
            report_device_api(linter, source, item);
            continue;
        }
        if (linter->uct != NULL && is_on_machine(linter, name)) {
            continue;
        }
        const ux_nearest_t nearest = nearest_transport(linter, name);
        if (nearest.name == NULL || strcmp(nearest.name, name) != 0) {
            report_item(linter, source, list, item, "transport of this release", nearest.name);
        } else if (linter->uct != NULL && list->mode == UX_LIST_ALLOW) {
            ux_lint_report(linter, source, UX_LEVEL_WARNING, "not-here",
                           "this machine has no transport for '%s', so UCX warns and drops it",
                           item);
        }
    }
}

static bool is_used(const ux_linter_t *linter, const char *transport)
{
    return ux_filter_transport(&linter->filter, transport) == UX_IFACE_USED;
}

static void check_messaging(ux_linter_t *linter, const ux_assignment_t *source)
{
    for (size_t i = 0; i < linter->uct->iface_count; i++) {
        const ux_iface_t *iface = &linter->uct->ifaces[i];
        if ((iface->caps & UX_CAP_AM_BCOPY) && is_used(linter, iface->transport)) {
            return;
        }
    }
    ux_lint_report(linter, source, UX_LEVEL_ERROR, "no-transport",
                   "leaves no active-message transport on this machine, and UCX cannot connect "
                   "without one; add sm, tcp or rc");
}

static void check_copier(ux_linter_t *linter, const ux_assignment_t *source, const char *copier,
                         const char *companion, uint64_t types)
{
    bool needed = false;
    for (size_t i = 0; i < linter->scenario->query_count; i++) {
        needed |= types >> linter->scenario->queries[i].mem & 1;
    }
    const bool implied =
        linter->filter.transports.mode == UX_LIST_ALLOW && is_used(linter, companion);
    if (!is_used(linter, copier) &&
        (needed || implied || (linter->uct != NULL && is_on_machine(linter, copier)))) {
        ux_lint_report(linter, source, needed ? UX_LEVEL_ERROR : UX_LEVEL_WARNING, "no-gpu-copy",
                       "leaves out %s, without which UCX takes GPU memory for host memory and can "
                       "crash on it",
                       copier);
    }
}

static void check_transports(ux_linter_t *linter)
{
    const ux_assignment_t *source = ux_lint_source(linter, "TLS");
    if (source == NULL) {
        return;
    }
    check_transport_names(linter, source);
    if (linter->uct != NULL) {
        check_messaging(linter, source);
    }
    check_copier(linter, source, "cuda_copy", "cuda_ipc",
                 UX_BIT(UX_MEM_CUDA) | UX_BIT(UX_MEM_CUDA_MANAGED));
    check_copier(linter, source, "rocm_copy", "rocm_ipc",
                 UX_BIT(UX_MEM_ROCM) | UX_BIT(UX_MEM_ROCM_MANAGED));
}

static void check_devices(ux_linter_t *linter, ux_device_type_t type)
{
    const ux_assignment_t *source = ux_lint_source(linter, ux_device_settings[type]);
    const ux_list_t *list = &linter->filter.devices[type];
    for (size_t i = 0; source != NULL && i < list->count; i++) {
        const char *item = list->items[i];
        ux_filter_t alone = linter->filter;
        alone.devices[type] = (ux_list_t){UX_LIST_ALLOW, &item, 1};
        ux_nearest_t nearest = {.typed = item};
        bool found = strcmp(item, "all") == 0;
        for (size_t j = 0; j < linter->uct->iface_count; j++) {
            const ux_iface_t *iface = &linter->uct->ifaces[j];
            if (iface->device_type == type) {
                found |= ux_filter_allows_device(&alone, iface);
                ux_nearest_offer(&nearest, iface->device);
            }
        }
        if (!found && *item == '^' && i == 0) {
            ux_lint_report(linter, source, UX_LEVEL_WARNING, "unknown-item",
                           "UCX %s cannot negate a list of devices, and takes '%.200s' for a name",
                           linter->process->release->version, item);
        } else if (!found && type == UX_DEVICE_NET && is_device_api_port(linter, item)) {
            report_device_api(linter, source, item);
        } else if (!found) {
            report_item(linter, source, list, item, "device of this machine", nearest.name);
        }
    }
}

static void check_protocols(ux_linter_t *linter)
{
    const ux_assignment_t *source = ux_lint_source(linter, "PROTOS");
    if (source == NULL) {
        return;
    }
    const ux_list_t list = ux_setting_list(linter->arena, linter->settings, "PROTOS");
    const char *const *names = ux_protocol_names(linter->arena, linter->process->release);
    bool any_left = list.mode == UX_LIST_ALL;
    for (size_t i = 0; names[i] != NULL; i++) {
        any_left |= (ux_list_search(&list, names[i]) >= 0) == (list.mode == UX_LIST_ALLOW);
    }
    if (!any_left) {
        ux_lint_report(linter, source, UX_LEVEL_ERROR, "crash",
                       "leaves no protocol; UCX accepts that, and then crashes on the first send");
    }
    for (size_t i = 0; i < list.count; i++) {
        bool matches = false;
        const char *other_case = NULL;
        for (size_t j = 0; names[j] != NULL; j++) {
            matches |= fnmatch(list.items[i], names[j], 0) == 0;
            other_case = !other_case && fnmatch(list.items[i], names[j], FNM_CASEFOLD) == 0
                             ? names[j]
                             : other_case;
        }
        if (!matches) {
            report_item(linter, source, &list, list.items[i],
                        other_case ? "protocol (their names are in lower case)"
                                   : "protocol of this release",
                        other_case ? NULL : ux_nearest_name(list.items[i], names));
        }
    }
}

void ux_lint_lists(ux_linter_t *linter)
{
    check_transports(linter);
    check_protocols(linter);
    for (ux_device_type_t type = 0; linter->uct != NULL && type <= UX_DEVICE_SELF; type++) {
        check_devices(linter, type);
    }
}
