#include "tools/lib/call.h"

#include "engine/base/text.h"
#include "engine/base/version.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

struct ucxplain_error {
    ucxplain_status_t status;
    const char *message;
};

/* Reporting a lack of memory must take none. */
static ucxplain_error_t no_memory = {UCXPLAIN_NO_MEMORY, "out of memory"};

/* Of the initial model, which the loader never allocates for in mid-call. */
static _Thread_local ux_library_call_t *current __attribute__((tls_model("initial-exec")));

ux_arena_t *ux_library_scratch(void)
{
    return &current->scratch;
}

/*
 * A function may have an arena of its own, which a jump out of it leaves behind. So a call holds
 * every block that is taken during it, and frees those that remain if it fails.
 */
typedef struct ux_held_block {
    _Alignas(max_align_t) struct ux_held_block *next;
    struct ux_held_block **link; /* NULL once its call has ended */
} block_t;

void *ux_block_take(size_t size)
{
    block_t *block = malloc(sizeof(*block) + size);
    if (block == NULL) {
        return NULL;
    }
    *block = (block_t){current->blocks, &current->blocks};
    if (block->next != NULL) {
        block->next->link = &block->next;
    }
    current->blocks = block;
    return block + 1;
}

void ux_block_give_back(void *block)
{
    block_t *held = (block_t *)block - 1;
    if (held->link != NULL) {
        *held->link = held->next;
        if (held->next != NULL) {
            held->next->link = held->link;
        }
    }
    free(held);
}

static void let_go(ux_library_call_t *call, bool failed)
{
    ux_arena_free(&call->scratch);
    ux_arena_free(&call->kept);
    for (block_t *block = call->blocks, *next; block != NULL; block = next) {
        next = block->next;
        block->link = NULL;
        if (failed) {
            free(block);
        }
    }
}

_Noreturn void ux_out_of_memory(void)
{
    longjmp(*current->scratch.exhausted, 1);
}

ucxplain_status_t ux_library_status(ux_status_t status)
{
    return status == UX_UNAVAILABLE ? UCXPLAIN_UNAVAILABLE : (ucxplain_status_t)status;
}

static ucxplain_error_t *new_error(ux_library_call_t *call, ux_status_t status)
{
    const char *message = ux_printable_lines(
        &call->scratch, call->report != NULL ? call->report : call->error.message);
    const size_t size = strlen(message) + 1;
    /* The parsers of other libraries report it as a failure, and do not jump. */
    const bool lacked_memory =
        status == UX_UNAVAILABLE && strstr(message, no_memory.message) != NULL;
    ucxplain_error_t *error = lacked_memory ? NULL : malloc(sizeof(*error) + size);
    if (error == NULL) {
        return &no_memory;
    }
    *error = (ucxplain_error_t){ux_library_status(status), memcpy(error + 1, message, size)};
    return error;
}

/* NULL after success. */
static ucxplain_error_t *attempt(ux_library_call_t *call, ux_library_work_t work,
                                 const void *request)
{
    jmp_buf exhausted;
    if (setjmp(exhausted) != 0) {
        return &no_memory;
    }
    call->scratch.exhausted = call->kept.exhausted = &exhausted;
    const ux_status_t status = work(call, request);
    return status == UX_OK ? NULL : new_error(call, status);
}

ucxplain_status_t ux_library_run(ux_library_work_t work, const void *request,
                                 ucxplain_error_t **error)
{
    /* The caller's locale may have a decimal comma. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    ucxplain_error_t *failure = &no_memory;
    if (plain != (locale_t)0) {
        const locale_t callers = uselocale(plain);
        ux_library_call_t call = {0};
        current = &call;
        failure = attempt(&call, work, request);
        let_go(&call, failure != NULL);
        current = NULL;
        uselocale(callers);
        freelocale(plain);
    }
    const ucxplain_status_t status = ucxplain_error_status(failure);
    if (error != NULL) {
        *error = failure;
    } else {
        ucxplain_error_free(failure);
    }
    return status;
}

void ux_library_keep(ux_library_call_t *call, ux_arena_t *owner)
{
    *owner = call->kept;
    owner->exhausted = NULL;
    call->kept = (ux_arena_t){0};
}

void ux_library_release(const ux_arena_t *owner)
{
    ux_arena_t arena = *owner;
    ux_arena_free(&arena);
}

ux_status_t ux_library_need(ux_library_call_t *call, const void *argument, const char *name)
{
    return argument != NULL ? UX_OK : ux_fail(&call->error, UX_BAD_INPUT, "the %s is NULL", name);
}

const char *ucxplain_version(void)
{
    return UX_VERSION;
}

ucxplain_status_t ucxplain_error_status(const ucxplain_error_t *error)
{
    return error != NULL ? error->status : UCXPLAIN_OK;
}

const char *ucxplain_error_message(const ucxplain_error_t *error)
{
    return error != NULL ? error->message : "";
}

void ucxplain_error_free(ucxplain_error_t *error)
{
    if (error != &no_memory) {
        free(error);
    }
}
