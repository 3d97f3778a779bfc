/* Builds the tree from libyaml's events, so that each limit stops the parse as it is passed. */
#include "tools/formats/files/text_file.h"
#include "tools/formats/yaml/tree.h"

#include <string.h>
#include <yaml.h>

typedef struct anchor {
    const char *name;
    ux_yaml_t node;
    size_t node_count; /* what one use of it adds */
    size_t height;
} anchor_t;

typedef struct reader {
    ux_arena_t *arena;
    const char *name;
    const char *text;
    bool keys_may_repeat, in_flow;
    ux_error_t *error;
    yaml_parser_t parser;
    yaml_event_t event;
    anchor_t *anchors;
    size_t anchor_count;
    size_t node_count;
    size_t deepest; /* within the node being read */
} reader_t;

static ux_status_t read_node(reader_t *reader, size_t depth, ux_yaml_t *node);

static ux_status_t fail_syntax(const reader_t *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        return ux_fail(reader->error, UX_UNAVAILABLE, "out of memory");
    }
    const bool by_offset = parser->error == YAML_READER_ERROR;
    ux_yaml_t place = {.file = reader->name, .line = by_offset ? 1 : parser->problem_mark.line + 1};
    for (size_t i = 0; by_offset && i < parser->problem_offset && reader->text[i] != '\0'; i++) {
        place.line += reader->text[i] == '\n';
    }
    const char *line = reader->text;
    for (unsigned i = 1; i < place.line && strchr(line, '\n') != NULL; i++) {
        line = strchr(line, '\n') + 1;
    }
    const char *context = parser->context == NULL
                              ? ""
                              : ux_format(reader->arena, " %s from line %zu", parser->context,
                                          parser->context_mark.line + 1);
    return ux_yaml_fail(&place, reader->error, "not valid YAML: %s%s%s", parser->problem, context,
                        line[strspn(line, " ")] == '\t' ? "; indent with spaces, not tabs" : "");
}

static ux_status_t advance(reader_t *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) ? UX_OK : fail_syntax(reader);
}

static ux_status_t read_scalar(reader_t *reader, ux_yaml_t *node)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const char *text = (const char *)reader->event.data.scalar.value;
    if (strlen(text) != reader->event.data.scalar.length) {
        return ux_yaml_fail(node, reader->error, "a value holds a NUL character");
    }
    for (const char *const *null = nulls; *null != NULL; null++) {
        if (reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !strcmp(text, *null)) {
            return UX_OK;
        }
    }
    node->kind = UX_YAML_SCALAR;
    node->text = ux_strdup(reader->arena, text);
    return UX_OK;
}

static ux_status_t read_alias(reader_t *reader, size_t depth, ux_yaml_t *node)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchor_count; i-- > 0;) {
        const anchor_t *anchor = &reader->anchors[i];
        if (strcmp(anchor->name, name) == 0) {
            *node = anchor->node;
            reader->node_count += anchor->node_count;
            reader->deepest = depth + anchor->height;
            return UX_OK;
        }
    }
    return ux_yaml_fail(node, reader->error,
                        "no anchor &%.80s ends before this alias; quote text that starts with *",
                        name);
}

/* Reads nodes up to the end of a collection. A map's keys and values alternate. */
static ux_status_t read_items(reader_t *reader, size_t depth, ux_yaml_t *node)
{
    ux_yaml_t *items = NULL;
    size_t deepest = depth;
    UX_TRY(advance(reader));
    while (reader->event.type != YAML_SEQUENCE_END_EVENT &&
           reader->event.type != YAML_MAPPING_END_EVENT) {
        UX_TRY(read_node(reader, depth + 1, UX_APPEND(reader->arena, items, node->count)));
        deepest = UX_MAX(deepest, reader->deepest);
        UX_TRY(advance(reader));
    }
    node->items = items;
    reader->deepest = deepest;
    return UX_OK;
}

static ux_status_t add_value(const reader_t *reader, ux_yaml_t *map, const ux_yaml_t *value)
{
    if (map->count == UX_YAML_MAX_KEYS) {
        return ux_yaml_fail(map, reader->error, "a map has over %d keys", UX_YAML_MAX_KEYS);
    }
    ux_yaml_t *values = (ux_yaml_t *)map->items;
    *UX_APPEND(reader->arena, values, map->count) = *value;
    map->items = values;
    return UX_OK;
}

