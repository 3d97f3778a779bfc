/* Seeded: edits of a drawn file, applied as printed, give the wished job and change nothing else.
 */
#include "engine/base/text.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "tools/formats/settings/edit.h"
#include "tools/formats/spec/load.h"
#include "tools/live/validate/dice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SEEDS 250
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const names[] = {"UCX_TLS", "UCX_NUM_EPS", "UCX_NET_DEVICES", "UCX_RNDV_THRESH"};

typedef struct file {
    ux_dice_t dice;
    const char *name;
    ux_strings_t lines;
    bool has_gpu_variables;
} file_t;

#define SAY(file, ...) ux_strings_addf((file)->dice.arena, &(file)->lines, __VA_ARGS__)

static const char *one_of(file_t *file, const char *const *choices)
{
    size_t count = 0;
    while (choices[count] != NULL) {
        count++;
    }
    return choices[ux_dice_below(&file->dice, count)];
}

static bool perhaps(file_t *file)
{
    return ux_dice_chance(&file->dice, 50);
}

/* Each is said by the pattern, which takes the name and the value. Returns how many there are. */
static size_t say_variables(file_t *file, const char *pattern)
{
    static const char *const pairs[][2] = {
        {"UCX_TLS", "cuda_ipc,tcp"},
        {"UCX_NUM_EPS", "2"},
        {"UCX_NET_DEVICES", "mlx5_0:1"},
        {"CUDA_VISIBLE_DEVICES", "1"},
        {"PYTORCH_CUDA_ALLOC_CONF", "max_split_size_mb:64,expandable_segments:True"}};
    size_t count = 0;
    for (size_t i = 0; i < (file->has_gpu_variables ? UX_COUNT(pairs) : 3); i++) {
        if (perhaps(file)) {
            const ux_strings_t parts = ux_strings_split(file->dice.arena, pattern, '@');
            SAY(file, "%s%s%s%s%s", parts.items[0], pairs[i][0], parts.items[1], pairs[i][1],
                parts.items[2]);
            count++;
        }
    }
    return count;
}

static void say_list(file_t *file, const char *key, const char *pattern)
{
    SAY(file, "%s", key);
    file->lines.count -= say_variables(file, pattern) == 0;
}

static void say_container(file_t *file, const char *name)
{
    SAY(file, "  - name: %s  # café\n    image: vllm", name);
    if (perhaps(file)) {
        SAY(file, "    args:\n      - |\n        vllm serve \\\n          --connector nixl");
    }
    say_list(
        file, "    env:",
        one_of(file, WORDS("    - name: @\n      value: \"@\"", "      - {name: @, value: '@'}",
                           "        - name: @ # why\n          value: '@'\n")));
    SAY(file, "%s",
        one_of(file, WORDS("    resources: {limits: {nvidia.com/gpu: 1}}",
                           "    resources:\n      limits:\n        nvidia.com/gpu: 1",
                           "    resources:\n      requests: {nvidia.com/gpu: 1}")));
}

static void draw_pods(file_t *file)
{
    static const char *const sides[] = {"prefill", "decode"};
    const bool one_pod = ux_dice_chance(&file->dice, 30);
    const size_t count = 1 + ux_dice_chance(&file->dice, 70);
    file->name = "pod.yaml";
    file->has_gpu_variables = true;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !one_pod) {
            SAY(file, "---\nkind: Pod\nmetadata: {name: pod%zu}\nspec:", i);
            SAY(file, "%s  containers:",
                one_of(file, WORDS("", "  hostIPC: false\n", "  hostPID: true\n")));
        }
        say_container(file, sides[i]);
    }
}

