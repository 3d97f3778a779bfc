/* Formats that stand line by line: .env files, the output of `env`, and UCX's own log. */
#include "tools/formats/log/prefix.h"
#include "tools/formats/settings/words.h"

#include <ctype.h>
#include <string.h>

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && isspace((unsigned char)text[length - 1]);) {
        text[--length] = '\0';
    }
    return text;
}

static void cut_comment(char *value)
{
    char quote = '\0';
    for (char *at = value; *at != '\0'; at++) {
        if (quote == '\0' && *at == '#' && at > value && isspace((unsigned char)at[-1])) {
            *at = '\0';
            return;
        }
        quote = *at == quote ? '\0' : quote == '\0' && strchr("'\"", *at) ? *at : quote;
    }
}

void ux_read_env_file(ux_source_t *source, const char *text)
{
    char *rest = ux_strdup(source->arena, text);
    for (unsigned line = 1; rest != NULL && source->status == UX_OK; line++) {
        char *name = trim(strsep(&rest, "\n"));
        name = trim(name + (ux_starts_with(name, "export ") ? strlen("export") : 0));
        char *end = name + strspn(name, UX_NAME_CHARACTERS), *sign = end + strspn(end, " \t");
        if (end == name || (*sign != '=' && *sign != ':')) {
            if (*name != '#' && strstr(name, "UCX_") != NULL) {
                ux_source_note(source, NULL, line, "'%.80s' is not NAME=VALUE, and is skipped",
                               name);
            }
            continue;
        }
        *end = '\0';
        cut_comment(sign + 1);
        char *value = trim(sign + 1);
        const bool plain = strchr(value, '$') == NULL && *value != '"' && *value != '\'';
        ux_source_set(source, name, plain ? value : ux_expand_value(source, value, line), line);
    }
}

bool ux_read_environ(ux_source_t *source, const char *bytes, size_t size)
{
    if (size == 0 || bytes[size - 1] != '\0' || ux_assigned_name_length(bytes) == 0) {
        return false;
    }
    unsigned number = 1;
    for (const char *entry = bytes; entry < bytes + size && source->status == UX_OK;
         entry += strlen(entry) + 1, number++) {
        const size_t name = ux_assigned_name_length(entry);
        ux_source_pass(source, ux_strndup(source->arena, entry, name),
                       ux_strdup(source->arena, entry + name + (name > 0)), number);
    }
    return true;
}

/* UCX does not quote, so a value runs up to the next word that is an assignment. */
static void read_logged(ux_source_t *source, char *list, unsigned line)
{
    while (ux_is_assignment(list) && source->status == UX_OK) {
        char *value = list;
        const char *name = strsep(&value, "=");
        list = strchrnul(value, ' ');
        while (*list != '\0' &&
               !(ux_assigned_name_length(list + 1) > 0 && ux_is_assignment(list + 1))) {
            list = strchrnul(list + 1, ' ');
        }
        if (*list != '\0') {
            *list++ = '\0';
        }
        /* Ray notes how many workers printed the same, and a torn line runs into the next. */
        char *tail = strstr(value, " [");
        *(tail != NULL ? tail : strchr(value, '\0')) = '\0';
        ux_source_pass(source, name, trim(value), line);
    }
}

void ux_read_settings_log(ux_source_t *source, const char *text)
{
    source->unordered = true;
    char *rest = ux_strdup(source->arena, text);
    for (unsigned line = 1; rest != NULL; line++) {
        char *record = strsep(&rest, "\n");
        ux_sender_t sender;
        ux_open_record(record, &sender);
        while (record != NULL) {
            char *mark = strstr(strsep(&record, "\n"), UX_LOG_SETTINGS_MARK);
            if (mark != NULL && (mark = strchr(mark, ':')) != NULL) {
                ux_clean_line(mark, strlen(mark));
                read_logged(source, trim(mark + 1), line);
            }
        }
    }
}
