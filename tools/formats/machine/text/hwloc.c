/*
 * hwloc's XML. Expat reads it rather than libhwloc, which refuses the files of later major versions
 * and aborts on some damaged ones.
 */
#include "policies/machine/cpu_names.h"
#include "tools/formats/machine/text/topology.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 64,
    MAX_PATH_LENGTH = 1024,
    MAX_ADAPTERS = UX_MAX_NETDEVS + UX_MAX_NICS,
    VENDOR_NVIDIA = 0x10de,
    VENDOR_AMD = 0x1002,
    CLASS_ETHERNET = 0x0200,
    CLASS_VGA = 0x0300,
    CLASS_INFINIBAND_BUS = 0x0c06,
    CLASS_ACCELERATOR = 0x1200
};

typedef struct pci_type {
    unsigned long kind, vendor, model;
} pci_type_t;

typedef struct xml_reader {
    ux_arena_t *arena;
    XML_Parser parser;
    ux_layout_t *layout;
    const char *fault;
    ux_pci_t places[MAX_DEPTH + 1]; /* of the open elements; a path is "" outside PCI */
    size_t depth;
    pci_type_t device; /* the last one on PCI */
    ux_cpu_id_t cpu;
    bool in_distances;
    ux_strings_t indexes, distances; /* pieces of text */
    ux_strings_t *collected;
} xml_reader_t;

static void stop(xml_reader_t *reader, const char *fault)
{
    reader->fault = fault;
    XML_StopParser(reader->parser, XML_FALSE);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes != NULL; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return "";
}

/* Of a mask such as "0x000000ff,,0xffffffff": how many bits are set, and the lowest or -1. */
static unsigned count_bits(const char *mask, int *lowest_p)
{
    unsigned count = 0;
    long lowest = -1;
    for (char *end; *mask != '\0'; mask = end + (*end == ',')) {
        const uint32_t word = (uint32_t)strtoul(mask, &end, 16);
        end += strcspn(end, ",");
        count += (unsigned)__builtin_popcount(word);
        lowest = word != 0 ? __builtin_ctz(word) : lowest < 0 ? -1 : lowest + 32;
    }
    *lowest_p = lowest < UX_MAX_NUMA_NODES ? (int)lowest : -1;
    return count;
}

static void read_node(xml_reader_t *reader, const char **attributes)
{
    ux_layout_t *layout = reader->layout;
    const unsigned long index = strtoul(attribute(attributes, "os_index"), NULL, 10);
    if (index >= UX_MAX_NUMA_NODES) {
        stop(reader,
             ux_format(reader->arena, "more NUMA nodes than the limit of %d", UX_MAX_NUMA_NODES));
        return;
    }
    /* A node of GPU or high-bandwidth memory shows the CPUs that are near it, and owns none. */
    int lowest;
    const unsigned cpus = count_bits(attribute(attributes, "cpuset"), &lowest);
    const bool owns_cpus = *attribute(attributes, "subtype") == '\0' ||
                           strcmp(attribute(attributes, "subtype"), "DRAM") == 0;
    layout->numa[index].cpus = owns_cpus ? UX_MIN(cpus, UINT16_MAX) : 0;
    layout->numa_count = UX_MAX(layout->numa_count, index + 1);
}

/* Of "0302 [10de:2330] ...". */
static pci_type_t read_pci_type(const char *text)
{
    pci_type_t type;
    char *end;
    type.kind = strtoul(text, &end, 16);
    type.vendor = strtoul(end + strspn(end, " ["), &end, 16);
    type.model = strtoul(end + strspn(end, ":"), NULL, 16);
    return type;
}

/* Many servers have an ATI Rage or ES1000 for their console. */
static bool is_gpu(const pci_type_t *type)
{
    const bool is_console =
        type->kind == CLASS_VGA && type->model >= 0x4000 && type->model < 0x6000;
    return (type->kind >> 8 == CLASS_VGA >> 8 || type->kind >> 8 == CLASS_ACCELERATOR >> 8) &&
           (type->vendor == VENDOR_NVIDIA || (type->vendor == VENDOR_AMD && !is_console));
}

static bool is_adapter(const pci_type_t *type)
{
    return type->kind >> 8 == CLASS_ETHERNET >> 8 || type->kind == CLASS_INFINIBAND_BUS;
}

