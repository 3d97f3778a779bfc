#include "policies/releases/abi.h"

#include "engine/base/numbers.h"

#include <stdlib.h>

static const ux_abi_t interfaces[] = {
    {1, 17, 9, 1, 9, 26, .gva_types = false},
    {1, 18, 9, 1, 9, 18, .gva_types = true},
    {1, 19, 9, 1, 9, 18, .gva_types = true, .path_bandwidth = true, .allocation_device = true},
    {1, 20, 9, 1, 9, 18, .gva_types = true, .path_bandwidth = true, .allocation_device = true},
    {1, 21, 10, 2, 8, 20, .gva_types = true, .path_bandwidth = true, .allocation_device = true},
    {1, 22, 10, 2, 8, 20, .gva_types = true, .path_bandwidth = true, .allocation_device = true,
     .memory_flags = true, .sgl = true},
};

/* Negative if the version is older than the interface's series, positive if it is newer. */
static int compare(const char *version, const ux_abi_t *abi)
{
    char *rest;
    const unsigned long major = strtoul(version, &rest, 10);
    const unsigned long minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
    if (major != abi->major) {
        return major < abi->major ? -1 : 1;
    }
    return (minor > abi->minor) - (minor < abi->minor);
}

const ux_abi_t *ux_abi_nearest(const char *version)
{
    size_t index = UX_COUNT(interfaces) - 1;
    while (index > 0 && compare(version, &interfaces[index]) < 0) {
        index--;
    }
    return &interfaces[index];
}

bool ux_abi_is_known(const char *version)
{
    return compare(version, ux_abi_nearest(version)) == 0;
}

const ux_abi_t *ux_abi_at(unsigned index)
{
    return index < UX_COUNT(interfaces) ? &interfaces[index] : NULL;
}
