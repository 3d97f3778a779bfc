/*
 * The adapters' own state, in one file that every process on every node maps. It says where each
 * queue and each registered buffer lies in its owner's memory. So the process that sends can play
 * both adapters: it copies the data and writes both completions, with the kernel's cross-process
 * copy, and knows at once how the request ended.
 */
#ifndef UX_MOCK_VERBS_FABRIC_H
#define UX_MOCK_VERBS_FABRIC_H

#include "mock/verbs/description.h"

#include <sys/uio.h>

/* Whatever rdma-core declares and the double defines is exported. */
#pragma GCC visibility push(default)
#include <infiniband/efadv.h>
#include <infiniband/mlx5dv.h>
#include <infiniband/verbs.h>
#pragma GCC visibility pop

/* Holds the fabric's one lock until the block ends. */
#define HCA_LOCK() const int locked_ __attribute__((cleanup(hca_unlock), unused)) = hca_lock()
int hca_lock(void);
void hca_unlock(const int *locked);

typedef enum hca_kind {
    HCA_FREE,
    HCA_DOMAIN,
    HCA_USER_MEMORY,
    HCA_KEY,
    HCA_COMPLETIONS,
    HCA_RECEIVES,
    HCA_ENDPOINT
} hca_kind_t;

typedef enum hca_service {
    HCA_RC,
    HCA_UD,
    HCA_DC_INITIATOR,
    HCA_DC_TARGET,
    HCA_SRD
} hca_service_t;

typedef struct hca_key {
    uint32_t value; /* the object's number, and a tag in the low byte */
    uint32_t domain;
    unsigned access; /* ibv_access_flags */
    uint64_t iova, length;
    uintptr_t bytes; /* where `iova` is in the owner's memory */
} hca_key_t;

/* Every queue has mlx5's layout, whatever the adapter. */
typedef struct hca_completions {
    char *entries;
    uint32_t count, stride, produced;
} hca_completions_t;

typedef struct hca_receives {
    char *entries;
    __be32 *doorbell;
    uint64_t *ids; /* of requests that were posted through verbs; may be NULL */
    uint32_t count, stride, head;
    uint32_t packets, next_packet; /* each entry of a multi-packet queue takes several */
    uint16_t consumed;
    bool shared, linked, tagged;
} hca_receives_t;

typedef struct hca_address {
    uint32_t number; /* of the endpoint */
    uint64_t key;
    uint16_t lid;
    bool global;
    uint8_t gid[16];
} hca_address_t;

/* The half of a queue pair that its peers see. */
typedef struct hca_endpoint {
    hca_service_t service;
    enum ibv_qp_state state;
    unsigned port; /* index into the description */
    uint32_t domain, receives, completions;
    uint32_t failures;  /* how often it has entered the error state */
    uint64_t key;       /* a datagram's Q_Key, or a DC target's access key */
    hca_address_t peer; /* of a connection */
} hca_endpoint_t;

typedef struct hca_object {
    hca_kind_t kind;
    unsigned owner;
    union {
        char *user_memory;
        hca_key_t key;
        hca_completions_t completions;
        hca_receives_t receives;
        hca_endpoint_t endpoint;
    };
} hca_object_t;

/* All that one completion changes. */
typedef struct hca_ending {
    uint32_t completions; /* the queue's number */
    uint32_t position;
    struct mlx5_cqe64 entry;
    uint32_t receives; /* the queue that it takes a receive from, or 0 */
    hca_receives_t receives_after;
} hca_ending_t;

/* Applies the ending whole: if this process dies first, the lock's next holder does it. */
void hca_commit(const hca_ending_t *ending);

/* NULL if this process is not on a node. */
const ux_verbs_description_t *hca_description(void);

/* Joins the fabric, if this process has not yet. Returns 0 or an error number. */
int hca_attach(void);

/* A zeroed object of this process. NULL if there is no room. */
hca_object_t *hca_add(hca_kind_t kind);
void hca_remove(hca_object_t *object);

/* NULL unless the number is that of such an object, and its owner lives. */
hca_object_t *hca_find(hca_kind_t kind, uint32_t number);
uint32_t hca_number(const hca_object_t *object);

/* Whether the object's owner has not even begun to die. */
bool hca_answers(const hca_object_t *object);

/* Copies between this process and an object's owner. False unless all of `here` was copied. */
bool hca_write(const hca_object_t *object, const struct iovec *there, size_t there_count,
               const struct iovec *here, size_t here_count);
bool hca_read(const hca_object_t *object, const struct iovec *there, size_t there_count,
              const struct iovec *here, size_t here_count);

size_t hca_total(const struct iovec *pieces, size_t count);

/* Tells every process's adapter that more work is likely to follow. */
void hca_note_activity(void);

#endif