/* Adds the keys of "<<: *defaults" that the map lacks. */
static ux_status_t merge(const reader_t *reader, ux_yaml_t *map, const ux_yaml_t *sources)
{
    size_t count;
    sources = ux_yaml_items(sources, &count);
    for (size_t i = 0; i < count; i++) {
        if (sources[i].kind != UX_YAML_MAP) {
            return ux_yaml_fail(&sources[i], reader->error, "<< takes a map or a list of maps");
        }
        for (size_t j = 0; j < sources[i].count; j++) {
            if (ux_yaml_get(map, sources[i].items[j].key->text) == NULL) {
                UX_TRY(add_value(reader, map, &sources[i].items[j]));
            }
        }
    }
    return UX_OK;
}

static ux_status_t read_map(reader_t *reader, size_t depth, ux_yaml_t *map)
{
    ux_yaml_t pairs = {0};
    UX_TRY(read_items(reader, depth, &pairs));
    for (size_t i = 0; i + 1 < pairs.count; i += 2) {
        ux_yaml_t value = pairs.items[i + 1];
        value.key = &pairs.items[i];
        const ux_yaml_t *twin = reader->keys_may_repeat ? NULL : ux_yaml_get(map, value.key->text);
        if (twin != NULL) {
            return ux_yaml_fail(value.key, reader->error, "'%.80s' was already given on line %u",
                                value.key->text, twin->key->line);
        }
        if (strcmp(value.key->text, "<<") != 0) {
            UX_TRY(add_value(reader, map, &value));
        }
    }
    for (size_t i = 0; i + 1 < pairs.count; i += 2) {
        if (strcmp(pairs.items[i].text, "<<") == 0) {
            UX_TRY(merge(reader, map, &pairs.items[i + 1]));
        }
    }
    return UX_OK;
}

static const char *anchor_name(const reader_t *reader)
{
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *name =
        event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
        : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
        : event->type == YAML_MAPPING_START_EVENT  ? event->data.mapping_start.anchor
                                                   : NULL;
    return name != NULL ? ux_strdup(reader->arena, (const char *)name) : NULL;
}

static ux_status_t check_limits(const reader_t *reader, const ux_yaml_t *node)
{
    if (reader->deepest > UX_YAML_MAX_DEPTH) {
        return ux_yaml_fail(node, reader->error, "nested over %d levels deep", UX_YAML_MAX_DEPTH);
    }
    if (reader->node_count > UX_YAML_MAX_NODES) {
        return ux_yaml_fail(node, reader->error, "over %d values, with aliases expanded",
                            UX_YAML_MAX_NODES);
    }
    if (reader->anchor_count > UX_YAML_MAX_ANCHORS) {
        return ux_yaml_fail(node, reader->error, "over %d anchors", UX_YAML_MAX_ANCHORS);
    }
    return UX_OK;
}

static ux_status_t read_content(reader_t *reader, size_t depth, ux_yaml_t *node)
{
    switch (reader->event.type) {
    case YAML_ALIAS_EVENT:
        return read_alias(reader, depth, node);
    case YAML_SEQUENCE_START_EVENT:
        node->kind = UX_YAML_LIST;
        return read_items(reader, depth, node);
    case YAML_MAPPING_START_EVENT:
        node->kind = UX_YAML_MAP;
        return read_map(reader, depth, node);
    default:
        return read_scalar(reader, node);
    }
}

/* Reads the node that starts at the current event, and stops on its last. */
static ux_status_t read_node(reader_t *reader, size_t depth, ux_yaml_t *node)
{
    *node =
        (ux_yaml_t){.file = reader->name, .line = reader->event.start_mark.line + 1, .text = ""};
    const ux_yaml_t place = *node;
    const char *anchor = anchor_name(reader);
    const size_t nodes_before = reader->node_count++;
    reader->deepest = depth;
    UX_TRY(check_limits(reader, &place));
    const yaml_event_t *event = &reader->event;
    const bool is_alias = event->type == YAML_ALIAS_EVENT, in_flow = reader->in_flow;
    node->column = event->start_mark.column;
    node->is_flow = reader->in_flow =
        event->type == YAML_MAPPING_START_EVENT
            ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
        : event->type == YAML_SEQUENCE_START_EVENT
            ? event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
            : in_flow;
    UX_TRY(read_content(reader, depth, node));
    reader->in_flow = in_flow;
    if (!is_alias) {
        node->end_line = event->end_mark.line + 1;
        node->end_column = event->end_mark.column;
    }
    if (anchor != NULL) {
        *UX_APPEND(reader->arena, reader->anchors, reader->anchor_count) =
            (anchor_t){anchor, *node, reader->node_count - nodes_before, reader->deepest - depth};
    }
    return check_limits(reader, &place);
}

