/* What every fuzz target shares. */
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *ux_fuzz_file(ux_arena_t *arena, const char *bytes, size_t size)
{
    static int file = -1;
    file = file < 0 ? memfd_create("input", 0) : file;
    UX_FUZZ_CHECK(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    return ux_format(arena, "/proc/self/fd/%d", file);
}

FILE *ux_fuzz_sink(void)
{
    static FILE *sink;
    sink = sink == NULL ? fopen("/dev/null", "w") : sink;
    UX_FUZZ_CHECK(sink != NULL);
    return sink;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Not from the arena, where a sanitizer could not see a read past its end. */
    char *bytes = calloc(size + 1, 1);
    UX_FUZZ_CHECK(bytes != NULL);
    memcpy(bytes, data, size);
    ux_arena_t arena = {0};
    ux_error_t error = {0};
    const ux_status_t status = ux_fuzz(&arena, bytes, size, &error);
    UX_FUZZ_CHECK(status == UX_OK || error.message[0] != '\0');
    ux_arena_free(&arena);
    free(bytes);
    return 0;
}
