/* Progress: completions, pending requests, failures, flushes and sleeping. */
#include "mock/uct/iface.h"
#include "mock/uct/mailbox.h"

#include <stdlib.h>

void uct_worker_progress_register_safe(void *worker, unsigned (*callback)(uct_iface_t *), void *arg,
                                       unsigned flags, int *id_p);
void uct_worker_progress_unregister_safe(void *worker, int *id_p);

static unsigned progress(uct_iface_t *iface);

static bool has_work(const uct_iface_t *iface)
{
    return !STAILQ_EMPTY(&iface->events) || !LIST_EMPTY(&iface->stalled);
}

static void poll_if(uct_iface_t *iface, bool wanted)
{
    if (wanted && iface->callback_id == UCT_NO_CALLBACK) {
        UX_REAL(uct_worker_progress_register_safe)
        (iface->worker, progress, iface, 0, &iface->callback_id);
    } else if (!wanted && iface->callback_id != UCT_NO_CALLBACK) {
        UX_REAL(uct_worker_progress_unregister_safe)(iface->worker, &iface->callback_id);
    }
}

static void announce_work(uct_iface_t *iface)
{
    poll_if(iface, true);
    ux_mailbox_wake(ux_mock_self(), iface->mailbox);
}

ux_mock_event_t *ux_event_new(uct_completion_t *completion, size_t size)
{
    ux_mock_event_t *event = ux_mock_new(sizeof(*event) + size);
    event->completion = completion;
    event->size = size;
    return event;
}

ucs_status_t ux_event_post(uct_iface_t *iface, ux_mock_event_t *event)
{
    STAILQ_INSERT_TAIL(&iface->events, event, link);
    announce_work(iface);
    return UCS_INPROGRESS;
}

/* Events that these callbacks cause wait for the next call, as they would on hardware. */
static unsigned report_events(uct_iface_t *iface)
{
    unsigned count = 0;
    ux_mock_event_t *event;
    STAILQ_FOREACH(event, &iface->events, link)
    {
        count++;
    }
    for (unsigned i = 0; i < count; i++) {
        event = STAILQ_FIRST(&iface->events);
        STAILQ_REMOVE_HEAD(&iface->events, link);
        if (event->unpack != NULL) {
            event->unpack(event->unpack_arg, event->data, event->size);
        }
        if (event->completion != NULL && --event->completion->count == 0) {
            event->completion->done(event->completion);
        }
        free(event);
    }
    return count;
}

static void stall(uct_ep_t *ep)
{
    if (!ep->is_stalled) {
        ep->is_stalled = true;
        LIST_INSERT_HEAD(&ep->iface->stalled, ep, link);
        announce_work(ep->iface);
    }
}

void ux_ep_unstall(uct_ep_t *ep)
{
    if (ep->is_stalled) {
        ep->is_stalled = false;
        LIST_REMOVE(ep, link);
    }
}

ucs_status_t ux_ep_fail(uct_ep_t *ep)
{
    if (!ep->failed) {
        ep->failed = true;
        stall(ep);
    }
    return UCS_ERR_CONNECTION_RESET;
}

static bool peer_is_behind(const uct_ep_t *ep)
{
    return ep->remote.process == NULL || ux_mailbox_full(ep->remote.process, ep->remote.mailbox);
}

bool ux_ep_must_wait(const uct_ep_t *ep)
{
    if (peer_is_behind(ep)) {
        return true;
    }
    const bool busy = ux_mock_state()->busy && ep->remote.process->peer != UX_PEER_SELF;
    return (busy || ep->pending != NULL) && !ep->retrying;
}

static ucs_status_t add_pending(uct_ep_t *ep, uct_pending_t *request, unsigned flags)
{
    if (!ux_ep_must_wait(ep)) {
        return UCS_ERR_BUSY;
    }
    request->next = NULL;
    *(ep->pending != NULL ? &ep->last_pending->next : &ep->pending) = request;
    ep->last_pending = request;
    stall(ep);
    return UCS_OK;
}

static void purge_pending(uct_ep_t *ep, void (*dropped)(uct_pending_t *, void *), void *arg)
{
    while (ep->pending != NULL) {
        uct_pending_t *request = ep->pending;
        ep->pending = request->next;
        if (dropped != NULL) {
            dropped(request, arg);
        }
    }
}

/* A request that ends may be freed, or queued again, before its callback returns. */
static void retry_first_pending(uct_ep_t *ep)
{
    uct_pending_t *request = ep->pending;
    ep->pending = request->next;
    ep->retrying = true;
    const ucs_status_t status = request->retry(request);
    ep->retrying = false;
    if (status != UCS_OK) {
        request->next = ep->pending;
        ep->last_pending = ep->pending == NULL ? request : ep->last_pending;
        ep->pending = request;
    }
}

