/* docs/maintaining.md says how this is used. */
#include "tests/recordings/pins/mutant.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/spec/load.h"
#include "tools/live/validate/recording.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USAGE                                                   \
    "usage: switch-pins list RECORDING.jsonl|CAPTURE.json...\n" \
    "       switch-pins record SWITCH DRAWS [--OPTION=VALUE | UCX_NAME=VALUE]..."

/* What real UCX did: one case of a recording, or a capture. */
typedef struct evidence {
    const char *place;
    const ux_case_t *recorded;
    const ux_machine_t *captured;
} evidence_t;

typedef struct corpus {
    evidence_t *items;
    size_t count;
} corpus_t;

static ux_status_t read_evidence(ux_arena_t *arena, const char *path, corpus_t *corpus,
                                 ux_error_t *error)
{
    if (fnmatch("*.json", path, 0) == 0) {
        ux_machine_t *machine;
        UX_TRY(ux_machine_open(arena, path, &machine, error));
        *UX_APPEND(arena, corpus->items, corpus->count) = (evidence_t){path, .captured = machine};
        return UX_OK;
    }
    ux_recording_t recording;
    UX_TRY(ux_recording_read(arena, path, &recording, error));
    for (const ux_case_t *item = recording.cases; item < recording.cases + recording.count;
         item++) {
        *UX_APPEND(arena, corpus->items, corpus->count) =
            (evidence_t){ux_format(arena, "%s:%zu", path, item->line), .recorded = item};
    }
    return UX_OK;
}

/* Mock UCT presents what our transport models say, so it only keeps their switches as they are. */
static bool is_circular(const evidence_t *evidence, const ux_switch_t *item)
{
    return evidence->recorded != NULL && evidence->recorded->oracle == UX_ORACLE_MOCK_UCT &&
           (item->profile == offsetof(ux_release_t, host) ||
            item->profile == offsetof(ux_release_t, rdma) ||
            item->profile == offsetof(ux_release_t, gpu));
}

static bool print_first_pin(const corpus_t *corpus, const ux_switch_t *item, mutants_t mutants,
                            bool circular)
{
    for (const evidence_t *evidence = corpus->items; evidence < corpus->items + corpus->count;
         evidence++) {
        for (size_t i = 0; i < mutants.count && is_circular(evidence, item) == circular; i++) {
            const mutant_t *mutant = &mutants.items[i];
            if (evidence->recorded != NULL ? case_refutes(evidence->recorded, mutant)
                                           : capture_refutes(evidence->captured, mutant)) {
                printf("%s %s %s refutes %s with the value of %s\n", item->path,
                       circular ? "mocked" : "pinned", evidence->place, mutant->original->version,
                       mutant->donor->version);
                return true;
            }
        }
    }
    return false;
}

static ux_status_t list(ux_arena_t *arena, char **paths, size_t count, ux_error_t *error)
{
    corpus_t corpus = {0};
    for (size_t i = 0; i < count; i++) {
        UX_TRY(read_evidence(arena, paths[i], &corpus, error));
    }
    for (const ux_switch_t *item = ux_switches; item->name != NULL; item++) {
        const mutants_t mutants = mutants_of(arena, item);
        if (!print_first_pin(&corpus, item, mutants, false) &&
            !print_first_pin(&corpus, item, mutants, true)) {
            printf("%s loose\n", item->path);
        }
    }
    return UX_OK;
}

static ux_status_t record(ux_arena_t *arena, char **words, size_t count, ux_error_t *error)
{
    const ux_switch_t *item = ux_switches;
    while (item->name != NULL && strcmp(item->path, words[0]) != 0) {
        item++;
    }
    if (item->name == NULL) {
        return ux_fail(error, UX_BAD_INPUT, "there is no switch '%s'", words[0]);
    }
    char *end;
    const uint64_t draws = strtoull(words[1], &end, 10);
    if (end == words[1] || *end != '\0') {
        return ux_fail(error, UX_BAD_INPUT, "'%s' is no number of draws\n" USAGE, words[1]);
    }
    ux_spec_t given = {0};
    for (size_t i = 2; i < count; i++) {
        char *value = words[i] + strspn(words[i], "-");
        const char *name = strsep(&value, "=");
        if (value == NULL) {
            return ux_fail(error, UX_BAD_INPUT, "'%s' has no value\n" USAGE, words[i]);
        }
        UX_TRY(ux_spec_set(arena, &given, name, value, error));
    }
    return record_pin(arena, item, &given, draws, error);
}

int main(int argc, char **argv)
{
    ux_arena_t arena = {0};
    ux_error_t error;
    setlinebuf(stdout);
    const ux_status_t status =
        argc > 2 && strcmp(argv[1], "list") == 0     ? list(&arena, argv + 2, argc - 2, &error)
        : argc > 3 && strcmp(argv[1], "record") == 0 ? record(&arena, argv + 2, argc - 2, &error)
                                                     : ux_fail(&error, UX_BAD_INPUT, USAGE);
    if (status != UX_OK) {
        fprintf(stderr, "switch-pins: %s\n", error.message);
    }
    ux_arena_free(&arena);
    return (int)status;
}
