/* ucxplain mock: runs a user's own UCX program on mock UCT or on the verbs double. */
#include "engine/base/text.h"
#include "mock/uct/description.h"
#include "policies/transports/model.h"
#include "tools/cli/command.h"
#include "tools/cli/options/spec.h"
#include "tools/formats/json/json.h"
#include "tools/live/host/surroundings.h"
#include "tools/live/launch/launch.h"
#include "tools/live/launch/verbs.h"
#include "tools/live/run/command.h"
#include "tools/live/validate/oracle.h"

#include <fcntl.h>
#include <stdlib.h>

static const ux_option_t options[] = {
    {"machine", "MACHINE", "The machine to present (default: a model of this one)", 0},
    {"set", "FACT=VALUE", "Change one of its facts, as in gpudirect=false; repeatable", 0},
    {"ucx-prefix", "DIR", "The UCX that the program uses (default: the one on PATH)", 0},
    {"oracle", "NAME", "mock-uct, or verbs-double (default: mock-uct, if it fits that UCX)", 0},
    {"node", "NAME", "Programs under different names are on different nodes (default: local)", 0},
    {"features", "LETTERS", "Those that the program asks for, as in select (default: tmr)",
     UX_RARE},
    {"gpu", "INDEX", "The GPU that holds the program's buffers (default: 0)", UX_RARE},
    {"visible-gpus", "WHICH", "The GPUs that it sees: all or own (default: all)", UX_RARE},
    {"remote-gpu", "INDEX", "The GPU of its peers on the node (default: the next one)", UX_RARE},
    {"busy", NULL, "Make every send wait, as under load, so that it runs under progress", UX_RARE},
    {"settings", "FILE", "Also set the UCX variables that this file sets; repeatable", 0},
    {0},
};

/* The program reads its own install's ucx.conf and not the machine's, so the model must too. */
static ux_status_t read_scenario(const ux_call_t *call, ux_oracle_t *oracle,
                                 ux_scenario_t *scenario, ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    ux_spec_t spec;
    UX_TRY(ux_read_spec(call, &spec, error));
    UX_TRY(ux_oracle_open(arena, &spec, UX_ORACLE_MOCK_UCT, oracle, error));
    if (oracle->kind != UX_ORACLE_MOCK_UCT && oracle->kind != UX_ORACLE_VERBS_DOUBLE) {
        return ux_fail(error, UX_BAD_INPUT, "a program runs on mock-uct or verbs-double, not on %s",
                       ux_oracle_names[oracle->kind]);
    }
    ux_spec_take_install(arena, oracle->options.local.install->prefix, &spec);
    spec.ucx = ux_term_release(arena, UX_CAPTURED, oracle->release->version);
    spec.machine = ux_terms_known_as(arena, spec.machine, UX_CAPTURED);
    UX_TRY(ux_spec_resolve(arena, &spec, scenario, call->warnings, error));
    ux_show_warnings(call);
    const ux_cpu_identity_t cpu = ux_model_cpu(&scenario->local);
    const ux_gathered_t settings = ux_spec_settings(arena, &spec, &cpu);
    scenario->local.assignments = settings.items;
    scenario->local.assignment_count = settings.count;
    return UX_OK;
}

static void prepend_path(ux_arena_t *arena, const char *name, const char *path)
{
    const char *rest = getenv(name);
    setenv(name, rest && *rest ? ux_format(arena, "%s:%s", path, rest) : path, true);
}

static void set_environment(ux_arena_t *arena, const ux_live_side_t *side,
                            const ux_process_t *process)
{
    for (const char *const *item = side->environment; item && *item; item++) {
        putenv(ux_strdup(arena, *item));
    }
    for (ux_origin_t origin = UX_ORIGIN_ENVIRONMENT; origin <= UX_ORIGIN_ARGUMENT; origin++) {
        for (size_t i = 0; i < process->assignment_count; i++) {
            if (process->assignments[i].origin == origin) {
                setenv(process->assignments[i].name, process->assignments[i].value, true);
            }
        }
    }
    prepend_path(arena, "LD_PRELOAD", side->preload);
    prepend_path(arena, "LD_LIBRARY_PATH", side->install->libdir);
    if (side->library_path) {
        prepend_path(arena, "LD_LIBRARY_PATH", side->library_path);
    }
}

