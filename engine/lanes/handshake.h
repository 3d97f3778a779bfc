/*
 * Wireup messages. A request carries an address of only the resources that its sender chose, and
 * the receiver selects lanes again from those. Unlike peers can end up with new lanes, or fail.
 */
#ifndef UX_LANES_HANDSHAKE_H
#define UX_LANES_HANDSHAKE_H

#include "engine/lanes/endpoint.h"

/* The map of those that connect endpoint to endpoint. */
uint64_t ux_paired_lanes(const ux_endpoint_t *endpoint);

/* Their resources, which are all that a reply lists. */
ux_set_t ux_paired_resources(const ux_endpoint_t *endpoint);

/* The lane of its wireup messages, where no auxiliary transport takes them; or UX_NO_INDEX. */
unsigned ux_message_lane(const ux_endpoint_t *endpoint);

/* UX_FINDING unless a message with these resources of the endpoint fits a segment of `iface`. */
ux_status_t ux_check_message(ux_arena_t *arena, const ux_endpoint_t *endpoint, ux_set_t resources,
                             const ux_iface_t *iface, const char *sender, ux_error_t *error);

/* Whether the change gives up an AM lane that can carry messages before wireup ends. */
bool ux_leaves_working_lane(const ux_endpoint_t *own, const ux_endpoint_t *next);

/* Whether creating this endpoint sends a request. */
bool ux_sends_request(const ux_endpoint_t *endpoint);

/*
 * What `own` selects on receiving the request of `asking`; it stays as it is if that is the same
 * configuration. UX_FINDING if the connection fails.
 */
ux_status_t ux_answer_request(ux_arena_t *arena, const ux_endpoint_t *own,
                              const ux_endpoint_t *asking, const ux_endpoint_t **answer,
                              ux_error_t *error);

/* The lane of `asking` that a paired lane of `answer` connects to, as a map of at most one. */
uint64_t ux_partner_of(const ux_endpoint_t *answer, const ux_endpoint_t *asking, unsigned lane);

/* UX_FINDING unless the two ends have the same lanes that connect endpoint to endpoint. */
ux_status_t ux_check_pairs(const ux_endpoint_t *answer, const ux_endpoint_t *asking,
                           ux_error_t *error);

#endif