static void report_failure(uct_ep_t *ep)
{
    const uct_iface_params_t *params = &ep->iface->params;
    ep->failure_reported = true;
    if (params->error_handler == NULL ||
        params->error_handler(params->error_arg, ep, UCS_ERR_CONNECTION_RESET) < UCS_OK) {
        ux_mock_die("process %d is gone, or lacks the memory that was addressed",
                    ep->remote.process->pid);
    }
}

/* Takes one step for one endpoint, since a callback may destroy any of the others. */
static unsigned serve_stalled(uct_iface_t *iface)
{
    uct_ep_t *ep;
    LIST_FOREACH(ep, &iface->stalled, link)
    {
        if (ep->failed && !ep->failure_reported) {
            report_failure(ep);
        } else if (ep->pending == NULL) {
            ux_ep_unstall(ep);
        } else if (!peer_is_behind(ep)) {
            retry_first_pending(ep);
        } else if (ep->remote.process != NULL && !ux_mock_process_alive(ep->remote.process)) {
            ux_ep_fail(ep);
            continue;
        } else {
            continue;
        }
        return 1;
    }
    return 0;
}

static unsigned progress(uct_iface_t *iface)
{
    unsigned count = report_events(iface);
    count += ux_deliver_messages(iface);
    count += serve_stalled(iface);
    poll_if(iface, iface->enabled != 0 || has_work(iface));
    return count;
}

static void enable_progress(uct_iface_t *iface, unsigned flags)
{
    iface->enabled |= flags & UCT_PROGRESS_DIRECTIONS;
    poll_if(iface, iface->enabled != 0 || has_work(iface));
}

static void disable_progress(uct_iface_t *iface, unsigned flags)
{
    iface->enabled &= ~flags;
    poll_if(iface, iface->enabled != 0 || has_work(iface));
}

void ux_iface_stop_progress(uct_iface_t *iface)
{
    poll_if(iface, false);
    while (!STAILQ_EMPTY(&iface->events)) {
        ux_mock_event_t *event = STAILQ_FIRST(&iface->events);
        STAILQ_REMOVE_HEAD(&iface->events, link);
        free(event);
    }
}

static ucs_status_t flush_iface(uct_iface_t *iface, unsigned flags, uct_completion_t *completion)
{
    if (STAILQ_EMPTY(&iface->events)) {
        return UCS_OK;
    }
    return completion == NULL ? UCS_INPROGRESS : ux_event_post(iface, ux_event_new(completion, 0));
}

static ucs_status_t flush_ep(uct_ep_t *ep, unsigned flags, uct_completion_t *completion)
{
    if (ep->pending != NULL && !ep->retrying && !(flags & UCT_FLUSH_CANCEL)) {
        return UCS_ERR_NO_RESOURCE;
    }
    return flush_iface(ep->iface, flags, completion);
}

/* Operations take effect in the order of their calls already. */
static ucs_status_t fence_iface(uct_iface_t *iface, unsigned flags)
{
    return UCS_OK;
}

static ucs_status_t fence_ep(uct_ep_t *ep, unsigned flags)
{
    return UCS_OK;
}

static ucs_status_t check_ep(uct_ep_t *ep, unsigned flags, uct_completion_t *completion)
{
    if (ep->remote.process != NULL && !ux_mock_process_alive(ep->remote.process)) {
        ux_ep_fail(ep);
    }
    return UCS_OK;
}

static ucs_status_t get_event_fd(uct_iface_t *iface, int *fd_p)
{
    *fd_p = ux_mailbox_doorbell(iface->mailbox);
    return UCS_OK;
}

static ucs_status_t arm(uct_iface_t *iface, unsigned events)
{
    return !has_work(iface) && ux_mailbox_arm(iface->mailbox) ? UCS_OK : UCS_ERR_BUSY;
}

void ux_add_progress_ops(uct_iface_ops_t *ops)
{
    ops->progress = progress;
    ops->progress_enable = enable_progress;
    ops->progress_disable = disable_progress;
    ops->pending_add = add_pending;
    ops->pending_purge = purge_pending;
    ops->flush = flush_iface;
    ops->ep_flush = flush_ep;
    ops->fence = fence_iface;
    ops->ep_fence = fence_ep;
    ops->ep_check = check_ep;
    ops->event_fd = get_event_fd;
    ops->event_arm = arm;
}