static ux_status_t put_on_mock_uct(const ux_call_t *call, const ux_scenario_t *scenario,
                                   ux_live_side_t *side, ux_error_t *error)
{
    const char *node = ux_argument(&call->arguments, "node");
    ux_mock_launch_t launch;
    UX_TRY(ux_mock_prepare(call->arena, side->install, &scenario->local, &scenario->remote,
                           node ? node : "local", &launch, error));
    side->preload = launch.library;
    side->environment = launch.environment;
    if (ux_argument(&call->arguments, "busy")) {
        setenv(UX_MOCK_BUSY_VARIABLE, "1", true);
    }
    fcntl(launch.fd, F_SETFD, 0);
    return UX_OK;
}

static ux_status_t put_on_verbs_double(const ux_call_t *call, const ux_scenario_t *scenario,
                                       ux_live_side_t *side, ux_error_t *error)
{
    if (ux_argument(&call->arguments, "node") || ux_argument(&call->arguments, "busy")) {
        return ux_fail(
            error, UX_BAD_INPUT,
            "--node and --busy are for mock UCT; on the verbs double, $" UX_VERBS_LAUNCHER
            " starts a program on the second node");
    }
    return ux_verbs_host(call->arena, &scenario->local, side, error);
}

/* The program's output goes to standard error, which leaves standard output to the JSON. */
static ux_status_t run_for_json(ux_arena_t *arena, const ux_strings_t *words, const char *oracle,
                                const ux_install_t *install, const ux_process_t *process,
                                ux_error_t *error)
{
    int status;
    UX_TRY(ux_run_program(arena, words, &status, error));
    json_object *document = json_object_new_object();
    ux_json_add_string(document, "oracle", oracle);
    ux_json_add_string(document, "machine", process->machine->name);
    ux_json_add_string(document, "ucx", install->version);
    ux_json_add_number(document, "exit_status", status);
    ux_json_print(stdout, document);
    return status == 0 ? UX_OK : UX_FINDING;
}

static ux_status_t run(const ux_call_t *call, ux_error_t *error)
{
    ux_arena_t *arena = call->arena;
    ux_oracle_t oracle;
    ux_scenario_t scenario;
    UX_TRY(read_scenario(call, &oracle, &scenario, error));

    const bool mocked = oracle.kind == UX_ORACLE_MOCK_UCT;
    ux_live_side_t side = oracle.options.local;
    UX_TRY((mocked ? put_on_mock_uct : put_on_verbs_double)(call, &scenario, &side, error));
    set_environment(arena, &side, &scenario.local);
    ux_strings_t words = {0};
    for (const char *const *word = side.launcher; word && *word; word++) {
        ux_strings_add(arena, &words, *word);
    }
    ux_strings_add_all(arena, &words, call->arguments.operands);

    fprintf(stderr, "ucxplain: UCX %s on %s as '%s'; timings say nothing about hardware\n",
            ux_printable(arena, side.install->version), mocked ? "mock UCT" : "the verbs double",
            ux_printable(arena, scenario.local.machine->name));
    return call->json ? run_for_json(arena, &words, ux_oracle_names[oracle.kind], side.install,
                                     &scenario.local, error)
                      : ux_run_program(arena, &words, NULL, error);
}

const ux_command_t ux_command_mock = {
    .name = "mock",
    .group = UX_GROUP_LIVE,
    .summary = "Run your own UCX program on a machine that you do not have",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .description =
        "Runs the program with its real libucp, over mock UCT: a library that presents the "
        "machine's NICs and GPUs, and moves real data between the processes on this host that run "
        "under it. On the verbs double it runs UCX's real transports too, and $UCXPLAIN_LAUNCHER "
        "starts a program on a second node. The exit status is the program's, or 3 if the mock "
        "does not fit that UCX. With "
        "--json, the program's output goes to standard error, and any failure of it exits 1.",
    .example = "ucxplain mock --machine dgx-h100 --ucx-prefix .ucx/1.22.0 UCX_PROTO_INFO=y -- "
               ".ucx/1.22.0/bin/ucx_perftest -l -t tag_lat -n 10",
    .options = {options},
    .min_operands = 1,
    .max_operands = UX_ANY_NUMBER,
    .takes_settings = true,
    .run = run,
};
