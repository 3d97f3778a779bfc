/* What a text is taken for, and the lines that its facts are cited with. */
#include "policies/spec/change.h"
#include "policies/spec/deployment.h"
#include "tools/formats/settings/text.h"
#include "tools/formats/spec/load.h"

#include <string.h>

#include <cmocka.h>

static void test_a_text_is_sorted_by_its_content(void **state)
{
    (void)state;
    static const char *const texts[][2] = {
        {"apiVersion: v1\nkind: Pod\nspec: {containers: [{image: a}]}\n", "a Kubernetes manifest"},
        {"apiVersion: v1\ncontainers: [\n", "a Kubernetes manifest"},
        {"version: '3'\nservices:\n  a:\n    image: b\n", "a Compose file"},
        {"#!/bin/sh\n#SBATCH -N2\nsrun ./a\n", "a Slurm script"},
        {"#!/bin/sh\nexport UCX_TLS=$A\n", "a shell script"},
        {"mpirun -n 2 ./a\n", "shell commands"},
        {"FROM a\nENV UCX_TLS=rc\n", "a Dockerfile"},
        {"UCX_TLS=rc\n", "a list of variables"},
        {"It is slow.\n```\nexport UCX_TLS=rc\n```\n", "notes with blocks of code"},
        {"We read about UCX_TLS, and then ran mpirun twice.\n", "none"},
        {"We tried vllm and docker today.\n", "none"},
        {"#include <stdio.h>\nint main() { puts(\"UCX_TLS=rc ./a\"); }\n", "none"},
        {"import os\nprint(os.environ)\n", "none"},
        {"#!/bin/sh\nmake install\n", "none"},
        {"apiVersion: v1\nkind: Service\n", "none"},
        {"\x7f\x45LF\x01\x02\x03\x04", "none"},
        {"", "none"}};
    ux_arena_t arena = {0};
    for (size_t i = 0; i < UX_COUNT(texts); i++) {
        const char *words = ux_settings_kind(&arena, "f", texts[i][0], strlen(texts[i][0])).words;
        assert_string_equal(ux_format(&arena, "%zu %s", i, words != NULL ? words : "none"),
                            ux_format(&arena, "%zu %s", i, texts[i][1]));
    }
    ux_arena_free(&arena);
}

static void test_facts_and_settings_are_cited_by_side_and_line(void **state)
{
    (void)state;
    const ux_spec_field_t *field = ux_spec_field("settings");
    ux_arena_t arena = {0};
    ux_spec_t spec = {0};
    ux_terms_t terms;
    assert_int_equal(ux_terms_from_contents(&arena, &spec, field, "a.yaml",
                                            "prefill_env:\n  UCX_TLS: rc\n"
                                            "decode_env:\n  CUDA_VISIBLE_DEVICES: GPU-1 # why\n",
                                            &terms, &(ux_error_t){0}),
                     UX_OK);
    ux_spec_state(&arena, &spec, field, terms);
    size_t count;
    const ux_read_fact_t *fact = ux_spec_read_facts(&arena, &spec, &count);
    assert_int_equal(count, 1);
    assert_string_equal(fact->field->name, "remote-visible-gpus");
    assert_string_equal(fact->from.side, "decode");
    assert_int_equal(fact->from.line, 4);
    assert_string_equal(fact->from.text, "CUDA_VISIBLE_DEVICES: GPU-1 # why");
    assert_string_equal(ux_spec_side(&arena, &spec, false)->name, "prefill");

    ux_citation_t citation;
    assert_true(
        ux_spec_cite_setting(&arena, &spec, false, terms.items->settings->items, &citation));
    assert_string_equal(citation.text, "UCX_TLS: rc");
    ux_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_text_is_sorted_by_its_content),
        cmocka_unit_test(test_facts_and_settings_are_cited_by_side_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
