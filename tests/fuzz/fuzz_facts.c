/* The words of --set, one to a line. */
#include "tests/fuzz/fuzz.h"
#include "tools/machine/describe.h"
#include "tools/machine/machines.h"

#include <string.h>

ux_status_t ux_fuzz(ux_arena_t *arena, char *bytes, size_t size, ux_error_t *error)
{
    static const char dump[] = "Transport: tcp\nDevice: eth0.5\n"
                               "Transport: rc_verbs\nDevice: mlx5_0:1\n"
                               "Transport: cuda_ipc\nDevice: cuda\n";
    enum {
        MAX_WORDS = 16
    };
    (void)size;
    ux_machine_t *machine;
    UX_FUZZ_CHECK(ux_machine_parse(arena, "dump", dump, strlen(dump), &machine, error) == UX_OK);
    ux_strings_t words = ux_strings_split(arena, bytes, '\n');
    words.count = UX_MIN(words.count, MAX_WORDS);
    UX_TRY(ux_machine_set_all(arena, machine, &words, error));
    ux_print_facts(arena, ux_fuzz_sink(), machine);
    return UX_OK;
}
