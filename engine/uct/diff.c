#include "engine/uct/diff.h"

#include "engine/uct/fields.h"

#include <string.h>

typedef struct differ {
    ux_arena_t *arena;
    const ux_uct_t *first, *second;
    ux_uct_differences_t found;
} differ_t;

static const char *const op_names[] = {
    "am_short",   "am_bcopy",    "am_zcopy",     "put_short",   "put_bcopy",   "put_zcopy",
    "get_short",  "get_bcopy",   "get_zcopy",    "eager_short", "eager_bcopy", "eager_zcopy",
    "rndv_zcopy", "atomic_post", "atomic_fetch", "any",
};

static void compare_text(differ_t *differ, const char *subject, const char *attribute,
                         const char *first, const char *second)
{
    if (strcmp(first, second) != 0) {
        *UX_APPEND(differ->arena, differ->found.items, differ->found.count) =
            (ux_uct_difference_t){subject, attribute, first, second};
    }
}

/* Returns whether both have it. */
static bool compare_presence(differ_t *differ, const char *subject, const void *first,
                             const void *second)
{
    compare_text(differ, subject, "presence", first ? "present" : "absent",
                 second ? "present" : "absent");
    return first && second;
}

/* `skipped` is a mask of the schema's fields. Returns the mask of those that differ. */
static uint64_t compare_fields(differ_t *differ, const char *subject, const char *prefix,
                               const ux_schema_t *schema, const void *first, const void *second,
                               uint64_t skipped)
{
    uint64_t different = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        const ux_field_t *field = &schema->fields[i];
        const uint64_t bit = i < 64 ? UX_BIT(i) : 0;
        const size_t before = differ->found.count;
        if (!field->identity && !(skipped & bit) &&
            memcmp((const char *)first + field->offset, (const char *)second + field->offset,
                   field->size) != 0) {
            compare_text(differ, subject, ux_format(differ->arena, "%s%s", prefix, field->name),
                         ux_field_text(differ->arena, field, first),
                         ux_field_text(differ->arena, field, second));
        }
        different |= differ->found.count > before ? bit : 0;
    }
    return different;
}

static const char *type_name(unsigned type)
{
    return type < UX_MEM_COUNT ? ux_mem_type_names[type] : "unknown";
}

/* Those memory types that some estimate tells from all lower ones. The others repeat an answer. */
static unsigned distinct_types(const ux_iface_t *const ifaces[2])
{
    unsigned distinct = 0;
    for (unsigned type = 0; type <= UX_MEM_UNKNOWN; type++) {
        uint32_t alike = UX_BIT(type) - 1;
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; i < ifaces[side]->estimate_count; i++) {
                const uint32_t local = ifaces[side]->estimates[i].local_types;
                const uint32_t remote = ifaces[side]->estimates[i].remote_types;
                alike &=
                    (local >> type & 1 ? local : ~local) & (remote >> type & 1 ? remote : ~remote);
            }
        }
        distinct |= alike == 0 ? UX_BIT(type) : 0;
    }
    return distinct;
}

/* Each term is reported once, for the first question on which it differs. */
static void compare_estimates(differ_t *differ, const char *subject, const ux_iface_t *first,
                              const ux_iface_t *second)
{
    const unsigned types = distinct_types((const ux_iface_t *const[]){first, second});
    uint64_t reported = 0;
    for (unsigned op = 0; op < UX_COUNT(op_names); op++) {
        UX_FOR_EACH_BIT (local, types) {
            UX_FOR_EACH_BIT (remote, types) {
                const ux_estimate_t *a = ux_iface_estimate(first, op, local, remote);
                const ux_estimate_t *b = ux_iface_estimate(second, op, local, remote);
                if (a == b || (a && b && ux_same_answer(a, b))) {
                    continue;
                }
                const ux_estimate_t refusals[] = {{.unsupported = !a}, {.unsupported = !b}};
                const char *prefix = ux_format(differ->arena, "estimate(%s, %s, %s).", op_names[op],
                                               type_name(local), type_name(remote));
                reported |=
                    compare_fields(differ, subject, prefix, &ux_estimate_schema,
                                   a && b ? a : &refusals[0], a && b ? b : &refusals[1], reported);
            }
        }
    }
}

static const char *device_name(const ux_uct_t *uct, unsigned index)
{
    return index < uct->topology.device_count ? uct->topology.devices[index].name : "none";
}

