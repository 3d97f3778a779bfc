/*
 * A fuzz target is tests/fuzz/fuzz_NAME.c, which defines ux_fuzz. Its seeds, and the inputs that
 * once broke it, are the files in tests/fuzz/inputs/NAME; `make test` replays them.
 */
#ifndef UX_TESTS_FUZZ_H
#define UX_TESTS_FUZZ_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/table/table.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Gives one input to a parser. A NUL follows its `size` bytes. A failure must fill the error. */
ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error);

/* The input as a file, for a parser that takes a path. */
const char *ux_fuzz_file(ux_arena_t *arena, const char *bytes, size_t size);

/*
 * What a parser accepts must get an answer or a message from the engine. `words` are more options
 * and settings, ended by NULL. With no machine, it is one with GPUs and NICs.
 */
struct ux_machine;
void ux_fuzz_predict(ux_arena_t *arena, const struct ux_machine *machine, const char *const *words);

/* Rows must ascend, and never overlap. */
void ux_fuzz_check_tables(const ux_tables_t *tables);

/* A stream that discards what is printed. */
FILE *ux_fuzz_sink(void);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define UX_FUZZ_CHECK(condition)                                                    \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                \
        }                                                                           \
    } while (0)

#endif
