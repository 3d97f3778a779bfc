/* The double's GPUs, read from the environment once. */
#ifndef UX_MOCK_CUDA_FACTS_H
#define UX_MOCK_CUDA_FACTS_H

#include "engine/machine/gpu.h"
#include "engine/machine/machine.h"

typedef struct ux_double_facts {
    const ux_gpu_t *gpus; /* the whole node's */
    size_t gpu_count;
    unsigned visible[UX_MAX_GPUS]; /* by ordinal, after CUDA_VISIBLE_DEVICES */
    int visible_count;
    uint64_t node;
    bool imex;
} ux_double_facts_t;

/* Ends the process with a message if the environment is wrong: a driver has no other way to tell.
 */
const ux_double_facts_t *ux_double_facts(void);

/* NULL if there is no such ordinal. */
const ux_gpu_t *ux_double_gpu(int ordinal);

/* A stand-in for a name in fixed-size handles; 0 only for "". */
uint64_t ux_double_hash(const char *text);

#endif
