/* What a candidate does to the data: whether it is zero-copy, and who calls a GPU's copy engine. */
#include "engine/selection/describe.h"

enum {
    HERE = UX_TRAIT_LOCAL_PROGRESS_COPY,
    THERE = UX_TRAIT_REMOTE_PROGRESS_COPY
};

/* The traits of what the peer runs, as seen from this side. */
static unsigned change_sides(unsigned traits)
{
    return (traits & ~(unsigned)(HERE | THERE)) | (traits & HERE ? THERE : 0) |
           (traits & THERE ? HERE : 0);
}

/* A transport such as cuda_ipc moves data with the GPU driver's own copy calls. */
static bool lanes_copy(const ux_candidate_t *candidate)
{
    for (unsigned i = 0; i < candidate->share_count; i++) {
        const ux_resource_t *resource =
            candidate->table->endpoint->lanes[candidate->shares[i].lane].resource;
        const ux_md_t *md = resource->md_attr;
        const uint32_t types = md->reg_types | md->access_types;
        if ((md->flags & UX_MD_MEMTYPE_COPY) || resource->iface->device_type == UX_DEVICE_ACC ||
            (types != 0 && !(types & UX_BIT(UX_MEM_HOST)))) {
            return true;
        }
    }
    return false;
}

static unsigned transfer_copies(const ux_candidate_t *candidate, unsigned local, unsigned remote)
{
    const ux_rule_t *rule = candidate->rule;
    const bool replies = (rule->flags & UX_RULE_COPIES_REPLY) &&
                         !ux_cpu_can_access(candidate->table->question.reply.type);
    const bool packs = rule->copy != UX_NO_COPY && !ux_cpu_can_access(local);
    const bool unpacks = !(rule->flags & UX_RULE_REMOTE_ACCESS) && !ux_cpu_can_access(remote);
    return (packs || replies || lanes_copy(candidate) ? HERE : 0) | (unpacks ? THERE : 0);
}

/* `local` and `remote` are the memory types that the candidate moves data between. */
static unsigned traits_of(const ux_candidate_t *candidate, uint64_t size, unsigned local,
                          unsigned remote)
{
    const ux_rule_t *rule = candidate->rule;
    unsigned traits = rule->traits;
    if (rule->staging != UX_UNSTAGED) {
        traits |= UX_TRAIT_STAGED | HERE;
        local = candidate->fragment.type;
    }
    if (rule->shape == UX_SHAPE_TRANSFER) {
        traits |= transfer_copies(candidate, local, remote);
    } else if (candidate->nested != NULL) {
        const ux_candidate_t *inner = ux_candidate_inner(candidate, size);
        size = ux_inner_size(candidate, size);
        traits |= rule->shape == UX_SHAPE_HANDSHAKE
                      ? change_sides(traits_of(inner, size, remote, local))
                      : traits_of(inner, size, local, remote);
    }
    return traits & UX_TRAIT_STAGED ? traits & ~(unsigned)UX_TRAIT_ZERO_COPY : traits;
}

unsigned ux_candidate_traits(const ux_candidate_t *candidate, uint64_t size,
                             ux_mem_type_t remote_mem)
{
    const unsigned traits =
        traits_of(candidate, size, candidate->table->question.buffer.type, remote_mem);
    const ux_span_t *last = &candidate->spans.items[candidate->spans.count - 1];
    const bool empty_only = candidate->spans.count > 0 && last->max == 0;
    return empty_only ? traits & ~(unsigned)(HERE | THERE) : traits;
}