static void draw_services(file_t *file)
{
    file->name = "compose.yaml";
    file->has_gpu_variables = true;
    SAY(file, "services:");
    for (size_t i = 0; i < 2; i++) {
        SAY(file, "    %s:\n        image: vllm", i == 0 ? "prefill" : "decode");
        say_list(
            file, "        environment:",
            one_of(file, WORDS("            - @=@", "            @: \"@\"", "        - '@=@'")));
        SAY(file, "%s",
            one_of(file, WORDS("", "        ipc: private", "        devices: [/dev/kfd]")));
        SAY(file,
            "        deploy:\n          resources:\n            reservations:\n              "
            "devices:\n                - driver: nvidia\n                  device_ids:%s'%zu'%s",
            i == 0 ? " [" : "\n                    - ", i, i == 0 ? "]" : "");
    }
}

static void draw_docker_runs(file_t *file)
{
    file->name = "run.sh";
    file->has_gpu_variables = true;
    SAY(file, "#!/bin/sh");
    for (size_t i = 0; i < 2; i++) {
        SAY(file, "docker run -d --name %s --gpus device=%zu %s\\", i == 0 ? "prefill" : "decode",
            i, one_of(file, WORDS("", "--ipc private ", "--net=bridge ")));
        say_variables(file,
                      one_of(file, WORDS("  -e @=@ \\", "  --env \"@=@\" \\", "  --env=@='@' \\")));
        SAY(file, "  vllm/vllm-openai --model m");
    }
}

static void draw_script(file_t *file)
{
    file->name = "job.sh";
    file->has_gpu_variables = true;
    SAY(file, "#!/bin/bash\n#SBATCH --nodes=2\n");
    say_variables(file,
                  one_of(file, WORDS("export @=@", "\texport @=\"@\" # why", "export A=1 @='@'")));
    const uint64_t kind = ux_dice_below(&file->dice, 4);
    if (kind == 0) {
        SAY(file, "mpirun --mca pml ucx -n 4 \\");
        say_variables(file, one_of(file, WORDS("    -x @=@ \\", "    -x \"@=@\" \\")));
        SAY(file, "    ./solver");
    } else if (kind == 1) {
        SAY(file, "%s",
            one_of(file, WORDS("srun ./solver", "./solver", "mpiexec -ppn 2 ./solver")));
    }
    for (size_t i = 0; i < 2 && kind > 1; i++) {
        say_variables(file, "@=@ \\");
        SAY(file, "vllm serve m --kv-transfer-config '{\"kv_connector\":\"NixlConnector\"}' &");
    }
}

static void draw_list(file_t *file)
{
    static const char *const kinds[][3] = {{"Dockerfile", "FROM base", "ENV @=\"@\""},
                                           {"Dockerfile", "FROM base", "ENV @ @"},
                                           {"job.env", "A=1", "@=@"},
                                           {"job.env", "# ours", "@ = '@'"},
                                           {"values.yaml", "env:\n  A: b", "  @: \"@\""},
                                           {"ucx.conf", "UCX_NUM_PPN=1", "@ = @"}};
    const char *const *kind = kinds[ux_dice_below(&file->dice, UX_COUNT(kinds))];
    file->name = kind[0];
    file->has_gpu_variables = strcmp(file->name, "ucx.conf") != 0;
    SAY(file, "%s", kind[1]);
    say_variables(file, kind[2]);
}

static ux_spec_t load(ux_arena_t *arena, const char *name, const char *text)
{
    const ux_spec_field_t *field = ux_spec_field("settings");
    ux_spec_t spec = {0};
    ux_terms_t terms;
    ux_error_t error;
    if (ux_terms_from_contents(arena, &spec, field, name, text, &terms, &error) != UX_OK) {
        fail_msg("%s\n%s", error.message, text);
    }
    ux_spec_state(arena, &spec, field, terms);
    assert_int_equal(ux_spec_set(arena, &spec, "machine", "dgx-h100", &error), UX_OK);
    return spec;
}

/* All that a wish can change, for each side, by way of the resolved scenario. */
typedef struct job {
    const char *values[2][UX_COUNT(names)];
    ux_allocation_t allocation[2];
    bool has_nics[2], hides_gpus[2];
    unsigned apart;
} job_t;

