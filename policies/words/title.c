#include "policies/words/title.h"

#include "engine/base/strings.h"

#include <stdlib.h>
#include <string.h>

/* A wording comes before any other that starts with it. */
static const struct wording {
    const char *text;
    ux_op_t op;
} wordings[] = {
    {"tagged message by ucp_tag_send*", UX_OP_TAG_SEND},
    {"synchronous tagged message by ucp_tag_send_sync*", UX_OP_TAG_SEND_SYNC},
    {"active message by ucp_am_send* with reply flag", UX_OP_AM_SEND_REPLY},
    {"active message by ucp_am_send*", UX_OP_AM_SEND},
    {"stream message by ucp_stream_send*", UX_OP_STREAM},
    {"(null)", UX_OP_STREAM}, /* in releases that have no name for it */
    {"remote memory write by ucp_put*", UX_OP_PUT},
    {"remote memory read by ucp_get*", UX_OP_GET},
    {"posted atomic by ucp_atomic_op*", UX_OP_AMO_POST},
    {"fetching atomic by ucp_atomic_op*", UX_OP_AMO_FETCH},
    {"atomic compare-and-swap by ucp_atomic_op*", UX_OP_AMO_CSWAP},
    {"rendezvous data send", UX_OP_RNDV_SEND},
    {"rendezvous data fetch", UX_OP_RNDV_RECV},
    {"rendezvous data drop", UX_OP_COUNT},
};

static bool take(const char **text, const char *word)
{
    if (**text != *word || !ux_starts_with(*text, word)) {
        return false;
    }
    *text += strlen(word);
    return true;
}

static const struct wording *take_wording(const char **text)
{
    for (size_t i = 0; i < UX_COUNT(wordings); i++) {
        if (take(text, wordings[i].text)) {
            return &wordings[i];
        }
    }
    return NULL;
}

bool ux_title_starts(const char *text)
{
    const struct wording *wording = take_wording(&text);
    return wording != NULL && (wording->text[0] != '(' || strstr(text, " from ") != NULL);
}

/* Returns whether a caller could pass them all. */
static bool take_flags(const char **text, unsigned *flags)
{
    static const char *const names[UX_FLAG_COUNT] = {"fast-completion", "multi", "egr", "rndv"};
    bool public = true;
    if (!take(text, "(")) {
        return true;
    }
    while (**text != '\0' && **text != ' ' && !take(text, ")")) {
        unsigned bit = 0;
        while (bit < UX_COUNT(names) && !take(text, names[bit])) {
            bit++;
        }
        if (bit < UX_COUNT(names)) {
            *flags |= 1U << bit;
        } else if (!take(text, ",") && !take(text, "|")) {
            *text += take(text, "(null)") ? 0 : strcspn(*text, " ,|)");
            public = false;
        }
    }
    return public;
}

/* "cuda", "host memory", "cuda/GPU0" or "cuda/dev[0]". */
static ux_mem_type_t take_memory(const char **text)
{
    const size_t length = strcspn(*text, " /,");
    ux_mem_type_t type = 0;
    while (type < UX_MEM_COUNT && (strlen(ux_mem_type_names[type]) != length ||
                                   strncmp(*text, ux_mem_type_names[type], length) != 0)) {
        type++;
    }
    *text += strcspn(*text, " ,");
    take(text, " memory");
    return type;
}

static void take_datatype(const char **text, ux_query_t *query)
{
    query->datatype = UX_DATATYPE_CONTIG;
    for (ux_datatype_t type = UX_DATATYPE_IOV; type < UX_DATATYPE_COUNT; type++) {
        if (take(text, ux_datatype_names[type])) {
            query->datatype = type;
            query->iov_count = **text == '[' ? (unsigned)strtoul(*text + 1, NULL, 10) : 1;
            *text += strcspn(*text, " ");
            take(text, " ");
            return;
        }
    }
}

static bool take_preposition(const char **text)
{
    return take(text, " from ") || take(text, " into ") || take(text, " to ") ||
           take(text, " of ") || take(text, " with ");
}

