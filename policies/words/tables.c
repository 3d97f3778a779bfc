#include "policies/words/tables.h"

#include "engine/base/strings.h"
#include "policies/releases/releases.h"

#include <string.h>

const char *const ux_locality_names[] = {"self", "intra-node", "inter-node", NULL};

static bool is_snapshot(const char *version)
{
    const ux_release_t *release = version ? ux_release_find(version) : NULL;
    return release && release->snapshot;
}

bool ux_tables_of_snapshot(const ux_tables_t *tables)
{
    return (tables->basis == UX_BASIS_CAPTURED || tables->basis == UX_BASIS_MODELLED) &&
           is_snapshot(tables->ucx);
}

const char *ux_release_label(ux_arena_t *arena, const char *version)
{
    return ux_format(arena, "%s%s", version ? ux_printable(arena, version) : "(unknown release)",
                     is_snapshot(version) ? " (snapshot)" : "");
}

const char *ux_tables_release(ux_arena_t *arena, const ux_tables_t *tables)
{
    return tables->ucx && !ux_tables_of_snapshot(tables) ? ux_printable(arena, tables->ucx)
                                                         : ux_release_label(arena, tables->ucx);
}

const char *ux_range_description(ux_arena_t *arena, const ux_range_t *range)
{
    return ux_format(arena, "%s%s", range->estimate ? "(?) " : "", range->description);
}

const char *ux_range_text(ux_arena_t *arena, const ux_range_t *range)
{
    const char *protocol = range->protocol ? ux_format(arena, " [%s]", range->protocol) : "";
    const char *text = ux_format(
        arena, "%s %s%s%s%s", ux_size_range_text(arena, range->min, range->max),
        ux_range_description(arena, range), protocol, *range->config ? " on " : "", range->config);
    return ux_printable(arena, text);
}

const char *ux_tables_heading(ux_arena_t *arena, const ux_tables_t *tables)
{
    static const char *const bases[] = {
        [UX_BASIS_CAPTURED] = "predicted from captured attributes",
        [UX_BASIS_MODELLED] = "predicted from modelled attributes",
        [UX_BASIS_IMPORTED] = "imported from a log",
        [UX_BASIS_LIVE] = "printed by a live run",
    };
    return ux_format(arena, "UCX %s, %s", ux_tables_release(arena, tables), bases[tables->basis]);
}

const char *ux_query_text(ux_arena_t *arena, const ux_query_t *query)
{
    ux_strings_t parts = {0};
    ux_strings_add(arena, &parts, ux_op_names[query->op]);
    if (query->flags) {
        ux_strings_addf(arena, &parts, "flags=%s",
                        ux_names_text(arena, ux_flag_names, query->flags, ","));
    }
    if (query->datatype != UX_DATATYPE_CONTIG) {
        ux_strings_addf(arena, &parts, "datatype=%s", ux_datatype_names[query->datatype]);
    }
    if (query->datatype == UX_DATATYPE_IOV && query->iov_count != UX_USUAL_IOV_COUNT) {
        ux_strings_addf(arena, &parts, "iov-count=%u", query->iov_count);
    }
    if (query->mem != UX_MEM_HOST) {
        ux_strings_addf(arena, &parts, "mem=%s", ux_mem_type_names[query->mem]);
    }
    if (ux_query_peer_mem(query) != query->mem) {
        ux_strings_addf(arena, &parts, "remote-mem=%s", ux_mem_type_names[query->remote_mem]);
    }
    if (query->reply_mem != UX_MEM_HOST) {
        ux_strings_addf(arena, &parts, "reply-mem=%s", ux_mem_type_names[query->reply_mem]);
    }
    if (query->remote_allocated) {
        ux_strings_add(arena, &parts, "remote-allocated");
    }
    return ux_strings_join(arena, &parts, ":");
}

ux_peer_t ux_summary_peer(const char *summary)
{
    ux_peer_t peer = 0;
    while (peer < UX_PEER_COUNT && !ux_starts_with(summary, ux_locality_names[peer])) {
        peer++;
    }
    return peer;
}

bool ux_is_rdma_transport(const char *name)
{
    return strstr(name, "_mlx5") != NULL || strstr(name, "_verbs") != NULL ||
           strcmp(name, "srd") == 0 || strcmp(name, "ib") == 0;
}
