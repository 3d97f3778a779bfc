#include "tools/formats/log/prefix.h"

#include "engine/base/numbers.h"
#include "engine/base/strings.h"
#include "tools/formats/log/vector.h"

#include <string.h>

/* No tag is longer, so a line of brackets still takes linear time. */
#define MAX_TAG 200

/* UCX's seconds since 1970 have this many digits, and then six more. */
#define STAMP_SECONDS 10
#define STAMP_FRACTION 6

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const bool name_characters[256] = {['0' ... '9'] = true, ['a' ... 'z'] = true,
                                          ['A' ... 'Z'] = true, ['_'] = true,
                                          ['-'] = true,         ['.'] = true};

static char *skip_digits(char *text)
{
    while (is_digit(*text)) {
        text++;
    }
    return text;
}

static char *skip_spaces(char *text)
{
    while (*text == ' ') {
        text++;
    }
    return text;
}

static char *skip_name(char *text)
{
    const char *limit = text + MAX_TAG;
    while (text < limit && name_characters[(unsigned char)*text]) {
        text++;
    }
    return text;
}

#define STARTS(text, start) (strncmp(text, start, sizeof(start) - 1) == 0)

/* A colour code, also as `cat -v`, web pages and JSON logs spell its escape character. */
static char *skip_escape(char *text)
{
    static const char *const starts[] = {"\033[", "^[[",      "\xe2\x90\x9b[", "\xef\xbf\xbd[",
                                         "#033[", "\\u001b[", "\\x1b[",        "\\033["};
    for (size_t i = 0; i < UX_COUNT(starts); i++) {
        if (*text == starts[i][0] && ux_starts_with(text, starts[i])) {
            char *end = text + strlen(starts[i]);
            end += strspn(end, "0123456789;?");
            return *end >= '@' && *end <= '~' ? end + 1 : end;
        }
    }
    return STARTS(text, "\033(B") || STARTS(text, "\xef\xbb\xbf") ? text + 3 : NULL;
}

static bool is_plain(const char *line, size_t length)
{
    if (length < sizeof(ux_vector_t)) {
        return false;
    }
    ux_vector_t odd = {0}, hashes = {0};
    for (size_t i = 0; i < length; i += sizeof(ux_vector_t)) {
        const ux_vector_t bytes = ux_vector_at(line + UX_MIN(i, length - sizeof(ux_vector_t)));
        odd |= (bytes < ' ') | (bytes == '^') | (bytes == '\\');
        hashes |= bytes == '#';
    }
    return !ux_vector_any(odd) && (!ux_vector_any(hashes) || strstr(line, "#033[") == NULL);
}

/* The number that `cat -n` puts before a tab would pass for a Count. */
static char *skip_line_number(char *line)
{
    char *digits = skip_spaces(line);
    char *end = skip_digits(digits);
    return digits != line && end != digits && *end == '\t' ? end + 1 : line;
}

/* Editors and `cat -A` spell a carriage return out. */
static size_t trim_end(char *line, size_t length)
{
    if (length >= strlen("^M$") && memcmp(line + length - strlen("^M$"), "^M$", 3) == 0) {
        length -= strlen("^M$");
    } else if (length >= strlen("^M") && memcmp(line + length - strlen("^M"), "^M", 2) == 0) {
        length -= strlen("^M");
    }
    while (length > 0 && (line[length - 1] == '\r' || line[length - 1] == ' ')) {
        length--;
    }
    line[length] = '\0';
    return length;
}

size_t ux_clean_line(char *line, size_t length)
{
    length = trim_end(line, length);
    if (is_plain(line, length)) {
        return length;
    }
    char *kept = line;
    for (char *text = skip_line_number(line); *text != '\0';) {
        const bool ordinary = *text >= '$' && *text != '^' && *text != '\\' && *text <= '~';
        char *end = ordinary || *text == ' ' ? NULL : skip_escape(text);
        if (end != NULL) {
            text = end;
        } else if (!ordinary && STARTS(text, "\xc2\xa0")) {
            *kept++ = ' ';
            text += 2;
        } else {
            *kept++ = *text == '\t' || *text == '\r' ? ' ' : *text;
            text++;
        }
    }
    *kept = '\0';
    return (size_t)(kept - line);
}

static void append(ux_writer_t *writer, const char *start, const char *end)
{
    const size_t length = UX_MIN((size_t)(end - start), sizeof(writer->process) - writer->length);
    memcpy(writer->process + writer->length, start, length);
    writer->length += length;
}

static void add_word(ux_writer_t *writer, const char *start, const char *end)
{
    static const char space[] = " ";
    append(writer, space, space + (writer->length > 0));
    append(writer, start, end);
}

