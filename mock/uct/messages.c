/* Active messages and offloaded tags. */
#include "mock/hooks.h"
#include "mock/uct/iface.h"
#include "mock/uct/key.h"
#include "mock/uct/mailbox.h"
#include "mock/uct/memory.h"

#include <stdlib.h>
#include <string.h>

/* Kinds of message besides the active-message ids. */
enum {
    TAG_EAGER = UCT_AM_ID_COUNT,
    TAG_RNDV
};

typedef struct message {
    uint32_t kind;
    uint32_t size;
    uint64_t tag, immediate;
    /* A rendezvous names the sender's buffer, and has its key after the header. */
    uint64_t buffer, buffer_size;
    uint64_t header_size;
} message_t;

static char *payload(message_t *message)
{
    return (char *)(message + 1);
}

static size_t footprint(size_t size)
{
    return sizeof(message_t) + (size + 7) / 8 * 8;
}

static void deliver(uct_iface_t *iface, message_t *message)
{
    const uct_iface_params_t *params = &iface->params;
    void *context = NULL;
    if (message->kind == TAG_EAGER) {
        params->eager_handler(params->eager_arg, payload(message), message->size,
                              UCT_FIRST_FRAGMENT, message->tag, message->immediate, &context);
    } else if (message->kind == TAG_RNDV) {
        params->rndv_handler(params->rndv_arg, 0, message->tag, payload(message),
                             message->header_size, message->buffer, message->buffer_size,
                             message->buffer != 0 ? payload(message) + message->header_size : NULL);
    } else if (iface->am[message->kind].handler != NULL) {
        iface->am[message->kind].handler(iface->am[message->kind].arg, payload(message),
                                         message->size, 0);
    }
}

unsigned ux_deliver_messages(uct_iface_t *iface)
{
    size_t size = 0;
    unsigned count = 0;
    char *log = ux_mailbox_take(iface->mailbox, &size);
    for (size_t offset = 0; offset < size; count++) {
        message_t *message = (message_t *)(log + offset);
        offset += footprint(message->size);
        deliver(iface, message);
    }
    free(log);
    return count;
}

UX_REPLACE(ucs_status_t, uct_iface_set_am_handler, uct_iface_t *iface, uint8_t id,
           uct_am_handler_t handler, void *arg, uint32_t flags)
{
    if (id >= UCT_AM_ID_COUNT) {
        return UCS_ERR_INVALID_PARAM;
    }
    iface->am[id].handler = handler;
    iface->am[id].arg = arg;
    return UCS_OK;
}

UX_REPLACE(ucs_status_t, uct_iface_set_am_tracer, uct_iface_t *iface, void *tracer, void *arg)
{
    return UCS_OK;
}

static message_t *new_message(message_t head, size_t capacity)
{
    message_t *message = ux_mock_new(footprint(capacity));
    *message = head;
    return message;
}

/* The self transport calls the receiver's handler at once, outside progress. */
static void send_message(uct_ep_t *ep, message_t *message)
{
    if (ep->iface->shown->device_type == UX_DEVICE_SELF) {
        deliver(ep->iface, message);
    } else {
        ux_mailbox_post(ep->remote.process, ep->remote.mailbox, message, footprint(message->size));
    }
    free(message);
}

/* Only zero-copy sends, which hardware reads, may come from device memory. */
static ucs_status_t send_gathered(uct_ep_t *ep, message_t head, const void *header,
                                  size_t header_size, const uct_iov_t *iov, size_t count,
                                  bool zero_copy)
{
    if (ux_ep_must_wait(ep)) {
        return UCS_ERR_NO_RESOURCE;
    }
    size_t size = header_size;
    for (size_t i = 0; i < count; i++) {
        size += iov[i].size * iov[i].count;
    }
    message_t *message = new_message(head, size);
    char *end =
        header_size != 0 ? mempcpy(payload(message), header, header_size) : payload(message);
    for (size_t i = 0; i < count; i++) {
        const size_t piece = iov[i].size * iov[i].count;
        if (zero_copy) {
            ux_mock_read(end, iov[i].buffer, piece);
        } else if (piece != 0) {
            memcpy(end, iov[i].buffer, piece);
        }
        end += piece;
    }
    message->size = size;
    send_message(ep, message);
    return UCS_OK;
}

static ssize_t send_packed(uct_ep_t *ep, message_t head, size_t limit, uct_pack_t pack, void *arg)
{
    if (ux_ep_must_wait(ep)) {
        return UCS_ERR_NO_RESOURCE;
    }
    /* libucp checks some of its own messages against the limit only after packing them. */
    message_t *message = new_message(head, limit + 16 * UX_KIB);
    const size_t size = pack(payload(message), arg);
    /* An adapter fails a datagram that is longer than its MTU, and UD takes that for fatal. */
    if (size > limit && strncmp(ep->iface->shown->transport, "ud_", strlen("ud_")) == 0) {
        abort();
    }
    message->size = size;
    send_message(ep, message);
    return (ssize_t)size;
}

