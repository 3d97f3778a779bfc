/*
 * Usage: libucp serve | libucp host | libucp cuda, with the first piped into one of the others.
 * Prints the median microseconds that libucp 1.22.0 takes for an endpoint's lanes and for one tag
 * table. It stands in for four exported functions of libucp, so connecting is not counted.
 */
#include "tests/bench/selection/stopwatch.h"

#include <dlfcn.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

enum {
    ROUNDS = 101,
    MESSAGE_BYTES = 1 << 20
};

static struct {
    double lanes, tables, first_table;
    int depth;
} spent;

typedef struct resource_set {
    uint64_t bits[2];
} resource_set_t;

#pragma GCC visibility push(default)
int ucp_address_unpack(void *worker, const void *buffer, unsigned flags, void *address);
int ucp_wireup_select_lanes(void *ep, unsigned flags, resource_set_t resources, const void *address,
                            unsigned *indices, void *key, int loud);
int ucp_ep_config_init(void *worker, void *config, const void *key);
void *ucp_proto_select_lookup_slow(void *worker, void *tables, int internal, unsigned ep,
                                   unsigned rkey, const void *question);
#pragma GCC visibility pop

/* Tables that are made on the way do not count as lanes. */
#define TIME_LANES(function, ...)                             \
    __typeof__(function) *real = dlsym(RTLD_NEXT, #function); \
    const double start = microseconds() - spent.tables;       \
    const int status = real(__VA_ARGS__);                     \
    spent.lanes += microseconds() - spent.tables - start;     \
    return status

int ucp_address_unpack(void *worker, const void *buffer, unsigned flags, void *address)
{
    TIME_LANES(ucp_address_unpack, worker, buffer, flags, address);
}

int ucp_wireup_select_lanes(void *ep, unsigned flags, resource_set_t resources, const void *address,
                            unsigned *indices, void *key, int loud)
{
    TIME_LANES(ucp_wireup_select_lanes, ep, flags, resources, address, indices, key, loud);
}

int ucp_ep_config_init(void *worker, void *config, const void *key)
{
    TIME_LANES(ucp_ep_config_init, worker, config, key);
}

void *ucp_proto_select_lookup_slow(void *worker, void *tables, int internal, unsigned ep,
                                   unsigned rkey, const void *question)
{
    static __typeof__(ucp_proto_select_lookup_slow) *real;
    real = real != NULL ? real : dlsym(RTLD_NEXT, "ucp_proto_select_lookup_slow");
    const double start = spent.depth++ == 0 ? microseconds() : 0;
    void *table = real(worker, tables, internal, ep, rkey, question);
    if (--spent.depth == 0) {
        const double taken = microseconds() - start;
        spent.tables += taken;
        spent.first_table = spent.first_table > 0 ? spent.first_table : taken;
    }
    return table;
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "libucp: %s failed\n", what);
        exit(1);
    }
}

static ucp_worker_h new_worker(ucp_context_h context)
{
    ucp_worker_h worker;
    require(ucp_worker_create(context, &(ucp_worker_params_t){0}, &worker) == UCS_OK,
            "ucp_worker_create");
    return worker;
}

/* Gives its address, and stays until the reader has gone. */
static void serve(ucp_context_h context)
{
    ucp_worker_attr_t worker = {.field_mask = UCP_WORKER_ATTR_FIELD_ADDRESS};
    require(ucp_worker_query(new_worker(context), &worker) == UCS_OK, "ucp_worker_query");
    require(write(STDOUT_FILENO, worker.address, worker.address_length) > 0, "write");
    poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, -1);
}

static void *allocate_cuda(ucp_context_h context)
{
    const ucp_mem_map_params_t wanted = {.field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                       UCP_MEM_MAP_PARAM_FIELD_FLAGS |
                                                       UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE,
                                         .length = MESSAGE_BYTES,
                                         .flags = UCP_MEM_MAP_ALLOCATE,
                                         .memory_type = UCS_MEMORY_TYPE_CUDA};
    ucp_mem_h memory;
    ucp_mem_attr_t given = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    require(ucp_mem_map(context, &wanted, &memory) == UCS_OK &&
                ucp_mem_query(memory, &given) == UCS_OK,
            "ucp_mem_map");
    return given.address;
}

/* A new worker has no tables. It makes the one for host memory with its first endpoint. */
static void measure(ucp_context_h context, const void *gpu_buffer)
{
    static char address[1 << 16];
    double lanes[ROUNDS], table[ROUNDS];
    require(read(STDIN_FILENO, address, sizeof(address)) > 0, "read");
    for (int i = 0; i < ROUNDS; i++) {
        ucp_worker_h worker = new_worker(context);
        const ucp_ep_params_t peer = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                      .address = (const ucp_address_t *)address};
        ucp_ep_h ep;
        memset(&spent, 0, sizeof(spent));
        require(ucp_ep_create(worker, &peer, &ep) == UCS_OK, "ucp_ep_create");
        lanes[i] = spent.lanes;
        if (gpu_buffer != NULL) {
            spent.first_table = 0;
            ucp_tag_send_nbx(ep, gpu_buffer, MESSAGE_BYTES, 0, &(ucp_request_param_t){0});
        }
        table[i] = spent.first_table;
        require(lanes[i] > 0 && table[i] > 0, "standing in for libucp's functions");
        ucp_worker_destroy(worker);
    }
    printf("%f %f\n", median(lanes, ROUNDS), median(table, ROUNDS));
}

int main(int argc, char **argv)
{
    const ucp_params_t wanted = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_TAG};
    ucp_context_h context;
    require(argc == 2 && ucp_init(&wanted, NULL, &context) == UCS_OK, "ucp_init");
    if (strcmp(argv[1], "serve") == 0) {
        serve(context);
    } else {
        measure(context, strcmp(argv[1], "cuda") == 0 ? allocate_cuda(context) : NULL);
    }
    return 0;
}