static void add_rank(ux_writer_t *writer, const char *start, const char *end)
{
    static const char word[] = "rank";
    add_word(writer, word, word + strlen(word));
    add_word(writer, start, end);
}

/* Each of these returns the text after its tag, or NULL. */

/* "[1721319196.742086]" */
static char *skip_stamp(char *text)
{
    if (*text != '[') {
        return NULL;
    }
    char *dot = skip_digits(text + 1);
    char *end = *dot == '.' && dot - text > STAMP_SECONDS - 1 ? skip_digits(dot + 1) : dot;
    return end - dot == STAMP_FRACTION + 1 && *end == ']' ? end + 1 : NULL;
}

/* UCX's "[node1:4242 :0]", whose start may be cut off. */
static char *take_process(char *text, ux_writer_t *writer)
{
    char *host = text + (*text == '[');
    char *colon = skip_name(host);
    if (*colon != ':') {
        return NULL;
    }
    char *pid_end = skip_digits(colon + 1);
    char *thread = skip_spaces(pid_end);
    char *end = *thread == ':' ? skip_name(thread + 1) : thread;
    /* A clock reads alike: "[12:30:05]", "[2026-01-02T12:30:05.123Z]". */
    const bool clock = pid_end - colon == 3 && thread == pid_end && is_digit(*host) &&
                       (colon - host == 2 || (colon - host > 2 && strchr("T_-", colon[-3])));
    if (pid_end == colon + 1 || *thread != ':' || *end != ']' || clock) {
        return NULL;
    }
    writer->tag_length = writer->length;
    add_word(writer, host, pid_end);
    writer->parts |= UX_PREFIX_PROCESS | (host != text ? UX_PREFIX_HOST : 0);
    for (; thread < end; thread++) {
        writer->thread = writer->thread * 131 + (unsigned char)*thread;
    }
    return end + 1;
}

/* What a deeper cut leaves of that: "4242:0]". */
static char *take_pid(char *text, ux_writer_t *writer)
{
    char *pid_end = skip_digits(text);
    char *colon = skip_spaces(pid_end);
    char *end = *colon == ':' ? skip_name(colon + 1) : colon;
    if (pid_end == text || *colon != ':' || *end != ']') {
        return NULL;
    }
    add_word(writer, text, pid_end);
    return end + 1;
}

/* Open MPI's "[1,2]<stdout>:", and "[job@1,2][node1:4242]<stdout>:" in its detailed forms. */
static char *take_mpirun(char *text, ux_writer_t *writer)
{
    char *comma = *text == '[' ? skip_name(text + 1) : text;
    comma = *comma == '@' ? skip_digits(comma + 1) : comma;
    if (comma == text || *comma != ',') {
        return NULL;
    }
    char *rank_end = skip_digits(comma + 1);
    char *end = *rank_end == ']' && rank_end[1] == '[' && *skip_name(rank_end + 2) != ','
                    ? memchr(rank_end + 1, ']', strnlen(rank_end + 1, MAX_TAG))
                    : rank_end;
    if (end == NULL || !(STARTS(end, "]<stdout>:") || STARTS(end, "]<stderr>:"))) {
        return NULL;
    }
    add_rank(writer, comma + 1, rank_end);
    writer->parts |= UX_PREFIX_MPIRUN;
    return end + strlen("]<stdout>:");
}

/* srun's "2: ", MPICH's "[2] ", Horovod's "[2]<stdout>:" and torchrun's "[rank2]:". */
static char *take_rank(char *text, ux_writer_t *writer)
{
    char *digits = text + (*text == '[');
    if (*text == '[') {
        if (strncasecmp(digits, "rank", strlen("rank")) == 0) {
            digits += strlen("rank") + strspn(digits + strlen("rank"), " :=");
        }
        digits += STARTS(digits, "default") ? strlen("default") : 0;
    }
    char *end = skip_digits(digits);
    if (end == digits || (*text == '[' ? *end != ']' : *end != ':' || end[1] != ' ')) {
        return NULL;
    }
    add_rank(writer, digits, end);
    const bool names_stream = STARTS(end, "]<stdout>:") || STARTS(end, "]<stderr>:");
    return end + (names_stream ? strlen("]<stdout>:") : 1 + (end[1] == ':'));
}

/* Whether the brackets between these two pair up. */
static bool encloses(const char *start, const char *end)
{
    int depth = 0;
    for (const char *at = start + 1; at < end && depth >= 0; at++) {
        depth += (*at == '(') - (*at == ')');
    }
    return depth == 0;
}

