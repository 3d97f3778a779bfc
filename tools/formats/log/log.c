#include "tools/formats/log/log.h"

#include "engine/base/strings.h"
#include "engine/base/text.h"
#include "tools/formats/files/claim.h"
#include "tools/formats/log/assemble.h"
#include "tools/formats/log/mend.h"
#include "tools/formats/log/notes.h"
#include "tools/formats/log/numbering.h"
#include "tools/formats/log/sieve.h"
#include "tools/formats/log/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define PLACES_SHOWN 10

typedef struct log_reader {
    ux_assembler_t *assembler;
    ux_numbering_t numbering;
    ux_mender_t mender;
} log_reader_t;

const char ux_log_advice[] =
    "To make UCX print its tables, run the program with UCX_PROTO_INFO=y, and with\n"
    "UCX_LOG_LEVEL=info for the release and the settings. Under mpirun, pass each with -x.\n"
    "UCX before 1.16 also needs UCX_PROTO_ENABLE=y. Tables go to standard output, or to\n"
    "UCX_LOG_FILE if that is set.";

/* UCX's handlers of signals and of fatal errors print no level. */
static bool is_last_word(const char *text)
{
    return strstr(text, "Caught signal ") != NULL ||
           (strstr(text, ".c:") != NULL &&
            (strstr(text, "Fatal: ") || strstr(text, "Assertion `") ||
             strstr(text, "retry count exceeded")));
}

static void read_text(ux_assembler_t *assembler, const ux_writer_t *writer, char *text)
{
    const bool cut = writer->cut;
    ux_ledger_t *ledger = assembler->ledger;
    if (*text != '|' && *text != '+') {
        ux_note_kind_t kind;
        const char *note = ux_read_note(text, writer->has_level, &kind);
        if (note != NULL && cut) {
            ux_ledger_add_problem(ledger, UX_PROBLEM_TORN, ledger->line);
        } else if (note != NULL) {
            ux_ledger_add_note(ledger, kind, note, ux_ledger_process(ledger, writer));
        } else if (writer->has_level && writer->level != '\0' && strchr("EFWD", writer->level)) {
            ux_ledger_add_complaint(ledger, strchr("EF", writer->level) != NULL, text);
        } else if (is_last_word(text)) {
            ux_ledger_add_complaint(ledger, true, text);
        }
        if (note != NULL || writer->has_level) {
            return;
        }
    }
    ux_table_line_t line;
    ux_read_table_line(text, &line);
    /* UCX prints nothing but tables under a prefix that has no level. */
    const bool ours = writer->thread != 0 && !writer->has_level;
    if (cut && (!line.right_bar || line.trailing) && (ours || line.kind != UX_LINE_OTHER)) {
        line.kind = UX_LINE_SCRAP;
    }
    assembler->has_breaks |= (cut && ours) || writer->restamped;
    if (line.kind != UX_LINE_OTHER) {
        ux_assemble(assembler, writer, &line);
    }
    if (cut && line.kind == UX_LINE_SCRAP) {
        ux_assemble_break(assembler, writer);
    }
}

/* Ray prints a line that several workers share only once, and so takes rows out of tables. */
static void note_repetition(ux_assembler_t *assembler, char *text, size_t length)
{
    static const char ending[] = "x across cluster]";
    char *mark = length > 0 && text[length - 1] == ')' ? strstr(text, " [repeated ") : NULL;
    if (length > strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0) {
        mark = strstr(text, " [repeated ");
    }
    if (mark != NULL) {
        *mark = '\0';
        assembler->damage_line = assembler->ledger->line;
    }
}

/* Reads the writer's torn line again, if this text shows where its rest was. */
static void mend(log_reader_t *reader, const ux_writer_t *writer, const char *line,
                 const char *text)
{
    ux_ledger_t *ledger = reader->assembler->ledger;
    if (writer->thread == 0) {
        const char *start = text;
        while (start > line && start[-1] == ' ') {
            start--;
        }
        ux_mend_keep_rest(&reader->mender, text, (size_t)(text - start), ledger->line);
        return;
    }
    char whole[UX_MAX_TABLE_WIDTH];
    const size_t process = ux_ledger_process(ledger, writer);
    if (ux_mend(&reader->mender, process, writer->thread, writer->cut ? "" : text, ledger->line,
                whole)) {
        read_text(reader->assembler, writer, whole);
    }
    if (writer->cut) {
        ux_mend_keep_start(&reader->mender, process, writer->thread, text);
    }
}

/* One line of a program's, into which others may have broken. */
static void read_output(log_reader_t *reader, char *line, size_t length, const ux_sender_t *sender)
{
    ux_assembler_t *assembler = reader->assembler;
    note_repetition(assembler, line, ux_clean_line(line, length));
    ux_remove_line_number(&reader->numbering, line);
    ux_writer_t broken;
    broken.tag_length = 0;
    for (const char *start = line; line != NULL; start = line) {
        ux_writer_t writer;
        char *text = ux_strip_prefix(line, sender, &writer);
        ux_inherit_tag(&writer, &broken);
        if (writer.restarted) {
            ux_ledger_add_problem(assembler->ledger, UX_PROBLEM_TORN, assembler->ledger->line);
            assembler->damage_line = assembler->ledger->line;
            ux_assemble_break(assembler, &writer);
        }
        line = ux_find_intruder(text);
        if (line != NULL) {
            *line = '\0';
            writer.cut = true;
        }
        /* The rest of a line that was cut inside its prefix has run into this one. */
        char *stranger = writer.thread != 0 ? ux_find_prefix_end(text) : NULL;
        if (stranger != NULL) {
            *stranger = '\0';
            writer.cut = true;
            assembler->damage_line = assembler->ledger->line;
        }
        if (writer.cut || reader->mender.count > 0) {
            mend(reader, &writer, start, text);
        }
        read_text(assembler, &writer, text);
        if (line != NULL) {
            broken = writer;
            *line = '[';
        }
    }
}

