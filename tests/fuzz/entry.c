/* What every fuzz target shares. */
#include "tests/fuzz/fuzz.h"

#include "policies/lint/lint.h"
#include "policies/predict.h"
#include "tools/cli/options/spec.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/render/tables.h"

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

void ux_fuzz_predict(ux_arena_t *arena, const ux_machine_t *machine, const char *const *words)
{
    static const ux_option_t *const options[] = {ux_scenario_options, NULL};
    ux_error_t error;
    ux_machine_t *usual;
    if (machine == NULL) {
        UX_FUZZ_CHECK(ux_machine_open(arena, "gh200", &usual, &error) == UX_OK);
        machine = usual;
    }
    ux_strings_t line = ux_strings_split(arena, "fuzz --peer inter --op tag_send", ' ');
    if (machine->gpu_count > 0) {
        ux_strings_add(arena, &line, "--table=get:mem=cuda");
    }
    for (; *words != NULL; words++) {
        ux_strings_add(arena, &line, *words);
    }
    ux_strings_add(arena, &line, NULL);
    ux_call_t call = {.arena = arena};
    ux_spec_t spec;
    ux_scenario_t scenario;
    ux_prediction_t prediction;
    if (ux_arguments_parse(arena, options, true, (int)line.count - 1, (char **)line.items,
                           &call.arguments, &error) != UX_OK ||
        ux_read_options(&call, "", &(ux_spec_t){0}, &spec, &error) != UX_OK) {
        return;
    }
    spec.machine = ux_terms_or(spec.machine, ux_term_machine(arena, UX_GIVEN, machine));
    if (ux_spec_resolve(arena, &spec, &scenario, NULL, &error) != UX_OK) {
        return;
    }
    if (scenario.local.assignment_count > 0) {
        ux_lint_settings(arena, &scenario);
    }
    if (ux_predict(arena, &scenario, &prediction, &error) == UX_OK) {
        ux_fuzz_check_tables(&prediction.tables);
        ux_print_tables(arena, ux_fuzz_sink(), &prediction.tables, UX_TABLE_FORMAT_TEXT);
    }
}

void ux_fuzz_check_tables(const ux_tables_t *tables)
{
    for (size_t i = 0; i < tables->table_count; i++) {
        const ux_table_t *table = &tables->tables[i];
        for (size_t j = 0; j < table->range_count; j++) {
            UX_FUZZ_CHECK(table->ranges[j].min <= table->ranges[j].max);
            UX_FUZZ_CHECK(j == 0 || table->ranges[j - 1].max < table->ranges[j].min);
        }
    }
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