/* Ray's and vLLM's "(Worker_TP0 pid=4242, ip=10.0.0.2)", and kubectl's "[pod/name/container]". */
static char *take_worker(char *text, ux_writer_t *writer)
{
    if (*text != '(' && !STARTS(text, "[pod/")) {
        return NULL;
    }
    const size_t reach = strnlen(text, MAX_TAG);
    /* An actor's name may have brackets of its own. */
    char *pid = *text == '(' ? memmem(text, reach, "pid=", strlen("pid=")) : text;
    char *end =
        pid != NULL ? memchr(pid, *text == '(' ? ')' : ']', reach - (size_t)(pid - text)) : NULL;
    if (end == NULL || !encloses(text, end)) {
        return NULL;
    }
    add_word(writer, text + 1, end);
    writer->parts |= UX_PREFIX_WORKER;
    return end + 1;
}

/* "ucp_worker.c:1903 UCX  INFO ", or its end. */
static char *skip_level(char *text)
{
    char *colon = skip_name(text);
    char *word = *colon == ':' ? skip_spaces(skip_digits(colon + 1)) : text;
    return STARTS(word, "UCX  ") || (word != text && STARTS(word, "UCX "))
               ? skip_name(skip_spaces(word + strlen("UCX")))
               : NULL;
}

/* "2: " */
static char *skip_bare_rank(char *text)
{
    char *end = skip_digits(text);
    return end != text && end[0] == ':' && end[1] == ' ' ? end + 1 : NULL;
}

/* Whether what follows a name shows it to be a tag, and not a word of a program's. */
static bool follows_tag(char *text)
{
    const bool is_date = skip_digits(text) == text + strlen("2026") && text[4] == '-';
    return (*text != '\0' && strchr("[|+(#", *text) != NULL) || is_date || skip_bare_rank(text) ||
           skip_level(text);
}

static bool is_address(char *text, const char *end)
{
    unsigned parts = 1;
    for (text = skip_digits(text); *text == '.'; text = skip_digits(text + 1)) {
        parts++;
    }
    return text == end && parts == 4;
}

/* pdsh's "node1: ", Cray PALS's "node1 2: " and Docker Compose's "worker-1  | ". */
static char *take_host(char *text, ux_writer_t *writer)
{
    char *name_end = *text == '-' ? text : skip_name(text);
    if (name_end == text || (is_digit(*text) && !is_address(text, name_end))) {
        return NULL;
    }
    char *mark = skip_spaces(name_end), *end = NULL;
    if ((*name_end == ':' || *mark == '|') && mark[1] == ' ') {
        end = mark + 1;
    } else if (skip_bare_rank(mark) != NULL && text + strcspn(text, "0123456789") < name_end) {
        end = mark;
    }
    if (end == NULL || !follows_tag(skip_spaces(end))) {
        return NULL;
    }
    add_word(writer, text, name_end);
    return end;
}

char *ux_skip_file_name(char *text)
{
    static const char *const endings[] = {".log", ".out", ".err", ".txt"};
    for (char *at = text;
         at < text + MAX_TAG && (name_characters[(unsigned char)*at] || *at == '/'); at++) {
        for (size_t i = 0; *at == '.' && i < UX_COUNT(endings); i++) {
            const size_t length = strlen(endings[i]);
            if (strncmp(at, endings[i], length) == 0 && (at[length] == ':' || at[length] == '-')) {
                return at + length + 1;
            }
        }
    }
    return NULL;
}

static char *take_file(char *text, ux_writer_t *writer)
{
    char *end = ux_skip_file_name(text);
    if (end != NULL) {
        add_word(writer, text, end - 1);
    }
    return end;
}

/* The system journal's "Jan 02 12:30:05 node1 python3[4242]: ", with a date in any form. */
static char *take_journal(char *text, ux_writer_t *writer)
{
    char *bracket = memchr(text + 1, '[', strnlen(text + 1, MAX_TAG));
    char *end = bracket != NULL ? skip_digits(bracket + 1) : NULL;
    if (end == NULL || end == bracket + 1 || !STARTS(end, "]: ") ||
        !name_characters[(unsigned char)bracket[-1]] ||
        memchr(text, '|', (size_t)(bracket - text)) != NULL) {
        return NULL;
    }
    char *program = memrchr(text, ' ', (size_t)(bracket - text));
    char *date_end = program != NULL ? memrchr(text, ' ', (size_t)(program - text)) : NULL;
    /* Older releases number an endpoint in the same way. */
    if (date_end == NULL || STARTS(program, " ep_cfg[")) {
        return NULL;
    }
    add_word(writer, date_end + 1, end + 1);
    return end + strlen("]:");
}

static char *take_tag(char *text, ux_writer_t *writer)
{
    if (*text == '#' || *text == '>') {
        return text + 1;
    }
    static char *(*const takers[])(char *, ux_writer_t *) = {take_process, take_mpirun, take_rank,
                                                             take_worker,  take_pid,    take_file,
                                                             take_host,    take_journal};
    char *end = NULL;
    for (size_t i = 0; end == NULL && i < UX_COUNT(takers); i++) {
        end = takers[i](text, writer);
    }
    if (end == NULL) {
        end = skip_level(text);
        if (end != NULL) {
            const char *space = memrchr(text, ' ', (size_t)(end - text));
            writer->has_level = true;
            writer->level = space[1];
        }
    }
    return end;
}

