#include "tools/live/probe/background.h"

#include "mock/abi/uct_calls.h"
#include "tools/live/probe/library.h"

#include <errno.h>
#include <semaphore.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

typedef struct async_calls {
    UX_ASYNC_FUNCTIONS(PROBE_DECLARE)
} async_calls_t;

static async_calls_t calls;
static int bell;
static sem_t held, released;

static void wait_for_release(int fd, uint8_t events, void *arg)
{
    (void)events, (void)arg;
    eventfd_t count;
    if (eventfd_read(fd, &count) == 0) {
        sem_post(&held);
        TEMP_FAILURE_RETRY(sem_wait(&released));
    }
}

void probe_hold_background(void)
{
    calls = (async_calls_t){UX_ASYNC_FUNCTIONS(PROBE_RESOLVE)};
    sem_init(&held, 0, 0);
    sem_init(&released, 0, 0);
    bell = eventfd(1, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0 ||
        calls.ucs_async_set_event_handler(UCS_ASYNC_MODE_THREAD, bell, UCS_EVENT_READABLE,
                                          wait_for_release, NULL, NULL) != UCS_OK) {
        probe_give_up(UX_UNAVAILABLE, "the probe cannot hold UCX's background thread: %s",
                      strerror(errno));
    }
    TEMP_FAILURE_RETRY(sem_wait(&held));
}

void probe_release_background(void)
{
    sem_post(&released);
    calls.ucs_async_remove_handler(bell, true);
    close(bell);
}