static void add_device(xml_reader_t *reader, const char *name)
{
    ux_layout_t *layout = reader->layout;
    if (layout->gpu_count > UX_MAX_GPUS || layout->adapter_count > MAX_ADAPTERS) {
        stop(reader,
             ux_format(reader->arena, "more devices than the limit of %d GPUs and %d others",
                       UX_MAX_GPUS, MAX_ADAPTERS));
        return;
    }
    *(name == NULL ? UX_APPEND(reader->arena, layout->gpus, layout->gpu_count)
                   : UX_APPEND(reader->arena, layout->adapters, layout->adapter_count)) =
        (ux_placed_device_t){ux_strdup(reader->arena, name != NULL ? name : ""),
                             .pci = reader->places[reader->depth],
                             .vendor =
                                 reader->device.vendor == VENDOR_AMD ? UX_GPU_AMD : UX_GPU_NVIDIA};
}

static void read_object(xml_reader_t *reader, const char **attributes)
{
    ux_pci_t *place = &reader->places[reader->depth];
    const char *type = attribute(attributes, "type"), *bus_id = attribute(attributes, "pci_busid");
    const char *range = attribute(attributes, "bridge_pci"), *bracket = strchr(range, '[');
    int lowest;
    const unsigned nodes = count_bits(attribute(attributes, "nodeset"), &lowest);
    if (nodes != 0) {
        /* What hangs off a whole machine of several nodes is on no known one. */
        place->numa = nodes == 1 || strcmp(type, "Machine") != 0 ? lowest : -1;
    }
    if (strcmp(type, "NUMANode") == 0) {
        read_node(reader, attributes);
    } else if (*bus_id != '\0' && strlen(place->path) < MAX_PATH_LENGTH) {
        place->path =
            ux_format(reader->arena, "%s%s%.32s", place->path, *place->path ? "/" : "", bus_id);
        reader->device = read_pci_type(attribute(attributes, "pci_type"));
        if (is_gpu(&reader->device)) {
            add_device(reader, NULL);
        }
    } else if (strcmp(type, "Bridge") == 0 && bracket != NULL) {
        /* A root complex has no bus id, only its buses: "0000:[10-1f]". */
        place->path = ux_format(reader->arena, "pci%.*s%.2s", (int)UX_MIN(bracket - range, 16),
                                range, bracket + 1);
    } else if (strcmp(type, "OSDev") == 0 && *place->path != '\0' && is_adapter(&reader->device) &&
               *attribute(attributes, "name") != '\0') {
        add_device(reader, attribute(attributes, "name"));
    }
}

static void read_info(xml_reader_t *reader, const char *name, const char *value)
{
    ux_cpu_id_t *cpu = &reader->cpu;
    const unsigned number = (unsigned)strtoul(value, NULL, 0);
    if (strcmp(name, "CPUVendor") == 0) {
        cpu->maker = ux_strdup(reader->arena, value);
    } else if (strcmp(name, "CPUFamilyNumber") == 0 || strcmp(name, "CPUImplementer") == 0) {
        cpu->arch = strcmp(name, "CPUImplementer") == 0 ? UX_ARCH_AARCH64 : UX_ARCH_X86_64;
        cpu->family = number;
        reader->layout->has_cpu = true;
    } else if (strcmp(name, "CPUModelNumber") == 0 || strcmp(name, "CPUPart") == 0) {
        cpu->model = number;
    } else if (strcmp(name, "Architecture") == 0 && ux_after_prefix(value, "ppc64") != NULL) {
        cpu->arch = UX_ARCH_PPC64LE;
        reader->layout->has_cpu = true;
    } else if (strcmp(name, "DMIProductName") == 0) {
        reader->layout->product = ux_strndup(reader->arena, value, MAX_PATH_LENGTH);
    }
}

static void on_start(void *user, const char *element, const char **attributes)
{
    xml_reader_t *reader = user;
    if (reader->depth == MAX_DEPTH) {
        stop(reader,
             ux_format(reader->arena, "nested deeper than the limit of %d levels", MAX_DEPTH));
        return;
    }
    reader->depth++;
    reader->places[reader->depth] = reader->places[reader->depth - 1];
    if (reader->depth == 1 && strcmp(element, "topology") != 0) {
        stop(reader, "this XML is not hwloc's; write that with `lstopo --of xml`");
    } else if (strcmp(element, "object") == 0) {
        read_object(reader, attributes);
    } else if (strcmp(element, "info") == 0) {
        read_info(reader, attribute(attributes, "name"), attribute(attributes, "value"));
    } else if (ux_after_prefix(element, "distances") != NULL) {
        reader->in_distances = strcmp(attribute(attributes, "type"), "NUMANode") == 0 &&
                               strcmp(attribute(attributes, "indexing"), "os") == 0 &&
                               reader->indexes.count == 0;
    } else if (reader->in_distances) {
        reader->collected = strcmp(element, "indexes") == 0 ? &reader->indexes : &reader->distances;
        ux_strings_add(reader->arena, reader->collected, " ");
    }
}