static bool starts_table_line(const char *text)
{
    return *text == '|' || (text[0] == '+' && text[1] == '-');
}

/* Whether a tag that is unmistakable even in the middle of other text starts here. */
static bool starts_prefix(char *text)
{
    ux_writer_t unused;
    unused.length = 0;
    unused.thread = 0;
    unused.parts = 0;
    return skip_stamp(text) || take_mpirun(text, &unused) || take_process(text, &unused) ||
           take_worker(text, &unused);
}

/*
 * Other text comes before UCX's too: a container's date, a program's unfinished line. Returns the
 * next tag, unless a table's text comes first.
 */
static char *skip_unknown(char *text)
{
    char *next = text;
    do {
        next += 1 + strcspn(next + 1, "[(|+");
    } while (*next != '\0' && !starts_table_line(next) && !starts_prefix(next));
    return *next == '[' || *next == '(' ? next : NULL;
}

/* For a message whose prefix is unknown, or has bars that pass for a table's. */
static char *find_level(char *text)
{
    char *space = strstr(text, " UCX  ");
    return space != NULL && space[6] >= 'A' && space[6] <= 'Z' ? space + 1 : NULL;
}

static bool starts_mpirun_tag(char *text)
{
    ux_writer_t unused;
    unused.length = 0;
    unused.parts = 0;
    return take_mpirun(text, &unused) != NULL;
}

/* Whether the text before a tag is the start of another: "[1,2]<std" or "[node1:42". */
static bool is_torn_tag(char *text, char *next)
{
    return *text == '[' && next[-1] != ' ' &&
           (memchr(text, ']', (size_t)(next - text)) == NULL ||
            (*skip_name(text + 1) == ',' && starts_mpirun_tag(next)));
}

char *ux_strip_prefix(char *line, const ux_sender_t *sender, ux_writer_t *writer)
{
    writer->length = 0;
    if (sender->length > 0) {
        add_word(writer, sender->name, sender->name + sender->length);
    }
    writer->thread = 0;
    writer->parts = 0;
    writer->tag_length = 0;
    writer->has_level = writer->cut = writer->restarted = writer->restamped = false;
    bool stamped = false;
    char *text = skip_spaces(line);
    while (*text != '\0' && !starts_table_line(text) &&
           (!writer->has_level || skip_stamp(text) != NULL || starts_mpirun_tag(text))) {
        char *end = skip_stamp(text);
        const bool under_way = stamped || (writer->parts & UX_PREFIX_MPIRUN) != 0;
        if (end != NULL ? stamped && writer->length > 0 : under_way && starts_mpirun_tag(text)) {
            *writer = (ux_writer_t){.restarted = true};
            stamped = false;
        }
        writer->restamped |= stamped && end != NULL;
        stamped |= end != NULL;
        end = end != NULL ? end : take_tag(text, writer);
        if (end == NULL && writer->thread == 0) {
            end = skip_unknown(text);
            if (end != NULL && is_torn_tag(text, end)) {
                *writer = (ux_writer_t){.restarted = true};
                stamped = false;
            }
        }
        if (end == NULL && writer->thread == 0) {
            end = find_level(text);
        }
        if (end == NULL) {
            break;
        }
        text = skip_spaces(end);
    }
    return text;
}

void ux_inherit_tag(ux_writer_t *writer, const ux_writer_t *broken)
{
    if (writer->thread == 0 || writer->tag_length > 0 || broken->tag_length == 0) {
        return;
    }
    const ux_writer_t own = *writer;
    writer->length = 0;
    add_word(writer, broken->process, broken->process + broken->tag_length);
    writer->tag_length = writer->length;
    add_word(writer, own.process, own.process + own.length);
    writer->parts |= broken->parts & (UX_PREFIX_MPIRUN | UX_PREFIX_WORKER);
}

char *ux_find_intruder(char *text)
{
    char *next = *text != '\0' ? strchr(text + 1, '[') : NULL;
    while (next != NULL && !starts_prefix(next)) {
        next = strchr(next + 1, '[');
    }
    return next;
}

char *ux_find_prefix_end(char *text)
{
    for (char *end = strchr(text, ']'); end != NULL; end = strchr(end + 1, ']')) {
        char *thread = end;
        while (thread > text && name_characters[(unsigned char)thread[-1]]) {
            thread--;
        }
        if (thread < end && thread > text && thread[-1] == ':' &&
            starts_table_line(skip_spaces(end + 1))) {
            return thread - 1;
        }
    }
    return NULL;
}
