#include "tools/formats/json/json_stream.h"

#include "tools/formats/json/json.h"

#include <string.h>

/* An item is inside an array inside an object. */
#define INDENT 4

static void new_line(const ux_json_stream_t *stream, int extra)
{
    fprintf(stream->file, "\n%*s", stream->depth * INDENT + extra, "");
}

/* Prints a value at the current depth, less its last `omitted` characters, and releases it. */
static void print_value(ux_json_stream_t *stream, json_object *value, size_t omitted)
{
    if (stream->depth > 0) {
        fputs(stream->has_items ? "," : "", stream->file);
        new_line(stream, 0);
    }
    ux_json_print_part(stream->file, value, stream->depth * INDENT, omitted);
}

void ux_json_stream_open(ux_json_stream_t *stream, json_object *head, const char *key)
{
    print_value(stream, head, strlen("\n}"));
    fputc(',', stream->file);
    new_line(stream, INDENT / 2);
    fprintf(stream->file, "\"%s\": [", key);
    stream->depth++;
    stream->has_items = false;
}

void ux_json_stream_item(ux_json_stream_t *stream, json_object *item)
{
    print_value(stream, item, 0);
    stream->has_items = true;
}

void ux_json_stream_next(ux_json_stream_t *stream, const char *key)
{
    new_line(stream, -INDENT / 2);
    fputs("],", stream->file);
    new_line(stream, -INDENT / 2);
    fprintf(stream->file, "\"%s\": [", key);
    stream->has_items = false;
}

void ux_json_stream_close(ux_json_stream_t *stream)
{
    stream->depth--;
    new_line(stream, INDENT / 2);
    fputc(']', stream->file);
    new_line(stream, 0);
    fputs(stream->depth == 0 ? "}\n" : "}", stream->file);
    stream->has_items = true;
}
