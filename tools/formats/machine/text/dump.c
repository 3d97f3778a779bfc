#include "tools/formats/machine/text/dump.h"

#include "engine/base/vocabulary.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_KEY_LENGTH = 48,
    MAX_VALUE_LENGTH = 512,
    MAX_ENTRIES = 100
};

typedef struct dump_parser {
    ux_arena_t *arena;
    ux_dump_t *dump;
    size_t line;
    ux_dump_block_t *open; /* takes the next figures; NULL between blocks */
    const char *transport; /* old releases name it once for all its devices */
    const char *domain;
    size_t orphan_line; /* the first figure that belongs to no block */
    size_t empty_lines; /* of a lone '#', since the last line with content */
} dump_parser_t;

static void add_entry(ux_arena_t *arena, ux_dump_block_t *block, const char *key, const char *value)
{
    if (block->entry_count < MAX_ENTRIES) {
        *UX_APPEND(arena, block->entries, block->entry_count) = (ux_dump_entry_t){key, value};
    }
}

static void open_block(dump_parser_t *parser, const char *name, const char *device)
{
    ux_dump_t *dump = parser->dump;
    if (device != NULL && parser->open != NULL && parser->open->device == NULL) {
        parser->open->finished = true;
    }
    parser->open = UX_APPEND(parser->arena, dump->blocks, dump->count);
    *parser->open = (ux_dump_block_t){name, device, .line = parser->line};
}

static const char *present_name(const dump_parser_t *parser, const char *transport)
{
    static const char *const renamed[][2] = {
        {"rc", "rc_verbs"}, {"ud", "ud_verbs"}, {"dc", "dc_mlx5"}};
    for (size_t i = 0; i < UX_COUNT(renamed); i++) {
        if (strcmp(transport, renamed[i][0]) == 0) {
            return renamed[i][1];
        }
    }
    return strcmp(transport, "mm") == 0 ? parser->domain : transport;
}

static void read_device(dump_parser_t *parser, const char *device)
{
    ux_dump_block_t *open = parser->open;
    if (open != NULL && open->device != NULL && *open->device == '\0' && open->entry_count == 0) {
        open->device = device;
    } else {
        open_block(parser, parser->transport, device);
    }
}

static bool is_system_key(const char *key)
{
    static const char *const keys[] = {"library version", "timer frequency", "cpu vendor",
                                       "cpu model",       "product name",    NULL};
    return ux_name_index(keys, key) >= 0;
}

static void read_figure(dump_parser_t *parser, const char *key, const char *value)
{
    static const char *const telling[] = {"capabilities", "error handling", "memory types", NULL};
    if (parser->dump->count == 0 && strcmp(key, "capabilities") == 0) {
        open_block(parser, "", "");
    }
    if (parser->open == NULL) {
        if (parser->orphan_line == 0 && ux_name_index(telling, key) >= 0) {
            parser->orphan_line = parser->line;
        }
        return;
    }
    add_entry(parser->arena, parser->open, strcmp(key, "priority") == 0 ? "device priority" : key,
              value);
    if (strcmp(key, "error handling") == 0) {
        parser->open->finished = true;
        parser->open = NULL;
    }
}

static void read_pair(dump_parser_t *parser, const char *key, const char *value)
{
    const bool orphan_component =
        strcmp(key, "component") == 0 && (parser->open == NULL || parser->open->device != NULL);
    if (strcmp(key, "memory domain") == 0) {
        const char *slash = strrchr(value, '/'); /* "ib/mlx5_0" in old releases */
        parser->domain = slash != NULL ? slash + 1 : value;
        parser->transport = "";
        open_block(parser, parser->domain, NULL);
        if (slash != NULL) {
            add_entry(parser->arena, parser->open, "component",
                      ux_strndup(parser->arena, value, slash - value));
        }
    } else if (strcmp(key, "transport") == 0) {
        parser->transport = present_name(parser, value);
        open_block(parser, parser->transport, "");
    } else if (strcmp(key, "device") == 0 && *parser->transport != '\0') {
        read_device(parser, value);
    } else if (strcmp(key, "connection manager") == 0) {
        parser->open = NULL;
    } else if (is_system_key(key)) {
        add_entry(parser->arena, &parser->dump->system, key, value);
    } else if (orphan_component || (parser->dump->count == 0 && strcmp(key, "memory types") == 0)) {
        open_block(parser, "", NULL);
        read_figure(parser, key, value);
    } else {
        read_figure(parser, key, value);
    }
}

