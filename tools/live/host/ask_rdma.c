#include "tools/live/host/ask_rdma.h"

#include "tools/live/host/netlink.h"

#include <dlfcn.h>
#include <endian.h>
#include <limits.h>
#include <rdma/rdma_netlink.h>
#include <string.h>

/* Headers before Linux 6.11 lack them. */
enum {
    ATTRIBUTE_DEVICE_TYPE = 99,
    DEVICE_TYPE_SMI = 1
};

typedef struct found_devices {
    ux_arena_t *arena;
    ux_rdma_devices_t devices;
} found_devices_t;

static void add_device(void *user, const struct nlmsghdr *device)
{
    found_devices_t *finding = user;
    const char *name = NULL;
    bool manages = false;
    int length = (int)NLMSG_PAYLOAD(device, 0);
    for (struct rtattr *item = NLMSG_DATA(device); RTA_OK(item, length);
         item = RTA_NEXT(item, length)) {
        if (item->rta_type == RDMA_NLDEV_ATTR_DEV_NAME) {
            name = ux_strndup(finding->arena, RTA_DATA(item), RTA_PAYLOAD(item));
        } else if (item->rta_type == ATTRIBUTE_DEVICE_TYPE && RTA_PAYLOAD(item) > 0) {
            manages = *(const uint8_t *)RTA_DATA(item) == DEVICE_TYPE_SMI;
        }
    }
    if (name != NULL) {
        ux_strings_add(finding->arena,
                       manages ? &finding->devices.managers : &finding->devices.names, name);
    }
}

ux_rdma_devices_t ux_rdma_list_devices(ux_arena_t *arena, int socket)
{
    found_devices_t finding = {.arena = arena};
    ux_netlink_list(socket, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET), 0, add_device,
                    &finding);
    return finding.devices;
}

/*
 * Functions are sought in the whole process, so a preloaded library answers as it would UCX. The
 * declarations are our own, so that the command builds without rdma-core's headers.
 */
#define FIND(result, name, parameters) \
    result(*name) parameters = (result(*) parameters)find(#name) /* NOLINT: it declares a name */

static void *find(const char *function)
{
    void *found = dlsym(RTLD_DEFAULT, function);
    return found == NULL && dlopen("libmlx5.so.1", RTLD_LAZY | RTLD_GLOBAL) != NULL
               ? dlsym(RTLD_DEFAULT, function)
               : found;
}

static void *open_device(void *device, bool devx)
{
    FIND(void *, ibv_open_device, (void *));
    FIND(void *, mlx5dv_open_device, (void *, void *));
    struct {
        uint32_t flags;
        uint64_t comp_mask;
    } with_devx = {1, 0};
    return devx ? mlx5dv_open_device(device, &with_devx) : ibv_open_device(device);
}

static void *open_adapter(const char *name, bool devx)
{
    FIND(void **, ibv_get_device_list, (int *));
    FIND(void, ibv_free_device_list, (void **));
    FIND(const char *, ibv_get_device_name, (void *));
    void **list = ibv_get_device_list(NULL), *context = NULL;
    if (list == NULL) {
        return NULL;
    }
    for (void **device = list; *device != NULL && context == NULL; device++) {
        context =
            strcmp(ibv_get_device_name(*device), name) == 0 ? open_device(*device, devx) : NULL;
    }
    ibv_free_device_list(list);
    return context;
}

static void close_adapter(void *context)
{
    FIND(int, ibv_close_device, (void *));
    ibv_close_device(context);
}

const char *ux_rdma_direct_function(ux_arena_t *arena, const char *adapter)
{
    FIND(int, mlx5dv_get_data_direct_sysfs_path, (void *, char *, size_t));
    void *context = mlx5dv_get_data_direct_sysfs_path != NULL ? open_adapter(adapter, false) : NULL;
    if (context == NULL) {
        return NULL;
    }
    char path[PATH_MAX];
    const bool found = mlx5dv_get_data_direct_sysfs_path(context, path, sizeof(path)) == 0;
    close_adapter(context);
    return found ? ux_strdup(arena, path) : NULL;
}

unsigned ux_rdma_port_mbps(const char *adapter, unsigned port)
{
    FIND(int, ibv_query_port_speed, (void *, uint32_t, uint64_t *));
    void *context = ibv_query_port_speed != NULL ? open_adapter(adapter, false) : NULL;
    if (context == NULL) {
        return 0;
    }
    uint64_t hundreds;
    const bool found = ibv_query_port_speed(context, port, &hundreds) == 0;
    close_adapter(context);
    return found ? (unsigned)hundreds * 100 : 0;
}

/* A firmware command, and its answer, are strings of big-endian words. */
enum {
    QUERY_CAPABILITIES = 0x100,
    QUERY_PORT = 0x762,
    CURRENT_GENERAL = 0x01,
    CURRENT_GENERAL_2 = 0x41,
    HEADER_WORDS = 4,
    ANSWER_WORDS = HEADER_WORDS + 1024,

    /* Bits after the header. */
    HAS_ADAPTIVE_LEVELS = 0x138,
    HAS_TAG_MATCHING = 0x5f0,
    HAS_FORCED_ORDERING = 0x88,
    ADAPTIVE_LEVELS = 0x290 /* of 16 service levels, the highest first */
};

/* These bits of the answer, which lie in one word. -1 if the firmware gives none. */
static int ask(void *context, unsigned command, unsigned page, unsigned port, unsigned first,
               unsigned width)
{
    FIND(int, mlx5dv_devx_general_cmd, (void *, const void *, size_t, void *, size_t));
    const uint32_t in[HEADER_WORDS] = {htobe32(command << 16), htobe32(page), htobe32(port << 16)};
    uint32_t out[ANSWER_WORDS] = {0};
    if (mlx5dv_devx_general_cmd(context, in, sizeof(in), out, sizeof(out)) != 0) {
        return -1;
    }
    return (int)(be32toh(out[HEADER_WORDS + first / 32]) << first % 32 >> (32 - width));
}

void ux_rdma_ask_firmware(ux_nic_t *nic)
{
    void *context = find("mlx5dv_devx_general_cmd") != NULL ? open_adapter(nic->name, true) : NULL;
    if (context == NULL) {
        return;
    }
    nic->forced_ordering =
        ask(context, QUERY_CAPABILITIES, CURRENT_GENERAL_2, 0, HAS_FORCED_ORDERING, 1) == 1;
    if (nic->link == UX_LINK_INFINIBAND) {
        nic->tag_matching =
            ask(context, QUERY_CAPABILITIES, CURRENT_GENERAL, 0, HAS_TAG_MATCHING, 1) != 0;
        if (ask(context, QUERY_CAPABILITIES, CURRENT_GENERAL, 0, HAS_ADAPTIVE_LEVELS, 1) == 1) {
            const int levels = ask(context, QUERY_PORT, 0, nic->port, ADAPTIVE_LEVELS, 16);
            nic->adaptive_routing = levels == 0            ? UX_ADAPTIVE_NONE
                                    : levels == UINT16_MAX ? UX_ADAPTIVE_ALL
                                                           : UX_ADAPTIVE_SOME;
        }
    }
    close_adapter(context);
}
