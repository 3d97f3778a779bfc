#include "mock/uct/mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define BACKLOG (4 * UX_MIB)

static ux_mailbox_t *own_mailbox(unsigned number)
{
    return &ux_mock_self()->directory->mailboxes[number];
}

/* Numbers are reused as late as possible, so that stragglers find a closed mailbox. */
unsigned ux_mailbox_open(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t turn;

    pthread_mutex_lock(&lock);
    const uint64_t last = turn + UX_MOCK_MAILBOXES;
    while (own_mailbox(turn % UX_MOCK_MAILBOXES)->open) {
        if (++turn == last) {
            ux_mock_die("more than %d interfaces are open", UX_MOCK_MAILBOXES);
        }
    }
    const unsigned number = turn % UX_MOCK_MAILBOXES;
    ux_mailbox_t *mailbox = own_mailbox(number);
    if (turn++ < UX_MOCK_MAILBOXES) {
        ux_mock_lock_init(&mailbox->lock);
    }
    mailbox->doorbell = -1;
    mailbox->open = true;
    pthread_mutex_unlock(&lock);
    return number;
}

void ux_mailbox_close(unsigned number)
{
    ux_mailbox_t *mailbox = own_mailbox(number);
    ux_mock_lock(&mailbox->lock);
    if (mailbox->doorbell >= 0) {
        close(mailbox->doorbell);
    }
    mailbox->size = 0;
    mailbox->armed = mailbox->open = false;
    pthread_mutex_unlock(&mailbox->lock);
}

int ux_mailbox_doorbell(unsigned number)
{
    ux_mailbox_t *mailbox = own_mailbox(number);
    int ends[2];
    if (mailbox->doorbell < 0 && pipe2(ends, O_CLOEXEC) == 0) {
        /* One descriptor for both ends: a pipe with no writer would always look readable. */
        mailbox->doorbell = ux_mock_process_open(getpid(), ends[0], O_RDWR | O_NONBLOCK);
        close(ends[0]);
        close(ends[1]);
    }
    if (mailbox->doorbell < 0) {
        ux_mock_die("cannot create a pipe: %s", strerror(errno));
    }
    return mailbox->doorbell;
}

bool ux_mailbox_arm(unsigned number)
{
    ux_mailbox_t *mailbox = own_mailbox(number);
    char rings[64];
    while (read(ux_mailbox_doorbell(number), rings, sizeof(rings)) > 0) {
    }
    ux_mock_lock(&mailbox->lock);
    const bool empty = mailbox->size == 0;
    mailbox->armed = empty;
    pthread_mutex_unlock(&mailbox->lock);
    return empty;
}

void ux_mailbox_wake(const ux_mock_process_t *owner, unsigned number)
{
    ux_mailbox_t *mailbox = &owner->directory->mailboxes[number];
    ux_mock_lock(&mailbox->lock);
    if (mailbox->armed) {
        /* Opened for reading too, so that the owner's death cannot raise SIGPIPE here. */
        const int doorbell =
            ux_mock_process_open(owner->pid, mailbox->doorbell, O_RDWR | O_NONBLOCK);
        if (doorbell >= 0) {
            mailbox->armed = write(doorbell, "", 1) != 1;
            close(doorbell);
        }
    }
    pthread_mutex_unlock(&mailbox->lock);
}

bool ux_mailbox_full(const ux_mock_process_t *owner, unsigned number)
{
    return owner->directory->mailboxes[number].size > BACKLOG;
}

void ux_mailbox_post(const ux_mock_process_t *owner, unsigned number, const void *data, size_t size)
{
    ux_mailbox_t *mailbox = &owner->directory->mailboxes[number];
    ux_mock_lock(&mailbox->lock);
    if (mailbox->open) {
        const off_t end = UX_MOCK_LOG_OFFSET(number) + (off_t)mailbox->size;
        if (pwrite(owner->file, data, size, end) != (ssize_t)size) {
            ux_mock_die("cannot send %zu bytes: %s", size, strerror(errno));
        }
        mailbox->size += size;
    }
    pthread_mutex_unlock(&mailbox->lock);
    ux_mailbox_wake(owner, number);
}

void *ux_mailbox_take(unsigned number, size_t *size_p)
{
    ux_mailbox_t *mailbox = own_mailbox(number);
    if (mailbox->size == 0) {
        return NULL;
    }
    ux_mock_lock(&mailbox->lock);
    const size_t size = mailbox->size;
    void *log = ux_mock_new(size);
    if (pread(ux_mock_self()->file, log, size, UX_MOCK_LOG_OFFSET(number)) != (ssize_t)size) {
        ux_mock_die("cannot receive %zu bytes: %s", size, strerror(errno));
    }
    mailbox->size = 0;
    pthread_mutex_unlock(&mailbox->lock);
    *size_p = size;
    return log;
}