static void read_remark(dump_parser_t *parser, const char *text)
{
    ux_dump_block_t *open = parser->open;
    const char *rest;
    if ((rest = ux_after_prefix(text, "UCT version=")) != NULL ||
        (rest = ux_after_prefix(text, "Version ")) != NULL) {
        add_entry(parser->arena, &parser->dump->system, "library version", rest);
    } else if ((rest = ux_after_prefix(text, "< failed to open memory domain ")) != NULL) {
        ux_strings_addf(parser->arena, &parser->dump->failures, "the memory domain %.*s",
                        (int)UX_MIN(strcspn(rest, " "), MAX_KEY_LENGTH), rest);
    } else if (open != NULL && (strcasestr(text, "no supported devices") != NULL ||
                                (open->device != NULL && strstr(text, " interface >") != NULL))) {
        if (open->device != NULL) {
            ux_strings_addf(parser->arena, &parser->dump->failures, "%s/%s", open->name,
                            open->device);
        }
        open->finished = open->failed = true;
        parser->open = NULL;
    } else if (open != NULL && strcmp(text, "memory invalidation is supported") == 0) {
        add_entry(parser->arena, open, "invalidation", "yes");
    }
}

/* What follows the '#', or any tag that a launcher put first: "[1,0]<stdout>:", "3: ". */
static const char *without_margin(const char *line)
{
    const char *mark = strchr(line, '#');
    /* Docker numbers the steps of a build: "#12 0.345 # Memory domain". */
    if (mark != NULL && isdigit((unsigned char)mark[1]) && strchr(mark + 1, '#') != NULL) {
        mark = strchr(mark + 1, '#');
    }
    if (mark == NULL && line[0] == '[') {
        mark = strstr(line, "<stdout>:");
        mark = mark != NULL ? strchr(mark, ':') : strchr(line, ']');
    } else if (mark == NULL && isdigit((unsigned char)line[0])) {
        mark = strchr(line, ':');
    }
    return mark != NULL ? mark + 1 + (mark[1] == ' ') : line;
}

