/* The InfiniBand, RoCE and EFA transports. */
#ifndef UX_TRANSPORTS_RDMA_H
#define UX_TRANSPORTS_RDMA_H

#include "policies/transports/builder.h"

/* One memory domain for each adapter, and an interface for each of its ports and transports. */
ux_status_t ux_model_rdma(ux_builder_t *builder, ux_error_t *error);

#endif
