#include "engine/machine/pci.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Reads a hexadecimal number and the separator that must follow it. NULL if either is missing. */
static const char *read_hex(const char *text, char separator, unsigned long max, uint64_t *number)
{
    char *end;
    if (text == NULL || !isxdigit((unsigned char)*text)) {
        return NULL;
    }
    *number = strtoul(text, &end, 16);
    return *end == separator && *number <= max ? end + 1 : NULL;
}

uint64_t ux_pci_bus_id(const ux_pci_t *pci)
{
    const char *slash = strrchr(pci->path, '/');
    const char *text = slash != NULL ? slash + 1 : pci->path;
    uint64_t domain = 0, bus = 0, slot = 0, function = 0;

    if (strchr(text, ':') != strrchr(text, ':')) {
        text = read_hex(text, ':', UINT32_MAX, &domain);
    }
    text = read_hex(text, ':', UINT8_MAX, &bus);
    text = read_hex(text, '.', UINT8_MAX, &slot);
    text = read_hex(text, '\0', UINT8_MAX, &function);
    /* UCX keeps only 16 bits of the domain. */
    return text == NULL ? UX_NO_BUS_ID
                        : (domain & UINT16_MAX) << 24 | bus << 16 | slot << 8 | function;
}

static bool is_root_complex(const char *path, size_t length)
{
    uint64_t number;
    const bool likely = strncmp(path, "pci", 3) == 0 && memchr(path, '/', length) == NULL;
    const char *bus = likely ? read_hex(path + 3, ':', UINT32_MAX, &number) : NULL;
    return read_hex(bus, '/', UINT8_MAX, &number) == path + length + 1;
}

static unsigned count_slashes(const char *text)
{
    unsigned count = 0;
    for (; *text != '\0'; text++) {
        count += *text == '/';
    }
    return count;
}

/* The length of the directories that both paths start with. */
static size_t shared_length(const char *a, const char *b)
{
    size_t shared = 0, i = 0;
    for (; a[i] == b[i] && a[i] != '\0'; i++) {
        shared = a[i] == '/' ? i : shared;
    }
    return (a[i] == '\0' || a[i] == '/') && (b[i] == '\0' || b[i] == '/') ? i : shared;
}

ux_pci_span_t ux_pci_span(const ux_pci_t *a, const ux_pci_t *b, unsigned *hops_p)
{
    const size_t shared = shared_length(a->path, b->path);
    if (hops_p != NULL) {
        *hops_p = count_slashes(a->path + shared) + count_slashes(b->path + shared) +
                  (shared == 0 ? 2 : 0);
    }
    if (strchr(a->path, '/') == NULL || strchr(b->path, '/') == NULL) {
        return UX_PCI_UNKNOWN;
    }
    if (shared == 0) {
        return UX_PCI_SYSTEM;
    }
    return is_root_complex(a->path, shared) ? UX_PCI_ROOT : UX_PCI_BRIDGE;
}

static ux_status_t check_pci(const void *object, ux_error_t *error)
{
    const ux_pci_t *pci = object;
    if (pci->path[0] != '\0' &&
        (ux_pci_bus_id(pci) == UX_NO_BUS_ID || pci->path[0] == '/' || strstr(pci->path, "//"))) {
        return ux_fail(error, UX_BAD_INPUT,
                       "path '%.200s' is not like pci0000:10/0000:10:01.0/0000:18:00.0: a root "
                       "complex, any bridges and a bus id",
                       pci->path);
    }
    return UX_OK;
}

static const ux_field_t pci_fields[] = {
    UX_FIELD(ux_pci_t, path, STRING, ""),
    UX_FIELD(ux_pci_t, numa, INT, "-1", .min = -1, .max = 1023),
    UX_FIELD(ux_pci_t, generation, UNSIGNED, "0", .max = 8),
    UX_FIELD(ux_pci_t, width, UNSIGNED, "0", .max = 32),
};

const ux_schema_t ux_pci_schema = UX_SCHEMA(ux_pci_t, pci_fields, check_pci);