static ucs_status_t send_zero_copy(uct_ep_t *ep, message_t head, const void *header,
                                   size_t header_size, const uct_iov_t *iov, size_t count,
                                   uct_completion_t *completion)
{
    const ucs_status_t status = send_gathered(ep, head, header, header_size, iov, count, true);
    return status == UCS_OK ? ux_event_post(ep->iface, ux_event_new(completion, 0)) : status;
}

static ucs_status_t am_short(uct_ep_t *ep, uint8_t id, uint64_t header, const void *data,
                             unsigned size)
{
    const uct_iov_t iov = {(void *)data, size, .count = 1};
    return send_gathered(ep, (message_t){.kind = id}, &header, sizeof(header), &iov, 1, false);
}

static ucs_status_t am_short_iov(uct_ep_t *ep, uint8_t id, const uct_iov_t *iov, size_t count)
{
    return send_gathered(ep, (message_t){.kind = id}, NULL, 0, iov, count, false);
}

static ssize_t am_bcopy(uct_ep_t *ep, uint8_t id, uct_pack_t pack, void *arg, unsigned flags)
{
    return send_packed(ep, (message_t){.kind = id}, ep->iface->shown->am.max_bcopy, pack, arg);
}

static ucs_status_t am_zcopy(uct_ep_t *ep, uint8_t id, const void *header, unsigned header_size,
                             const uct_iov_t *iov, size_t count, unsigned flags,
                             uct_completion_t *completion)
{
    return send_zero_copy(ep, (message_t){.kind = id}, header, header_size, iov, count, completion);
}

static message_t eager_head(uint64_t tag, uint64_t immediate)
{
    return (message_t){.kind = TAG_EAGER, .tag = tag, .immediate = immediate};
}

static ucs_status_t tag_short(uct_ep_t *ep, uint64_t tag, const void *data, size_t size)
{
    return send_gathered(ep, eager_head(tag, 0), data, size, NULL, 0, false);
}

static ssize_t tag_bcopy(uct_ep_t *ep, uint64_t tag, uint64_t immediate, uct_pack_t pack, void *arg,
                         unsigned flags)
{
    return send_packed(ep, eager_head(tag, immediate), ep->iface->shown->tag_eager.max_bcopy, pack,
                       arg);
}

static ucs_status_t tag_zcopy(uct_ep_t *ep, uint64_t tag, uint64_t immediate, const uct_iov_t *iov,
                              size_t count, unsigned flags, uct_completion_t *completion)
{
    return send_zero_copy(ep, eager_head(tag, immediate), NULL, 0, iov, count, completion);
}

static ucs_status_t tag_rndv_request(uct_ep_t *ep, uint64_t tag, const void *header,
                                     unsigned header_size, unsigned flags)
{
    const message_t head = {.kind = TAG_RNDV, .tag = tag, .header_size = header_size};
    return send_gathered(ep, head, header, header_size, NULL, 0, false);
}

/* The receiver finds it unexpected and reads the data itself; the sender then cancels this. */
static void *tag_rndv(uct_ep_t *ep, uint64_t tag, const void *header, unsigned header_size,
                      const uct_iov_t *iov, size_t count, unsigned flags,
                      uct_completion_t *completion)
{
    const ux_md_t *md = &ux_mock_uct()->mds[ep->iface->shown->md];
    const message_t head = {.kind = TAG_RNDV,
                            .tag = tag,
                            .buffer = (uintptr_t)iov->buffer,
                            .buffer_size = iov->size,
                            .header_size = header_size};
    const uct_iov_t key = {ux_mock_new(md->rkey_size), md->rkey_size, .count = 1};
    ux_mock_pack_key(md, iov->buffer, iov->size, key.buffer);
    const ucs_status_t status = send_gathered(ep, head, header, header_size, &key, 1, false);
    free(key.buffer);
    return status == UCS_OK ? (void *)ep : (void *)(intptr_t)status;
}

static ucs_status_t tag_rndv_cancel(uct_ep_t *ep, void *operation)
{
    return UCS_OK;
}

static ucs_status_t tag_recv(uct_iface_t *iface, uint64_t tag, uint64_t mask, const uct_iov_t *iov,
                             size_t count, void *context)
{
    return UCS_ERR_EXCEEDS_LIMIT;
}

void ux_add_message_ops(uct_iface_ops_t *ops)
{
    ops->am_short = am_short;
    ops->am_short_iov = am_short_iov;
    ops->am_bcopy = am_bcopy;
    ops->am_zcopy = am_zcopy;
    ops->tag_short = tag_short;
    ops->tag_bcopy = tag_bcopy;
    ops->tag_zcopy = tag_zcopy;
    ops->tag_rndv = tag_rndv;
    ops->tag_rndv_request = tag_rndv_request;
    ops->tag_rndv_cancel = tag_rndv_cancel;
    ops->tag_recv = tag_recv;
}