/* One that fails to open is as good as absent. */
static const ux_iface_t *find_iface(const ux_uct_t *uct, const ux_iface_t *like)
{
    const ux_iface_t *iface = ux_find_iface(uct, like->transport, like->device);
    return iface && !iface->refusal ? iface : NULL;
}

static void compare_iface(differ_t *differ, const ux_iface_t *like)
{
    const ux_iface_t *a = find_iface(differ->first, like), *b = find_iface(differ->second, like);
    const char *subject = ux_format(differ->arena, "%s/%s", like->transport, like->device);
    if (compare_presence(differ, subject, a, b)) {
        compare_fields(differ, subject, "", &ux_iface_schema, a, b, 0);
        compare_text(differ, subject, "md", differ->first->mds[a->md].name,
                     differ->second->mds[b->md].name);
        compare_text(differ, subject, "sys_dev", device_name(differ->first, a->sys_dev),
                     device_name(differ->second, b->sys_dev));
        compare_estimates(differ, subject, a, b);
    }
}

static const ux_md_t *find_md(const ux_uct_t *uct, const ux_md_t *like)
{
    for (size_t i = 0; i < uct->md_count; i++) {
        if (strcmp(uct->mds[i].name, like->name) == 0 &&
            strcmp(uct->mds[i].component, like->component) == 0) {
            return &uct->mds[i];
        }
    }
    return NULL;
}

static void compare_md(differ_t *differ, const ux_md_t *like)
{
    const ux_md_t *a = find_md(differ->first, like), *b = find_md(differ->second, like);
    const char *subject = ux_format(differ->arena, "memory domain %s", like->name);
    if (compare_presence(differ, subject, a, b)) {
        compare_fields(differ, subject, "", &ux_md_schema, a, b, 0);
    }
}

static const ux_sys_device_t *find_device(const ux_uct_t *uct, const char *name)
{
    for (size_t i = 0; i < uct->topology.device_count; i++) {
        if (strcmp(uct->topology.devices[i].name, name) == 0) {
            return &uct->topology.devices[i];
        }
    }
    return NULL;
}

static void compare_device(differ_t *differ, const char *name)
{
    const ux_topology_t *first = &differ->first->topology, *second = &differ->second->topology;
    const ux_sys_device_t *a = find_device(differ->first, name);
    const ux_sys_device_t *b = find_device(differ->second, name);
    const char *subject = ux_format(differ->arena, "device %s", name);
    if (!compare_presence(differ, subject, a, b)) {
        return;
    }
    compare_fields(differ, subject, "", &ux_device_schema, a, b, 0);
    compare_text(differ, subject, "sibling", device_name(differ->first, a->sibling),
                 device_name(differ->second, b->sibling));
    for (const ux_sys_device_t *to = first->devices; to < a; to++) {
        const ux_sys_device_t *same = find_device(differ->second, to->name);
        if (same) {
            const ux_distance_t x = ux_distance(first, a - first->devices, to - first->devices);
            const ux_distance_t y =
                ux_distance(second, b - second->devices, same - second->devices);
            if (x.latency != y.latency || x.bandwidth != y.bandwidth) {
                compare_fields(differ, subject, ux_format(differ->arena, "distance(%s).", to->name),
                               &ux_distance_schema, &x, &y, 0);
            }
        }
    }
}

/* Visits what one side has; with `unless`, only what that other side lacks. */
static void compare_parts(differ_t *differ, const ux_uct_t *uct, const ux_uct_t *unless)
{
    for (size_t i = 0; i < uct->md_count; i++) {
        if (!unless || !find_md(unless, &uct->mds[i])) {
            compare_md(differ, &uct->mds[i]);
        }
    }
    for (size_t i = 0; i < uct->iface_count; i++) {
        const ux_iface_t *iface = &uct->ifaces[i];
        if (!unless || !ux_find_iface(unless, iface->transport, iface->device)) {
            compare_iface(differ, iface);
        }
    }
    for (size_t i = 0; i < uct->topology.device_count; i++) {
        if (!unless || !find_device(unless, uct->topology.devices[i].name)) {
            compare_device(differ, uct->topology.devices[i].name);
        }
    }
}

ux_uct_differences_t ux_uct_diff(ux_arena_t *arena, const ux_uct_t *first, const ux_uct_t *second)
{
    differ_t differ = {arena, first, second, {0}};
    compare_parts(&differ, first, NULL);
    compare_parts(&differ, second, first);
    compare_fields(&differ, "process", "", &ux_uct_schema, first, second, 0);
    return differ.found;
}