bool ux_title_parse(const char *title, ux_query_t *query)
{
    *query = (ux_query_t){.op = UX_OP_COUNT,
                          .datatype = UX_DATATYPE_COUNT,
                          .mem = UX_MEM_UNKNOWN,
                          .remote_mem = UX_MEM_UNKNOWN,
                          .reply_mem = UX_MEM_UNKNOWN};
    const struct wording *wording = take_wording(&title);
    if (wording == NULL) {
        return false;
    }
    const ux_op_t op = query->op = wording->op;
    const bool atomic = ux_op_is_atomic(op);
    take_flags(&title, &query->flags);
    query->datatype = UX_DATATYPE_CONTIG;
    if (op != UX_OP_AMO_POST && take_preposition(&title)) {
        take_datatype(&title, query);
        *(atomic ? &query->reply_mem : &query->mem) = take_memory(&title);
    }
    if (take_preposition(&title)) {
        query->remote_mem = take_memory(&title);
    }
    if (take(&title, ", arg in ")) {
        query->mem = take_memory(&title);
    }
    return *title == '\0' && query->mem != UX_MEM_UNKNOWN &&
           (query->remote_mem != UX_MEM_UNKNOWN || !ux_op_has_remote_key(op));
}

void ux_query_complete(ux_query_t *query)
{
    query->remote_mem = query->remote_mem == UX_MEM_UNKNOWN ? query->mem : query->remote_mem;
    query->reply_mem = query->reply_mem == UX_MEM_UNKNOWN ? UX_MEM_HOST : query->reply_mem;
}

bool ux_query_is_known(const ux_query_t *query)
{
    return query->op != UX_OP_COUNT && query->datatype != UX_DATATYPE_COUNT &&
           query->mem != UX_MEM_UNKNOWN;
}

ux_query_t ux_query_unmanaged(ux_query_t query)
{
    ux_mem_type_t *const types[] = {&query.mem, &query.remote_mem, &query.reply_mem};
    for (size_t i = 0; i < UX_COUNT(types); i++) {
        *types[i] = *types[i] == UX_MEM_CUDA_MANAGED ? UX_MEM_CUDA : *types[i];
    }
    return query;
}

unsigned ux_title_gpu(const char *title)
{
    const char *name = title != NULL ? strstr(title, "/GPU") : NULL;
    return name != NULL ? (unsigned)strtoul(name + strlen("/GPU"), NULL, 10) : 0;
}

bool ux_title_is_internal(const char *title)
{
    unsigned flags = 0;
    const struct wording *wording = take_wording(&title);
    return wording != NULL && (wording->op == UX_OP_COUNT || !take_flags(&title, &flags));
}

const char *ux_question_key(ux_arena_t *arena, const ux_table_t *table)
{
    const char *title = table->title != NULL ? table->title : "";
    ux_query_t query;
    if (!ux_title_parse(title, &query) || ux_title_is_internal(title)) {
        return ux_format(arena, "%u %s", table->peer, title);
    }
    return ux_format(arena, "%u %u %u %u %u %u %u %u", table->peer, query.op, query.flags,
                     query.datatype, query.iov_count, query.mem, query.remote_mem, query.reply_mem);
}

static unsigned description_traits(const char *description)
{
    if (strstr(description, "atomic") != NULL) {
        return 0;
    }
    /* UCX cuts a long description short, but it names the copying transport first. */
    if (strstr(description, "frag host") || strstr(description, "frag cuda") ||
        strstr(description, "_copy") || strstr(description, "pipeline")) {
        return UX_TRAIT_STAGED;
    }
    if (strstr(description, "software emulation")) {
        return UX_TRAIT_EMULATED;
    }
    return strstr(description, "zero-copy") || strstr(description, "rendezvous tag offload")
               ? UX_TRAIT_ZERO_COPY
               : 0;
}

unsigned ux_row_text_traits(const ux_table_t *table, const ux_range_t *row)
{
    const unsigned traits = description_traits(row->description);
    /* The receiver copies whatever comes in active messages. */
    const bool remote_access = ux_op_is_rma(table->query.op) && !row->estimate;
    const bool direct =
        remote_access || strstr(row->description, "offload") || strstr(row->description, " remote");
    return direct ? traits : traits & ~(unsigned)UX_TRAIT_ZERO_COPY;
}
