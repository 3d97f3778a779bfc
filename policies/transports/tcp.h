/* The parts of the TCP model that other code needs too. */
#ifndef UX_TRANSPORTS_TCP_H
#define UX_TRANSPORTS_TCP_H

#include "policies/transports/builder.h"

/* UCX's figures for the wire alone: seconds, and bytes of payload per second. */
double ux_tcp_latency(const ux_netdev_t *netdev);
double ux_tcp_bandwidth(const ux_netdev_t *netdev);

bool ux_ip_is_loopback(const ux_ip_t *ip);

/* Which addresses an interface can connect to when it listens on this one. */
ux_reach_t ux_tcp_reach(const ux_builder_t *builder, const ux_netdev_t *netdev,
                        const ux_ip_t *address);

#endif
