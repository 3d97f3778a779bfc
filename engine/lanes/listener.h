/*
 * A connection through a listener, over TCP's connection manager. Both ends first get one lane on
 * the socket's device. Over that lane the server offers its whole address, the client chooses from
 * it, and the server then chooses from what the client chose.
 */
#ifndef UX_LANES_LISTENER_H
#define UX_LANES_LISTENER_H

#include "engine/lanes/endpoint.h"

typedef enum ux_socket_end {
    UX_CLIENT,
    UX_SERVER,
    UX_END_COUNT
} ux_socket_end_t;

typedef struct ux_socket {
    const ux_worker_t *workers[UX_END_COUNT];
    unsigned resources[UX_END_COUNT]; /* each worker's own, on the device at its end */
} ux_socket_t;

/* The server reads this before it looks for a device of its own, so its resource is not needed. */
ux_status_t ux_check_client_greeting(const ux_socket_t *socket, ux_error_t *error);

/* As ux_endpoint_create, for one end of the socket. */
ux_status_t ux_endpoint_over_socket(ux_arena_t *arena, const ux_socket_t *socket,
                                    ux_socket_end_t end, ux_peer_t peer, ux_err_mode_t err_mode,
                                    const ux_endpoint_t **endpoint, ux_error_t *error);

#endif
