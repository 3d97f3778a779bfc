#include "tools/live/validate/trial.h"

#include "engine/base/text.h"
#include "engine/machine/machine.h"
#include "policies/spec/text.h"
#include "tools/live/run/peer_queries.h"
#include "tools/live/validate/refusal.h"

/* The command must not depend on this shell: neither on its PATH nor on its UCX_* variables. */
const char *ux_trial_command(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_spec_t *spec)
{
    ux_spec_t whole = *spec;
    whole.ucx_prefix = ux_terms_or(
        spec->ucx_prefix, ux_term_text(arena, UX_ASSUMED, oracle->options.local.install->prefix));
    const ux_gathered_t inherited =
        ux_spec_settings(arena, &(ux_spec_t){.environment = spec->environment}, NULL);
    ux_strings_t words = {0};
    for (size_t i = 0; i < inherited.count; i++) {
        ux_strings_addf(arena, &words, "%s=%s", inherited.items[i].name,
                        ux_shell_word(arena, inherited.items[i].value));
    }
    ux_strings_add(arena, &words, ux_spec_command(arena, "validate", &whole));
    return ux_strings_join(arena, &words, " ");
}

static bool lacks_gpu(const ux_scenario_t *scenario)
{
    bool here = false, there = false;
    for (size_t i = 0; i < scenario->query_count; i++) {
        const ux_query_t *query = &scenario->queries[i];
        here |= query->mem != UX_MEM_HOST || query->reply_mem != UX_MEM_HOST;
        there |= ux_query_peer_mem(query) != UX_MEM_HOST;
    }
    return (here && scenario->local.machine->gpu_count == 0) ||
           (there && scenario->remote.machine->gpu_count == 0);
}

/* The probe knows why: no runtime, no driver or no device. */
static ux_status_t explain_missing_gpu(ux_arena_t *arena, const ux_oracle_t *oracle,
                                       const ux_scenario_t *scenario, ux_error_t *error)
{
    ux_live_result_t live;
    const char *reason = ux_oracle_run(arena, oracle, scenario, &live, error) == UX_OK
                             ? "the capture found no GPU"
                             : ux_strdup(arena, error->message);
    return ux_fail(error, UX_UNAVAILABLE,
                   "cannot check GPU memory on this host: %s\n"
                   "--oracle mock-uct --machine dgx-h100 and --oracle cuda-double need no GPU",
                   reason);
}

ux_status_t ux_trial_prepare(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_spec_t *spec,
                             ux_trial_t *trial, ux_warnings_t *warnings, ux_error_t *error)
{
    *trial = (ux_trial_t){
        .command = ux_trial_command(arena, oracle, spec), .oracle = oracle->kind, .spec = *spec};
    const ux_scenario_t *scenario = &trial->scenario;
    UX_TRY(ux_oracle_scenario(arena, oracle, &trial->spec, &trial->scenario, warnings, error));
    if (oracle->kind == UX_ORACLE_HOST && lacks_gpu(scenario)) {
        return explain_missing_gpu(arena, oracle, scenario, error);
    }
    return ux_expect(arena, scenario, &trial->expected, error);
}

/* A launcher that stays on this node would leave the inter-node tables unchecked. */
static ux_status_t check_launcher(const ux_oracle_t *oracle, const ux_trial_t *trial,
                                  ux_error_t *error)
{
    const ux_tables_t *live = &trial->live.local.tables;
    if (oracle->options.remote.launcher && trial->scenario.peer == UX_PEER_INTER &&
        live->table_count > 0 && live->tables[0].peer != UX_PEER_INTER) {
        return ux_fail(error, UX_UNAVAILABLE,
                       "UCX's title does not say inter-node, so the launcher did not reach another "
                       "node; a host made with namespaces needs its own for network and IPC");
    }
    return UX_OK;
}

