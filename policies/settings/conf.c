/* ucx.conf: its syntax is inih's, as in UCX, and its sections are filtered by CPU. */
#include "policies/settings/gather.h"
#include "policies/variables/variables.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

typedef struct conf {
    ux_arena_t *arena;
    const char *path;
    ux_origin_t origin;
    const ux_cpu_identity_t *cpu;
    ux_gathered_t *gathered;
    const char *rest;  /* of the text */
    const char *piece; /* where inih's current line starts */
    unsigned line;
    bool in_long_line;
    bool handled;
    const char *section;
    bool skipping;
    bool saw_setting; /* since the last heading */
} conf_t;

static const char *place(const conf_t *conf)
{
    return ux_format(conf->arena, *conf->section != '\0' ? "%s:%u [%s]" : "%s:%u", conf->path,
                     conf->line, conf->section);
}

/* inih reports only its first bad line, so each line that it passed over is looked at here. */
static void note_unhandled(conf_t *conf)
{
    if (conf->piece == NULL || conf->handled) {
        return;
    }
    const char *start = conf->piece + strspn(conf->piece, " \t\r\xef\xbb\xbf");
    const int length = (int)strcspn(start, "\r\n");
    if (*start == '[' && memchr(start, ']', length) != NULL) {
        conf->saw_setting = false;
    } else if (length > 0 && start < conf->rest && strchr("#;", *start) == NULL) {
        ux_gather_note(conf->arena, conf->gathered, NULL, place(conf),
                       "UCX skips '%.*s', which is not NAME=VALUE", UX_MIN(length, 60), start);
    }
}

static char *next_line(char *buffer, int size, void *stream)
{
    conf_t *conf = stream;
    note_unhandled(conf);
    if (*conf->rest == '\0') {
        return NULL;
    }
    size_t length = strnlen(conf->rest, UX_MIN(size, UX_CONF_LINE_SIZE) - 1);
    const char *newline = memchr(conf->rest, '\n', length);
    length = newline != NULL ? (size_t)(newline - conf->rest) + 1 : length;
    const bool was_cut = conf->in_long_line;
    conf->line += !was_cut;
    conf->piece = conf->rest;
    conf->rest += length;
    conf->handled = was_cut;
    conf->in_long_line = newline == NULL;
    if (!was_cut && newline == NULL && strchr("\r\n", *conf->rest) == NULL) {
        ux_gather_note(conf->arena, conf->gathered, NULL, place(conf),
                       "UCX cuts this line after %d characters, and reads the rest as a new line",
                       UX_CONF_LINE_SIZE - 1);
    }
    *(char *)mempcpy(buffer, conf->piece, length) = '\0';
    return buffer;
}

/* False if the line is no filter. */
static bool apply_filter(conf_t *conf, const char *name, const char *glob)
{
    static const char *const labels[] = {"CPU vendor", "CPU model", "Product name", NULL};
    const ux_cpu_identity_t cpu = conf->cpu != NULL ? *conf->cpu : (ux_cpu_identity_t){0};
    const char *const facts[] = {cpu.vendor, cpu.model, cpu.product};
    const int filter = ux_name_index(labels, name);
    if (filter < 0) {
        return false;
    }
    if (cpu.unfiltered) {
        ux_gather_note(conf->arena, conf->gathered, NULL, place(conf),
                       "this release ignores '%s', so the lines after it apply on every CPU", name);
        return true;
    }
    if (conf->saw_setting) {
        ux_gather_note(conf->arena, conf->gathered, NULL, place(conf),
                       "'%s' filters only the lines after it; those before it always apply", name);
    }
    conf->skipping = conf->cpu != NULL && !ux_cpu_matches(glob, facts[filter]);
    return true;
}

static void add_setting(conf_t *conf, const char *name, const char *value)
{
    if (!ux_is_setting_name(name, strlen(name))) {
        const char *last_word = strrchr(name, ' ');
        const bool exported = last_word != NULL && ux_starts_with(name, "export ");
        ux_gather_note(conf->arena, conf->gathered, exported ? last_word + 1 : name, place(conf),
                       "UCX silently ignores '%s': %s", name,
                       exported ? "ucx.conf is not a script, so remove 'export'"
                                : "it is neither a UCX_ variable nor a filter");
        return;
    }
    if (conf->saw_setting && isspace((unsigned char)*conf->piece) && strstr(value, "=") != NULL) {
        ux_gather_note(conf->arena, conf->gathered, name, place(conf),
                       "this line is indented, so UCX takes all of it as the value of %s", name);
    }
    conf->saw_setting = true;
    *UX_APPEND(conf->arena, conf->gathered->items, conf->gathered->count) = (ux_assignment_t){
        ux_strdup(conf->arena, name), ux_strdup(conf->arena, value), conf->origin, place(conf)};
}

static int handle_line(void *user, const char *section, const char *name, const char *value)
{
    conf_t *conf = user;
    conf->handled = true;
    /* A heading that repeats the one before does not end the skipping. */
    if (strcmp(section, conf->section) != 0) {
        conf->section = ux_strdup(conf->arena, section);
        conf->skipping = false;
    }
    if (!conf->skipping && !apply_filter(conf, name, value)) {
        add_setting(conf, name, value);
    }
    return 1;
}

void ux_gather_conf(ux_arena_t *arena, const char *path, const char *text, ux_origin_t origin,
                    const ux_cpu_identity_t *cpu, ux_gathered_t *gathered)
{
    conf_t conf = {.arena = arena,
                   .path = path,
                   .origin = origin,
                   .cpu = cpu,
                   .gathered = gathered,
                   .rest = text,
                   .section = ""};
    ini_parse_stream(next_line, &conf, handle_line, &conf);
}

static bool is_shipped(const ux_assignment_t *assignment)
{
    for (const ux_shipped_section_t *section = ux_shipped_sections; section->lines; section++) {
        for (const struct ux_shipped_line *line = section->lines; line->assignment.name; line++) {
            if (strcmp(line->assignment.name, assignment->name) == 0 &&
                strcmp(line->assignment.value, assignment->value) == 0 &&
                strstr(assignment->place, strchr(line->assignment.place, '[')) != NULL) {
                return true;
            }
        }
    }
    return false;
}

void ux_gather_layer(ux_arena_t *arena, const ux_gathered_t *layer, const ux_cpu_identity_t *cpu,
                     ux_gathered_t *gathered)
{
    for (size_t i = 0; i < layer->removed.count; i++) {
        ux_gathered_drop(gathered, layer->removed.items[i]);
    }
    for (size_t i = 0; i < layer->note_count; i++) {
        *UX_APPEND(arena, gathered->notes, gathered->note_count) = layer->notes[i];
    }
    if (layer->conf_text == NULL) {
        for (size_t i = 0; i < layer->count; i++) {
            *UX_APPEND(arena, gathered->items, gathered->count) = layer->items[i];
        }
        return;
    }
    size_t kept = gathered->count;
    ux_gather_conf(arena, layer->conf_name, layer->conf_text,
                   layer->conf_place != UX_CONF_NOWHERE ? UX_ORIGIN_CONFIG_FILE
                                                        : UX_ORIGIN_SETTINGS_FILE,
                   cpu, gathered);
    /* Each release's profile brings its own shipped lines, so only a site's additions stay. */
    for (size_t i = kept; i < gathered->count; i++) {
        if (layer->conf_place != UX_CONF_INSTALL || !is_shipped(&gathered->items[i])) {
            gathered->items[kept++] = gathered->items[i];
        }
    }
    gathered->count = kept;
}
