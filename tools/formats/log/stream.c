#include "tools/formats/log/stream.h"

#include "tools/formats/files/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define BLOCK (64 * UX_KIB)
#define PIPE_SIZE (1 << 20)

typedef struct byte_source {
    FILE *stream;
    const char *name;
    const char *wide; /* its encoding, or NULL */
    uint64_t bytes, total, lines;
    ux_read_progress_t progress;
} byte_source_t;

static ux_status_t refuse_binary(const byte_source_t *source, const unsigned char *block,
                                 size_t size, ux_error_t *error)
{
    static const struct {
        const char *magic, *unpacker;
    } formats[] = {{"\x1f\x8b", "zcat"},
                   {"\xfd"
                    "7zXZ",
                    "xzcat"},
                   {"BZh91AY", "bzcat"},
                   {"\x28\xb5\x2f\xfd", "zstdcat"},
                   {"PK\x03\x04", "unzip -p"}};
    for (size_t i = 0; i < UX_COUNT(formats); i++) {
        const size_t length = strlen(formats[i].magic);
        if (size >= length && memcmp(block, formats[i].magic, length) == 0) {
            return ux_fail(error, UX_BAD_INPUT,
                           "%s is compressed; pipe it in from `%s FILE`, and give - as the file",
                           source->name, formats[i].unpacker);
        }
    }
    /* Random bytes have one in ten. A log may have a few, such as a hole that a crash left. */
    size_t controls = 0;
    for (size_t i = 0; i < size; i++) {
        controls += block[i] < '\a' || (block[i] > '\r' && block[i] < ' ' && block[i] != '\033');
    }
    return source->wide == NULL && controls > size / 16 && memmem(block, size, " | ", 3) == NULL
               ? ux_fail(error, UX_BAD_INPUT, "%s is not a text file", source->name)
               : UX_OK;
}

/*
 * The size is 0 only at the end. UCX prints ASCII alone, so single bytes stay as they are, and a
 * wide character that is damaged, or split between blocks, is left out.
 */
static ux_status_t read_block(byte_source_t *source, char *text, size_t *size_p, ux_error_t *error)
{
    size_t size;
    do {
        size = fread(text, 1, BLOCK, source->stream);
        if (ferror(source->stream)) {
            return ux_fail(error, UX_BAD_INPUT, "%s: %s", source->name, strerror(errno));
        }
        if (source->bytes == 0) {
            source->wide = ux_wide_encoding(text, size);
            UX_TRY(refuse_binary(source, (unsigned char *)text, size, error));
        }
        source->bytes += size;
        if (source->wide != NULL) {
            const char *bytes = memcpy(text + BLOCK * UX_UTF8_GROWTH, text, size);
            const int failure = ux_to_utf8(source->wide, bytes, size, text, &size);
            if (failure != 0 && failure != EILSEQ) {
                return ux_fail(error, UX_UNAVAILABLE, "%s: cannot convert from %s: %s",
                               source->name, source->wide, strerror(failure));
            }
        }
    } while (size == 0 && !feof(source->stream));
    for (char *hole = text; (hole = memchr(hole, '\0', (size_t)(text + size - hole))) != NULL;) {
        *hole = '\x7f';
    }
    if (source->progress.show != NULL) {
        source->progress.show(source->bytes, source->total, source->progress.user);
    }
    *size_p = size;
    return UX_OK;
}

/*
 * A lone carriage return ends a line only in a block that has no line feed. Elsewhere it is a
 * progress bar's, and counting it would make our line numbers differ from an editor's.
 */
static char line_ending(const char *block, size_t size)
{
    return memchr(block, '\n', size) == NULL && size > 1 && memchr(block, '\r', size - 1) != NULL
               ? '\r'
               : '\n';
}

static ux_status_t split_lines(byte_source_t *source, char *buffer,
                               const ux_line_visitor_t *visitor, ux_error_t *error)
{
    for (size_t held = 0;;) {
        size_t size = 0;
        UX_TRY(read_block(source, buffer + held, &size, error));
        if (size == 0) {
            buffer[held] = '\0';
            return held > 0 ? visitor->visit(buffer, held, visitor->user, error) : UX_OK;
        }
        if (source->lines == 0 && held == 0) {
            visitor->preview(buffer, size, visitor->user);
        }
        const char ending = line_ending(buffer + held, size);
        char *line = buffer, *const end = buffer + held + size;
        for (char *stop = buffer + held; (stop = memchr(stop, ending, (size_t)(end - stop)));) {
            *stop = '\0';
            source->lines++;
            UX_TRY(visitor->visit(line, (size_t)(stop - line), visitor->user, error));
            line = ++stop;
        }
        held = (size_t)(end - line);
        if (held > UX_LOG_MAX_LINE) {
            return ux_fail(error, UX_BAD_INPUT,
                           "%s:%" PRIu64 ": the line is longer than the limit of %" PRIu64
                           " MiB; 'cut -c -10000' shortens such lines",
                           source->name, source->lines + 1, UX_LOG_MAX_LINE / UX_MIB);
        }
        if (line != buffer) {
            memmove(buffer, line, held);
        }
    }
}

ux_status_t ux_stream_lines(FILE *stream, const char *name, const ux_line_visitor_t *visitor,
                            ux_error_t *error)
{
    /* Its pages are touched only as far as the longest line reaches. */
    ux_arena_t arena = {0};
    char *buffer = ux_alloc_uninit(&arena, UX_LOG_MAX_LINE + BLOCK * (UX_UTF8_GROWTH + 1));
    /* A larger pipe has its two ends take turns less often. On anything else, this fails. */
    fcntl(fileno(stream), F_SETPIPE_SZ, PIPE_SIZE);
    struct stat file;
    byte_source_t source = {stream, name,
                            .total = fstat(fileno(stream), &file) == 0 ? file.st_size : 0,
                            .progress = visitor->progress};
    const ux_status_t status = split_lines(&source, buffer, visitor, error);
    ux_arena_free(&arena);
    return status;
}
