/*
 * Whether wireup's packets arrive. UCX can choose a lane that leads nowhere: between ports with no
 * path from one to the other, or to a port under the address of its adapter's other one.
 */
#ifndef UX_LANES_DELIVERY_H
#define UX_LANES_DELIVERY_H

#include "engine/lanes/endpoint.h"

/* Who says what to whom, under one order of the workers' ids. */
typedef struct ux_exchange {
    const ux_endpoint_t *asker;   /* it sends the request that counts, unless `answer` is NULL */
    const ux_endpoint_t *opening; /* the other end as it starts; NULL through a listener */
    const ux_endpoint_t *answer;  /* what that end selects on reading the request */
    const char *failure;          /* if that ends the connection, why */
} ux_exchange_t;

typedef enum ux_delivery {
    UX_DELIVERED,
    UX_RACES, /* it depends on how far a flush has got when the peer's request changes the lanes */
    UX_LOST   /* a flush of the new endpoint never succeeds */
} ux_delivery_t;

typedef struct ux_fate {
    ux_delivery_t delivery;
    bool refused;                /* the sender notices at once, rather than wait for an answer */
    const char *packet;          /* the first that is lost, as in "request"; NULL if none is */
    const ux_iface_t *from, *to; /* its ends */
} ux_fate_t;

ux_fate_t ux_wireup_fate(const ux_endpoint_t *endpoint, bool higher_id);

/* The end that a lane of the asker gets, if that is not in the domain whose keys the lane uses. */
const ux_resource_t *ux_mistaken_partner(const ux_exchange_t *exchange, unsigned lane);

/* Of the request and the reply alone, for an exchange that has no answer. */
ux_fate_t ux_request_fate(const ux_endpoint_t *asker, const ux_endpoint_t *opening);

/* Of one that is not delivered: "wireup's request from ud_mlx5/mlx5_0:1 never reaches ...". */
const char *ux_fate_text(ux_arena_t *arena, ux_fate_t fate);

#endif
