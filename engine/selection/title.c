/* The title that UCX prints above a table. */
#include "engine/selection/describe.h"
#include "engine/selection/phrase.h"

/* UCX prints the names that it lacks through a null pointer. */
#define NAMELESS "(null)"

static const struct wording {
    const char *operation;
    const char *local;
    const char *remote;
} wordings[UX_OP_COUNT] = {
    [UX_OP_TAG_SEND] = {"tagged message by ucp_tag_send*", " from ", NULL},
    [UX_OP_TAG_SEND_SYNC] = {"synchronous tagged message by ucp_tag_send_sync*", " from ", NULL},
    [UX_OP_AM_SEND] = {"active message by ucp_am_send*", " from ", NULL},
    [UX_OP_AM_SEND_REPLY] = {"active message by ucp_am_send* with reply flag", " from ", NULL},
    [UX_OP_STREAM] = {"stream message by ucp_stream_send*", " from ", NULL},
    [UX_OP_PUT] = {"remote memory write by ucp_put*", " from ", " to "},
    [UX_OP_GET] = {"remote memory read by ucp_get*", " into ", " from "},
    [UX_OP_AMO_POST] = {"posted atomic by ucp_atomic_op*", NULL, " to "},
    [UX_OP_AMO_FETCH] = {"fetching atomic by ucp_atomic_op*", " into ", " from "},
    [UX_OP_AMO_CSWAP] = {"atomic compare-and-swap by ucp_atomic_op*", " of ", " with "},
    [UX_OP_RNDV_SEND] = {"rendezvous data send", " from ", " to "},
    [UX_OP_RNDV_RECV] = {"rendezvous data fetch", " into ", " from "},
};

/* In UCX's order. A '|' joins the flags of one group, and a ',' the two groups. */
static const struct flag_name {
    unsigned flag;
    unsigned group;
    const char *name;
} flag_names[] = {
    {UX_FLAG_NO_IMMEDIATE, 1, NAMELESS},    {UX_FLAG_FAST_COMPLETION, 1, "fast-completion"},
    {UX_FLAG_FORCE_IMMEDIATE, 1, NAMELESS}, {UX_FLAG_MULTI, 1, "multi"},
    {UX_FLAG_FRAGMENT, 2, "frag"},          {UX_FLAG_AM_EAGER, 2, "egr"},
    {UX_FLAG_AM_RNDV, 2, "rndv"},
};

static void say_flags(ux_phrase_t *phrase, unsigned flags)
{
    unsigned group = 0;
    for (size_t i = 0; i < UX_COUNT(flag_names); i++) {
        if (flags & flag_names[i].flag) {
            ux_say(phrase, group == 0 ? "(" : group == flag_names[i].group ? "|" : ",");
            ux_say(phrase, flag_names[i].name);
            group = flag_names[i].group;
        }
    }
    ux_say(phrase, group == 0 ? "" : ")");
}

/* ucp_proto_debug_mem_info_str */
static void say_memory(ux_phrase_t *phrase, const ux_selection_t *selection, ux_memory_t memory)
{
    const ux_topology_t *topology = &selection->endpoint->worker->uct->topology;
    ux_say(phrase, ux_mem_type_names[memory.type]);
    if (memory.sys_dev < topology->device_count) {
        ux_say(phrase, "/");
        ux_say(phrase, topology->devices[memory.sys_dev].name);
    } else {
        ux_say(phrase, " memory");
    }
}

static void say_datatype(ux_phrase_t *phrase, const ux_select_param_t *select_param)
{
    if (select_param->datatype == UX_DATATYPE_CONTIG) {
        return;
    }
    ux_say(phrase, ux_datatype_names[select_param->datatype]);
    if (select_param->segments > 1) {
        ux_say(phrase, "[");
        ux_say_number(phrase, select_param->segments);
        ux_say(phrase, "]");
    }
    ux_say(phrase, " ");
}

/* ucp_rkey_config_dump_brief */
static void say_key(ux_phrase_t *phrase, const ux_rkey_t *key)
{
    ux_say(phrase, ux_mem_type_names[key->mem_type]);
    if (key->sys_dev != UX_NO_DEVICE) {
        ux_say(phrase, "/dev[");
        ux_say_number(phrase, key->sys_dev);
        ux_say(phrase, "]");
    }
}

/* ucp_proto_select_info_str and ucp_proto_select_param_str */
const char *ux_describe_title(ux_arena_t *arena, const ux_selection_t *selection)
{
    const ux_select_param_t *select_param = &selection->select_param;
    const struct wording *wording = &wordings[select_param->op];
    const bool atomic = ux_op_is_atomic(select_param->op);
    const bool named = select_param->op != UX_OP_STREAM || selection->book->behaviour->names_stream;
    ux_phrase_t phrase;
    phrase.length = 0;
    ux_say(&phrase, named ? wording->operation : NAMELESS);
    say_flags(&phrase, select_param->flags);
    if (wording->local != NULL) {
        ux_say(&phrase, wording->local);
        if (!atomic) {
            say_datatype(&phrase, select_param);
        }
        say_memory(&phrase, selection, atomic ? select_param->reply : select_param->buffer);
    }
    if (selection->key != NULL && wording->remote != NULL) {
        ux_say(&phrase, wording->remote);
        say_key(&phrase, selection->key);
    }
    if (atomic) {
        ux_say(&phrase, ", arg in ");
        say_memory(&phrase, selection, select_param->buffer);
    }
    return ux_phrase_keep(arena, &phrase, UX_PHRASE_LIMIT);
}