static void preview(const char *text, size_t size, void *user)
{
    log_reader_t *reader = user;
    reader->numbering = ux_numbering_of(text, size);
}

static ux_status_t read_line(char *line, size_t length, void *user, ux_error_t *error)
{
    log_reader_t *reader = user;
    ux_ledger_t *ledger = reader->assembler->ledger;
    ledger->line++;
    if (!ux_line_may_matter(line, length)) {
        return UX_OK;
    }
    ux_sender_t sender;
    if (!ux_open_record(line, &sender)) {
        read_output(reader, line, length, &sender);
    } else {
        for (char *part; (part = strsep(&line, "\n")) != NULL;) {
            read_output(reader, part, strlen(part), &sender);
        }
    }
    if (ledger->charged > UX_LOG_MAX_KEPT) {
        return ux_fail(error, UX_BAD_INPUT,
                       "%s:%" PRIu64 ": %zu distinct tables, %zu messages and %zu processes pass "
                       "the limit of %" PRIu64 " MiB; import the log in parts",
                       ledger->file, ledger->line, ledger->table_count, ledger->note_count,
                       ledger->process_index.count, UX_LOG_MAX_KEPT / UX_MIB);
    }
    return UX_OK;
}

/* Deferred too, for when memory runs out while the file is open. */
static void close_stream(void *data)
{
    FILE **stream = data;
    if (*stream != NULL) {
        fclose(*stream);
        *stream = NULL;
    }
}

static ux_status_t read_stream(ux_assembler_t *assembler, FILE *stream, const char *name,
                               ux_read_progress_t progress, ux_error_t *error)
{
    ux_ledger_t *ledger = assembler->ledger;
    ledger->file = name;
    ledger->line = 0;
    log_reader_t reader = {.assembler = assembler};
    UX_TRY(ux_stream_lines(stream, name,
                           &(ux_line_visitor_t){preview, read_line, &reader, progress}, error));
    ux_assemble_end_of_file(assembler);
    ledger->earlier_lines += ledger->line;
    return UX_OK;
}

ux_status_t ux_log_read_sources(ux_arena_t *arena, const ux_log_source_t *sources, size_t count,
                                ux_read_progress_t progress, ux_log_t *log, ux_error_t *error)
{
    ux_ledger_t ledger = {.arena = arena};
    ux_assembler_t assembler = {.ledger = &ledger};
    for (const ux_log_source_t *source = sources; source < sources + count; source++) {
        const char *name = source->name;
        UX_TRY(source->bytes == NULL ? ux_file_claim(name, UX_FILE_INPUT, error) : UX_OK);
        if (source->bytes == NULL && strcmp(name, "-") == 0) {
            UX_TRY(read_stream(&assembler, stdin, "stdin", progress, error));
            continue;
        }
        FILE **stream = UX_NEW(arena, FILE *);
        ux_arena_defer(arena, close_stream, stream);
        *stream = source->bytes != NULL ? fmemopen((void *)source->bytes, source->size, "rb")
                                        : fopen(name, "rb");
        if (*stream == NULL && errno == ENOMEM) {
            ux_arena_give_up(arena);
        }
        if (*stream == NULL) {
            return ux_fail(error, UX_BAD_INPUT, "%s: %s", name, strerror(errno));
        }
        const ux_status_t status = read_stream(&assembler, *stream, name, progress, error);
        close_stream(stream);
        UX_TRY(status);
    }
    ux_ledger_close(&ledger, log);
    return UX_OK;
}

ux_status_t ux_log_read_files(ux_arena_t *arena, const char *const *paths, size_t count,
                              ux_read_progress_t progress, ux_log_t *log, ux_error_t *error)
{
    ux_log_source_t *sources = UX_NEW_ARRAY(arena, ux_log_source_t, count);
    for (size_t i = 0; i < count; i++) {
        sources[i].name = paths[i];
    }
    return ux_log_read_sources(arena, sources, count, progress, log, error);
}

bool ux_log_has_rows(const ux_log_t *log)
{
    for (size_t i = 0; i < log->tables.table_count; i++) {
        if (log->tables.tables[i].range_count > 0) {
            return true;
        }
    }
    return false;
}

static const char *problem_text(ux_arena_t *arena, const ux_log_t *log, ux_problem_kind_t kind)
{
    static const char *const nouns[] = {
        [UX_PROBLEM_TORN] = "torn line", [UX_PROBLEM_ORPHAN] = "orphan row"};
    const uint64_t total = log->problem_totals[kind];
    ux_strings_t places = {0};
    const char *file = NULL;
    for (size_t i = 0; i < log->problem_count && places.count < PLACES_SHOWN; i++) {
        const ux_log_place_t *place = &log->problems[i].place;
        if (log->problems[i].kind == kind) {
            ux_strings_addf(arena, &places, "%s%s%" PRIu64, place->file != file ? place->file : "",
                            place->file != file ? ", line " : "", place->line);
            file = place->file;
        }
    }
    return ux_format(arena, "%s (%s%s)", ux_counted(arena, total, nouns[kind]),
                     ux_strings_join(arena, &places, ", "), total > places.count ? ", ..." : "");
}

ux_strings_t ux_log_damage(ux_arena_t *arena, const ux_log_t *log)
{
    ux_strings_t texts = {0};
    for (ux_problem_kind_t kind = 0; log != NULL && kind < UX_PROBLEM_KIND_COUNT; kind++) {
        if (log->problem_totals[kind] > 0) {
            ux_strings_add(arena, &texts, problem_text(arena, log, kind));
        }
    }
    return texts;
}