static void on_end(void *user, const char *element)
{
    xml_reader_t *reader = user;
    reader->depth -= reader->depth > 0;
    reader->collected = NULL;
    reader->in_distances &= ux_after_prefix(element, "distances") == NULL;
}

static void on_text(void *user, const char *text, int length)
{
    xml_reader_t *reader = user;
    if (reader->collected != NULL) {
        ux_strings_add(reader->arena, reader->collected, ux_strndup(reader->arena, text, length));
    }
}

/* hwloc declares no entity, and they are how a small XML file is made to fill the memory. */
static void on_doctype(void *user, const char *name, const char *system, const char *public,
                       int has_declarations)
{
    (void)name, (void)system, (void)public;
    if (has_declarations) {
        stop(user, "it declares entities or elements, which hwloc's XML never does");
    }
}

/* The number that `text_p` points at, if it is below the limit; else -1. */
static long next_number(char **text_p, unsigned long limit)
{
    const char *start = *text_p;
    const unsigned long number = strtoul(start, text_p, 10);
    return *text_p != start && number < limit ? (long)number : -1;
}

/* Distances are kept only if they cover every node. */
static void read_distances(const xml_reader_t *reader)
{
    ux_arena_t *arena = reader->arena;
    const size_t count = reader->layout->numa_count;
    char *indexes = ux_strings_join(arena, &reader->indexes, "");
    char *values = ux_strings_join(arena, &reader->distances, "");
    long *nodes = UX_NEW_ARRAY(arena, long, count);
    unsigned *table = UX_NEW_ARRAY(arena, unsigned, count *count);
    for (size_t i = 0; i < count; i++) {
        if ((nodes[i] = next_number(&indexes, count)) < 0) {
            return;
        }
    }
    for (size_t i = 0; i < count * count; i++) {
        const long distance = next_number(&values, UINT8_MAX + 1);
        table[nodes[i / count] * count + nodes[i % count]] = (unsigned)UX_MAX(distance, 0);
    }
    for (size_t i = 0; i < count * count; i++) {
        if (table[i] < 10) {
            return;
        }
    }
    for (size_t node = 0; node < count; node++) {
        reader->layout->numa[node].distances = (ux_numbers_t){&table[node * count], count};
    }
}

/* The drivers number GPUs by bus id, which is not the order of the tree. */
static int by_bus_id(const void *a, const void *b)
{
    return strcmp(basename(((const ux_placed_device_t *)a)->pci.path),
                  basename(((const ux_placed_device_t *)b)->pci.path));
}

ux_status_t ux_hwloc_parse(ux_arena_t *arena, const char *name, const char *text,
                           ux_layout_t *layout, ux_error_t *error)
{
    *layout = (ux_layout_t){.numa = UX_NEW_ARRAY(arena, ux_numa_node_t, UX_MAX_NUMA_NODES),
                            .has_cpu_counts = true};
    xml_reader_t reader = {arena, XML_ParserCreate("UTF-8"), layout, .places = {{"", .numa = -1}},
                           .cpu.maker = ""};
    if (reader.parser == NULL) {
        return ux_fail(error, UX_UNAVAILABLE, "out of memory");
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    const bool began =
        XML_Parse(reader.parser, text, (int)strlen(text), XML_FALSE) == XML_STATUS_OK;
    if (!began && reader.fault == NULL) {
        reader.fault = XML_ErrorString(XML_GetErrorCode(reader.parser));
    } else if (began && XML_Parse(reader.parser, "", 0, XML_TRUE) != XML_STATUS_OK) {
        reader.fault = reader.fault != NULL ? reader.fault : "the XML is cut off";
    }
    const unsigned long line = XML_GetCurrentLineNumber(reader.parser);
    XML_ParserFree(reader.parser);
    if (reader.fault != NULL) {
        return ux_fail(error, UX_BAD_INPUT, "%s:%lu: %s", name, line, reader.fault);
    }
    read_distances(&reader);
    if (layout->gpu_count > 0) {
        qsort(layout->gpus, layout->gpu_count, sizeof(*layout->gpus), by_bus_id);
    }
    ux_name_cpu(&reader.cpu, &layout->cpu);
    return UX_OK;
}