static void read_line(dump_parser_t *parser, const char *line)
{
    const char *text = without_margin(line);
    if (*text == '\0') {
        parser->empty_lines += strchr(line, '#') != NULL;
        return;
    }
    parser->empty_lines = 0;
    const size_t length = strcspn(text, ":");
    if (text[length] == '\0' || length > MAX_KEY_LENGTH) {
        read_remark(parser, text);
        return;
    }
    char *key = ux_strndup(parser->arena, text, length);
    for (char *letter = key; *letter != '\0'; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    const char *value = text + length + 1 + (text[length + 1] == ' ');
    read_pair(parser, key, ux_strndup(parser->arena, value, MAX_VALUE_LENGTH));
}

static const char *guess_rdma_transport(const ux_dump_block_t *iface)
{
    /* In nanoseconds. The verbs transports have more. */
    enum {
        RC_MLX5_OVERHEAD = 40,
        UD_MLX5_OVERHEAD = 80
    };
    const double overhead = ux_dump_number(iface, "overhead");
    if (*ux_dump_text(iface, "put_bcopy") == '\0') {
        return overhead == UD_MLX5_OVERHEAD ? "ud_mlx5" : "ud_verbs";
    }
    if (strcmp(ux_dump_text(iface, "connection"), "to iface") == 0) {
        return "dc_mlx5";
    }
    return overhead == RC_MLX5_OVERHEAD ? "rc_mlx5" : "rc_verbs";
}

/* An interface that lost its first lines is in the domain of the next one, if none starts between.
 */
static void name_first_iface(ux_dump_t *dump)
{
    ux_dump_block_t *first = dump->blocks;
    if (dump->count == 0 || first->device == NULL || *first->name != '\0') {
        return;
    }
    if (dump->count == 1) {
        dump->count = 0;
    } else if (first[1].device != NULL && strchr(first[1].device, ':') != NULL &&
               strcmp(first[1].name, "tcp") != 0 && strcmp(first[1].name, "srd") != 0) {
        first->name = guess_rdma_transport(first);
        first->device = first[1].device;
    }
}

/* The block that must follow the text's last one, or NULL. */
static const char *missing_successor(const dump_parser_t *parser)
{
    static const char *const pairs[][2] = {
        {"cuda_copy", "cuda_ipc"}, {"rocm_copy", "rocm_ipc"}, {"rc_verbs", "ud_verbs"},
        {"dc_mlx5", "ud_mlx5"},    {"rc_mlx5", "ud_mlx5"},
    };
    const ux_dump_t *dump = parser->dump;
    for (size_t i = 0; i < UX_COUNT(pairs); i++) {
        if (strcmp(dump->blocks[dump->count - 1].name, pairs[i][0]) == 0) {
            return pairs[i][1];
        }
    }
    return NULL;
}

static const char *find_cut(const dump_parser_t *parser)
{
    static const char *const always[] = {"self", "sysv", "posix"};
    const ux_dump_t *dump = parser->dump;
    const ux_dump_block_t *first = &dump->blocks[0];
    ux_strings_t signs = {0};
    if (parser->orphan_line != 0 || first->device != NULL || *first->name == '\0') {
        ux_strings_addf(parser->arena, &signs, "what starts the block at line %zu is missing",
                        parser->orphan_line != 0 ? parser->orphan_line : first->line);
    }
    for (size_t i = dump->count; i-- > 0;) {
        if (!dump->blocks[i].finished) {
            ux_strings_addf(parser->arena, &signs, "the block at line %zu has no end",
                            dump->blocks[i].line);
            break;
        }
    }
    for (size_t i = 0; i < UX_COUNT(always) && signs.count == 0; i++) {
        if (ux_dump_domain(dump, always[i]) == NULL) {
            ux_strings_addf(parser->arena, &signs, "the memory domain %s is missing", always[i]);
        }
    }
    if (signs.count == 0 && (missing_successor(parser) != NULL || parser->empty_lines > 1)) {
        ux_strings_addf(parser->arena, &signs, "it ends where %s should start",
                        missing_successor(parser) ? missing_successor(parser) : "another block");
    }
    return signs.count != 0 ? ux_strings_join(parser->arena, &signs, ", and ") : NULL;
}

ux_status_t ux_dump_parse(ux_arena_t *arena, const char *name, const ux_strings_t *lines,
                          ux_dump_t *dump, ux_error_t *error)
{
    *dump = (ux_dump_t){0};
    dump_parser_t parser = {arena, dump, .transport = "", .domain = ""};
    for (parser.line = 1; parser.line <= lines->count; parser.line++) {
        const size_t before = dump->count;
        read_line(&parser, lines->items[parser.line - 1]);
        if (dump->count + dump->failures.count > UX_MAX_DUMP_BLOCKS) {
            return ux_fail(error, UX_BAD_INPUT, "%s:%zu: more devices than the limit of %d", name,
                           parser.line, UX_MAX_DUMP_BLOCKS);
        }
        const ux_dump_block_t *opened = dump->count > before ? &dump->blocks[before] : NULL;
        if (opened != NULL && opened->device == NULL && strcmp(opened->name, "self") == 0 &&
            ux_dump_domain(dump, "self") != opened) {
            return ux_fail(error, UX_BAD_INPUT,
                           "%s:%zu: a second dump starts here; give one node's at a time", name,
                           parser.line);
        }
    }
    name_first_iface(dump);
    dump->cut = dump->count != 0 ? find_cut(&parser) : NULL;
    return UX_OK;
}
