/* One interface's incoming messages: any process appends to the log, and the owner empties it. */
#ifndef UX_MOCK_MAILBOX_H
#define UX_MOCK_MAILBOX_H

#include "mock/uct/process.h"

/* Returns the number of a free mailbox of this process. */
unsigned ux_mailbox_open(void);
void ux_mailbox_close(unsigned number);

/* A descriptor that becomes readable when an armed mailbox gets a message, or is woken. */
int ux_mailbox_doorbell(unsigned number);

/* False if there is something to read already. */
bool ux_mailbox_arm(unsigned number);
void ux_mailbox_wake(const ux_mock_process_t *owner, unsigned number);

/* Senders should wait until the owner has caught up. */
bool ux_mailbox_full(const ux_mock_process_t *owner, unsigned number);

/* A closed mailbox drops the data. */
void ux_mailbox_post(const ux_mock_process_t *owner, unsigned number, const void *data,
                     size_t size);

/* All that was posted, which the caller frees; NULL if there is nothing. */
void *ux_mailbox_take(unsigned number, size_t *size_p);

#endif
