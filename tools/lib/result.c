#include "tools/lib/result.h"

#include "engine/base/text.h"
#include "tools/lib/value.h"

#include <string.h>

enum {
    MAX_DEPTH = 64 /* of a result's JSON, in which candidates nest */
};

struct ucxplain_result {
    ux_arena_t memory;
    ucxplain_status_t status;
    const char *text, *json;
    const ucxplain_value_t *value;
    ux_strings_t warnings;
};

/* A stream into memory. open_memstream does not report every failed allocation. */
typedef struct page {
    FILE *stream;
    char *bytes;
    size_t size, room;
    bool failed;
} page_t;

/* It must not jump, since stdio is in the middle of a call. */
static ssize_t write_page(void *cookie, const char *bytes, size_t size)
{
    page_t *page = cookie;
    if (page->size + size > page->room) {
        char *larger = page->failed ? NULL : ux_block_take(2 * (page->size + size));
        if (larger == NULL) {
            page->failed = true;
            return (ssize_t)size;
        }
        if (page->bytes != NULL) {
            memcpy(larger, page->bytes, page->size);
            ux_block_give_back(page->bytes);
        }
        page->bytes = larger;
        page->room = 2 * (page->size + size);
    }
    memcpy(page->bytes + page->size, bytes, size);
    page->size += size;
    return (ssize_t)size;
}

static void close_page(void *data)
{
    page_t *page = data;
    if (page->stream != NULL) {
        fclose(page->stream);
    }
    if (page->bytes != NULL) {
        ux_block_give_back(page->bytes);
    }
}

static page_t *open_page(ux_arena_t *arena)
{
    page_t *page = UX_NEW(arena, page_t);
    ux_arena_defer(arena, close_page, page);
    page->stream = fopencookie(page, "w", (cookie_io_functions_t){.write = write_page});
    if (page->stream == NULL) {
        ux_arena_give_up(arena);
    }
    return page;
}

static const char *keep_page(ux_arena_t *arena, const page_t *page)
{
    if (fflush(page->stream) != 0 || ferror(page->stream) || page->failed) {
        ux_arena_give_up(arena);
    }
    return page->bytes != NULL ? ux_strndup(arena, page->bytes, page->size) : "";
}

static ux_status_t parse(ux_library_call_t *call, ucxplain_result_t *result)
{
    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    json_object *json = json_tokener_parse_ex(tokener, result->json, -1);
    json_tokener_free(tokener);
    if (json == NULL) {
        return ux_fail(&call->error, UX_BAD_INPUT, "the result is too large to hold; ask for less");
    }
    result->value = ux_value_copy(&call->kept, json);
    json_object_put(json);
    return UX_OK;
}

typedef struct asking {
    ux_answer_t answer;
    const void *request;
    ucxplain_result_t **result;
} asking_t;

static ux_status_t ask(ux_library_call_t *call, const void *request)
{
    const asking_t *asking = request;
    UX_TRY(ux_library_need(call, asking->result, "place for the result"));
    ux_arena_t *arena = &call->scratch, *kept = &call->kept;
    ux_warnings_t warnings = {.arena = arena};
    const page_t *json = open_page(arena), *text = open_page(arena);
    ux_reply_t reply = {call, arena, &call->error, json->stream, text->stream, &warnings, UX_OK};
    UX_TRY(asking->answer(&reply, asking->request));

    ucxplain_result_t *result = UX_NEW(kept, ucxplain_result_t);
    result->status = ux_library_status(reply.verdict);
    result->text = keep_page(kept, text);
    result->json = keep_page(kept, json);
    for (size_t i = 0; i < warnings.texts.count; i++) {
        const char *warning = ux_printable(arena, warnings.texts.items[i]);
        ux_strings_add(kept, &result->warnings, ux_strdup(kept, warning));
    }
    UX_TRY(parse(call, result));
    ux_library_keep(call, &result->memory);
    *asking->result = result;
    return UX_OK;
}

ucxplain_status_t ux_library_ask(ux_answer_t answer, const void *request,
                                 ucxplain_result_t **result, ucxplain_error_t **error)
{
    return ux_library_run(ask, &(asking_t){answer, request, result}, error);
}

ucxplain_status_t ucxplain_result_status(const ucxplain_result_t *result)
{
    return result != NULL ? result->status : UCXPLAIN_BAD_INPUT;
}

const char *ucxplain_result_text(const ucxplain_result_t *result)
{
    return result != NULL ? result->text : "(no result)";
}

const char *ucxplain_result_json(const ucxplain_result_t *result)
{
    return result != NULL ? result->json : "(no result)";
}

const char *ucxplain_result_warning(const ucxplain_result_t *result, size_t index)
{
    return result != NULL && index < result->warnings.count ? result->warnings.items[index] : NULL;
}

const ucxplain_value_t *ucxplain_result_value(const ucxplain_result_t *result)
{
    return result != NULL ? result->value : NULL;
}

void ucxplain_result_free(ucxplain_result_t *result)
{
    if (result != NULL) {
        ux_library_release(&result->memory);
    }
}