/* Empty documents, as after a closing "---", are left out. */
static ux_status_t read_documents(reader_t *reader, ux_yaml_t *list)
{
    ux_yaml_t *documents = NULL;
    do {
        const bool starts = reader->event.type == YAML_DOCUMENT_START_EVENT;
        ux_yaml_t document = {0};
        UX_TRY(advance(reader));
        UX_TRY(starts ? read_node(reader, 0, &document) : UX_OK);
        if (document.kind != UX_YAML_NULL) {
            *UX_APPEND(reader->arena, documents, list->count) = document;
        }
    } while (reader->event.type != YAML_STREAM_END_EVENT);
    list->items = documents;
    return UX_OK;
}

/* libyaml's memory is not the arena's, so it is released before an exhausted arena unwinds. */
static ux_status_t read_and_release(reader_t *reader, ux_yaml_t *list)
{
    jmp_buf *const outer = reader->arena->exhausted;
    jmp_buf exhausted;
    volatile ux_status_t status = UX_UNAVAILABLE;
    volatile bool finished = false;
    reader->arena->exhausted = outer != NULL ? &exhausted : NULL;
    if (setjmp(exhausted) == 0) {
        status = read_documents(reader, list);
        finished = true;
    }
    reader->arena->exhausted = outer;
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
    if (!finished && outer != NULL) {
        longjmp(*outer, 1);
    }
    return status;
}

static ux_status_t parse(reader_t *reader, const char *bytes, size_t size, const ux_yaml_t **list_p)
{
    if (size > UX_YAML_MAX_SIZE) {
        return ux_fail(reader->error, UX_BAD_INPUT, "%s: larger than the limit of %d MiB for YAML",
                       reader->name, UX_YAML_MAX_SIZE >> 20);
    }
    ux_text_t text;
    UX_TRY(ux_text_decode(reader->arena, reader->name, bytes, size, &text, reader->error));
    ux_text_unpaste(&text);
    reader->text = text.text;
    reader->name = ux_strdup(reader->arena, reader->name);
    ux_yaml_t *list = UX_NEW(reader->arena, ux_yaml_t);
    *list = (ux_yaml_t){.kind = UX_YAML_LIST, .file = reader->name, .line = 1, .text = ""};
    *list_p = list;
    if (!yaml_parser_initialize(&reader->parser)) {
        return ux_fail(reader->error, UX_UNAVAILABLE, "out of memory");
    }
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)text.text, text.size);
    return read_and_release(reader, list);
}

ux_status_t ux_yaml_parse_stream(ux_arena_t *arena, const char *name, const char *bytes,
                                 size_t size, const ux_yaml_t **documents_p, ux_error_t *error)
{
    reader_t reader = {.arena = arena, .name = name, .keys_may_repeat = true, .error = error};
    return parse(&reader, bytes, size, documents_p);
}

ux_status_t ux_yaml_parse(ux_arena_t *arena, const char *name, const char *bytes, size_t size,
                          const ux_yaml_t **root_p, ux_error_t *error)
{
    reader_t reader = {.arena = arena, .name = name, .error = error};
    const ux_yaml_t *documents = NULL;
    UX_TRY(parse(&reader, bytes, size, &documents));
    if (documents == NULL || documents->count == 0) {
        return ux_fail(error, UX_BAD_INPUT, "%s: the file is empty", name);
    }
    if (documents->count > 1) {
        return ux_yaml_fail(&documents->items[1], error, "a second document; only one is read");
    }
    ux_yaml_t *root = ux_copy(arena, documents->items, sizeof(*root));
    root->document = reader.text;
    *root_p = root;
    return UX_OK;
}

ux_status_t ux_yaml_load(ux_arena_t *arena, const char *path, const ux_yaml_t **root_p,
                         ux_error_t *error)
{
    char *bytes;
    size_t size;
    UX_TRY(ux_file_read(arena, path, UX_YAML_MAX_SIZE, &bytes, &size, error));
    return ux_yaml_parse(arena, path, bytes, size, root_p, error);
}
