/* What is left of a value after UCX packs it into one byte and unpacks it again. */
#ifndef UX_ADDRESS_LOSSY_H
#define UX_ADDRESS_LOSSY_H

#include "engine/uct/uct.h"

/* A version 1 address keeps single precision instead. */
double ux_lossy_float(double value);

/* Times are in seconds here; UCX converts them to nanoseconds and back. */
double ux_lossy_latency(double latency);
double ux_lossy_overhead(double overhead);
double ux_lossy_bandwidth(double bandwidth);

/* A distance as a remote key carries it. */
ux_distance_t ux_lossy_distance(ux_distance_t distance);

#endif