/* On a real CPU, UCX gets the lines of a ucx.conf as they were written, not as we read them. */
static ux_status_t run_live(ux_arena_t *arena, const ux_oracle_t *oracle, ux_trial_t *trial,
                            ux_error_t *error)
{
    const ux_strings_t lines = ux_terms_texts(arena, trial->spec.conf_line);
    ux_oracle_t told = *oracle;
    ux_scenario_t scenario = trial->scenario;
    if (lines.count > 0 && oracle->kind == UX_ORACLE_HOST) {
        ux_spec_t rest = trial->spec;
        rest.conf_line = (ux_terms_t){0};
        told.options.local.conf_text = ux_strings_join(arena, &lines, "\n");
        told.options.remote.conf_text = told.options.local.conf_text;
        told.options.as_read = &trial->scenario;
        UX_TRY(ux_oracle_scenario(arena, &told, &rest, &scenario, NULL, error));
    }
    return ux_oracle_run(arena, &told, &scenario, &trial->live, error);
}

/* Mock UCT has no hooks to lose, and presents what the scenario says. */
static void learn_hooks(ux_arena_t *arena, const ux_oracle_t *oracle, ux_trial_t *trial)
{
    ux_scenario_t *scenario = &trial->scenario;
    const bool alone = scenario->peer == UX_PEER_SELF;
    const bool local = trial->live.local.lost_hooks;
    const bool remote = alone ? local : trial->live.remote.lost_hooks;
    if (oracle->kind == UX_ORACLE_MOCK_UCT ||
        (local == scenario->local.lost_hooks && remote == scenario->remote.lost_hooks)) {
        return;
    }
    scenario->local.lost_hooks = local;
    scenario->remote.lost_hooks = remote;
    trial->spec.cuda_hooks = ux_term_number(arena, UX_CAPTURED, local);
    if (!alone) {
        trial->spec.remote_cuda_hooks = ux_term_number(arena, UX_CAPTURED, remote);
    }
}

/* Each process may have a reason of its own, and the message is that of only one. */
static bool has_the_reason(ux_arena_t *arena, const ux_trial_t *trial)
{
    const char *said = trial->live.message;
    if (ux_refusal_is_confirmed(arena, trial->expected.verdict, said) ||
        ux_failed_to_pin(&trial->expected, &trial->live)) {
        return true;
    }
    ux_scenario_t reversed = ux_scenario_reversed(&trial->scenario);
    reversed.queries = ux_peer_queries(arena, &trial->scenario);
    ux_expectation_t peer;
    ux_error_t error;
    /* This process maps the memory that the peer's operations reach. */
    const bool for_peer = trial->live.on_remote || trial->live.phase == UX_PHASE_KEYS;
    return for_peer && ux_expect(arena, &reversed, &peer, &error) == UX_OK &&
           ux_refusal_is_confirmed(arena, peer.verdict, said);
}

ux_status_t ux_trial_compare(ux_arena_t *arena, ux_trial_t *trial, ux_error_t *error)
{
    ux_comparison_t *comparison = &trial->comparison;
    UX_TRY(ux_expect(arena, &trial->scenario, &trial->expected, error));
    /* Mock UCT has no cables, and delivers whatever libucp sends. */
    trial->expected.strays &= trial->oracle != UX_ORACLE_MOCK_UCT;
    *comparison = ux_compare(arena, &trial->expected, &trial->live);
    if (comparison->refusal != NULL && !has_the_reason(arena, trial)) {
        *UX_APPEND(arena, comparison->mismatches, comparison->mismatch_count) = (ux_mismatch_t){
            .kind = UX_MISMATCH_VERDICT,
            .on_remote = trial->live.on_remote,
            .predicted_text = comparison->refusal,
            .live_text = ux_format(arena, "another reason: %s", trial->live.message)};
        comparison->refusal = NULL;
    }
    return UX_OK;
}

ux_status_t ux_trial_run(ux_arena_t *arena, const ux_oracle_t *oracle, const ux_spec_t *spec,
                         ux_trial_t *trial, ux_warnings_t *warnings, ux_error_t *error)
{
    UX_TRY(ux_trial_prepare(arena, oracle, spec, trial, warnings, error));
    UX_TRY(run_live(arena, oracle, trial, error));
    UX_TRY(check_launcher(oracle, trial, error));
    trial->scenario.worker_id = trial->live.local.higher_id ? UX_ID_HIGHER : UX_ID_LOWER;
    trial->spec.worker_id = ux_term_number(arena, UX_CAPTURED, trial->scenario.worker_id);
    learn_hooks(arena, oracle, trial);
    return ux_trial_compare(arena, trial, error);
}