static job_t job_of(ux_arena_t *arena, const ux_spec_t *spec)
{
    ux_scenario_t scenario;
    ux_error_t error;
    if (ux_spec_resolve(arena, spec, &scenario, NULL, &error) != UX_OK) {
        fail_msg("%s", error.message);
    }
    job_t job = {.apart = scenario.remote.apart};
    const ux_terms_t visible[] = {spec->visible_gpus,
                                  ux_terms_or(spec->remote_visible_gpus, spec->visible_gpus)};
    for (size_t side = 0; side < 2; side++) {
        const ux_process_t *process = side ? &scenario.remote : &scenario.local;
        const ux_cpu_identity_t cpu = {"", "", "", .ticks_per_second = 1};
        const ux_gathered_t own = ux_spec_side_settings(arena, spec, side, &cpu);
        for (size_t i = 0; i < UX_COUNT(names); i++) {
            job.values[side][i] = ux_assigned(own.items, own.count, names[i]);
        }
        job.allocation[side] = process->allocation;
        job.has_nics[side] = process->machine->nic_count > 0;
        job.hides_gpus[side] = ux_number_or(visible[side], 0);
    }
    return job;
}

static const char *text_of(ux_arena_t *arena, const job_t *job)
{
    ux_strings_t words = {0};
    ux_strings_addf(arena, &words, "apart %u", job->apart);
    for (size_t side = 0; side < 2; side++) {
        ux_strings_addf(arena, &words, "\n%s, nics %d, hides %d",
                        ux_allocation_names[job->allocation[side]], job->has_nics[side],
                        job->hides_gpus[side]);
        for (size_t i = 0; i < UX_COUNT(names); i++) {
            ux_strings_add(arena, &words, job->values[side][i] ? job->values[side][i] : "unset");
        }
    }
    return ux_strings_join(arena, &words, ", ");
}

/* A wish that changes something, and what it makes of the job. False if this one would not. */
static bool draw_wish(file_t *file, bool has_two_sides, ux_wish_t *wish, job_t *job)
{
    const job_t before = *job;
    const size_t name = ux_dice_below(&file->dice, UX_COUNT(names));
    *wish =
        (ux_wish_t){(ux_wish_kind_t)ux_dice_below(&file->dice, UX_WISH_ALLOCATION + 1),
                    has_two_sides ? 1 + ux_dice_below(&file->dice, 3) : UX_SIDE_BOTH, names[name],
                    one_of(file, WORDS("n", "^sm", "rc,cuda", "8", "a b", "it's", "x\"y", "*"))};
    if (wish->kind == UX_WISH_SHARE) {
        wish->name = ux_apart_names[name];
        job->apart &= ~UX_BIT(name);
    } else if (wish->kind == UX_WISH_ALLOCATION) {
        wish->value = one_of(file, WORDS("plain", "torch-expandable", "torch-async"));
    }
    UX_FOR_EACH_BIT (side, wish->sides) {
        if (wish->kind == UX_WISH_SET || wish->kind == UX_WISH_UNSET) {
            job->values[side][name] = wish->kind == UX_WISH_SET ? wish->value : NULL;
        } else if (wish->kind == UX_WISH_ALLOCATION && file->has_gpu_variables) {
            job->allocation[side] =
                (ux_allocation_t)ux_name_index(ux_allocation_names, wish->value);
        }
        job->has_nics[side] |= wish->kind == UX_WISH_RDMA;
        job->hides_gpus[side] &= wish->kind != UX_WISH_SEE_ALL_GPUS;
    }
    return strcmp(text_of(file->dice.arena, &before), text_of(file->dice.arena, job)) != 0;
}

/* As a reader would: from the headings and the lines below them. NULL if one is not for the file.
 */
