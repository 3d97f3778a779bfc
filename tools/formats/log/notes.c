#include "tools/formats/log/notes.h"

#include "engine/base/strings.h"
#include "policies/words/tables.h"
#include "tools/formats/log/cells.h"

#include <string.h>

static char *after(char *text, const char *phrase)
{
    char *found = strstr(text, phrase);
    return found != NULL ? found + strlen(phrase) : NULL;
}

static const char *read_release(char *text, bool has_level)
{
    static const char *const openings[] = {"Version ", "UCP version is ",
                                           "Library version: ", "UCT version=", "UCX version "};
    for (size_t i = 0; i < UX_COUNT(openings); i++) {
        if (!ux_starts_with(text, openings[i])) {
            continue;
        }
        char *version = text + strlen(openings[i]);
        const size_t length = strspn(version, "0123456789.");
        /* Any program may print "Version 2.0". */
        if (length >= strlen("1.9") && (i > 0 || has_level || strstr(version, "libucp") != NULL)) {
            version[length] = '\0';
            return version;
        }
    }
    return NULL;
}

static const char *read_settings(char *text, bool has_level)
{
    (void)has_level;
    const char *rest = after(text, "UCX_* env variable");
    return rest != NULL ? rest + strspn(rest, "s: ") : NULL;
}

/* "ucp_context_0 intra-node cfg#2 tag(sysv/memory)", less what differs from rank to rank. */
static const char *read_lanes(char *text, bool has_level)
{
    (void)has_level;
    const char *end;
    ux_peer_t peer;
    int config_index;
    if (!ux_scan_endpoint(text, &end, &peer, &config_index)) {
        return NULL;
    }
    char *lanes = text + (end - text) + strspn(end, ": ");
    const size_t role = strspn(lanes, "abcdefghijklmnopqrstuvwxyz_");
    if (role == 0 || lanes[role] != '(' || strchr(lanes, '/') == NULL) {
        return NULL;
    }
    if (peer != UX_PEER_COUNT) {
        const size_t length = strlen(ux_locality_names[peer]);
        *--lanes = ' ';
        lanes = memcpy(lanes - length, ux_locality_names[peer], length);
    }
    return lanes;
}

static const char *read_no_protocol(char *text, bool has_level)
{
    (void)has_level;
    if (strstr(text, " protocol fo") == NULL) {
        return NULL;
    }
    const char *error = strstr(text, "cannot find remote protocol for");
    return error != NULL ? error : strstr(text, "No zero-copy protocol found for");
}

static const char *read_no_transport(char *text, bool has_level)
{
    (void)has_level;
    char *end = strstr(text, " transport to ");
    for (char *start = end; start != NULL && start >= text && end - start < 64; start--) {
        if (ux_starts_with(start, "no ") && (start == text || start[-1] == ' ')) {
            return start;
        }
    }
    return NULL;
}

const char *ux_read_note(char *text, bool has_level, ux_note_kind_t *kind_p)
{
    static const char *(*const readers[UX_NOTE_KIND_COUNT])(char *, bool) = {
        [UX_NOTE_RELEASE] = read_release,
        [UX_NOTE_SETTINGS] = read_settings,
        [UX_NOTE_LANES] = read_lanes,
        [UX_NOTE_NO_PROTOCOL] = read_no_protocol,
        [UX_NOTE_NO_TRANSPORT] = read_no_transport};
    for (*kind_p = 0; *kind_p < UX_NOTE_KIND_COUNT; ++*kind_p) {
        const char *note = readers[*kind_p](text, has_level);
        if (note != NULL) {
            return note;
        }
    }
    return NULL;
}