static const char *apply(ux_arena_t *arena, const char *text, const char *printed)
{
    const ux_strings_t lines = ux_strings_split(arena, ux_format(arena, "\n%s", text), '\n');
    const ux_strings_t told = ux_strings_split(arena, printed, '\n');
    const char **own = UX_NEW_ARRAY(arena, const char *, lines.count);
    for (size_t i = 1; i < lines.count; i++) {
        own[i] = ux_format(arena, "%s\n", lines.items[i]);
    }
    own[0] = "";
    size_t number = 0;
    bool removes = false;
    for (size_t i = 0; i + 1 < told.count; i++) {
        const char *line = told.items[i], *place = strstr(line, " line ");
        if (strncmp(line, "    ", 4) == 0 && removes) {
            assert_string_equal(line + 4, lines.items[number]);
        } else if (strncmp(line, "    ", 4) == 0) {
            own[number] = ux_format(arena, "%s%s\n", own[number], line + 4);
        } else if (*line == 'W') {
            return NULL;
        } else if (*line != ' ') {
            number =
                strstr(line, ": add at the top") ? 0 : strtoul(place + strlen(" line "), NULL, 10);
            removes = strstr(line, ": remove line") != NULL;
            own[number] = strstr(line, ": add ") ? own[number] : "";
        }
    }
    return ux_strings_join(arena, &(ux_strings_t){own, lines.count}, "");
}

static void expect_valid_shell(const char *text)
{
    FILE *shell = popen("bash -n", "w"); // NOLINT(cert-env33-c): the command is fixed
    assert_non_null(shell);
    fputs(text, shell);
    if (pclose(shell) != 0) {
        fail_msg("bash refuses:\n%s", text);
    }
}

static void check_drawn(void (*draw)(file_t *))
{
    size_t changed = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        ux_arena_t arena = {0};
        file_t file = {.dice = ux_dice_new(&arena, seed, 0)};
        draw(&file);
        const char *text = ux_strings_join(&arena, &file.lines, "\n");
        const ux_spec_t spec = load(&arena, file.name, text);
        job_t wanted = job_of(&arena, &spec);
        ux_wish_t wishes[3];
        size_t count = 0;
        for (size_t i = 0; i < UX_COUNT(wishes); i++) {
            const job_t before = wanted;
            bool is_new = draw_wish(&file, ux_spec_has_two_sides(&spec), &wishes[count], &wanted);
            for (size_t at = 0; at < count; at++) {
                is_new &= wishes[at].kind != wishes[count].kind || wishes[at].kind == UX_WISH_SHARE;
            }
            wanted = is_new ? wanted : before;
            count += is_new;
        }
        const ux_edits_t edits = ux_edits_for(&arena, &spec, wishes, count);
        const char *printed = ux_edits_text(&arena, &edits, ""),
                   *after = apply(&arena, text, printed);
        const ux_spec_t again = after != NULL ? load(&arena, file.name, after) : spec;
        const job_t got = job_of(&arena, &again);
        if (strcmp(text_of(&arena, &got), text_of(&arena, &wanted)) != 0) {
            fail_msg("seed %ju:\n%s\n%s\nwanted %s\ngot %s", (uintmax_t)seed, text, printed,
                     text_of(&arena, &wanted), text_of(&arena, &got));
        }
        if (strstr(file.name, ".sh") != NULL && after != NULL && seed % 5 == 0) {
            expect_valid_shell(after);
        }
        changed += count > 0;
        ux_arena_free(&arena);
    }
    assert_true(changed > SEEDS / 2);
}

static void test_kubernetes(void **state)
{
    (void)state;
    check_drawn(draw_pods);
}

static void test_compose(void **state)
{
    (void)state;
    check_drawn(draw_services);
}

static void test_docker_run(void **state)
{
    (void)state;
    check_drawn(draw_docker_runs);
}

static void test_job_scripts(void **state)
{
    (void)state;
    check_drawn(draw_script);
}

static void test_lists_of_variables(void **state)
{
    (void)state;
    check_drawn(draw_list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_kubernetes),         cmocka_unit_test(test_compose),
        cmocka_unit_test(test_docker_run),         cmocka_unit_test(test_job_scripts),
        cmocka_unit_test(test_lists_of_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
