#include "policies/checks/pivots.h"

#include "engine/base/each.h"
#include "engine/base/progress.h"
#include "engine/base/text.h"
#include "policies/machine/facts.h"
#include "policies/releases/releases.h"
#include "policies/spec/change.h"
#include "policies/spec/text.h"

#include <string.h>

enum {
    RETRIED_GPUS = 8 /* of a larger machine, or each fact would cost as much as the whole check */
};

static const char progress_unit[] = "assumptions tried";

typedef struct trial {
    ux_arena_t *arena, *scratch;
    const ux_plan_t *plan;
    bool strict;
    bool failed;                /* as the facts stand */
    const ux_plan_case_t *item; /* whose assumptions are being tried */
    ux_strings_t tried, pivots;
} trial_t;

/* The plan is made anew, since another fact can bring other rules into scope. */
static bool plan_with(const trial_t *trial, const char *option, ux_strings_t values,
                      ux_plan_t *plan)
{
    ux_arena_t *arena = trial->scratch;
    const ux_spec_field_t *field = ux_spec_field(option);
    ux_check_request_t request = *trial->plan->request;
    ux_spec_t changes = {0};
    ux_terms_t terms = {0};
    ux_error_t failure;
    ux_arena_reset(arena);
    for (size_t i = 0; i < values.count; i++) {
        if (ux_terms_parse(arena, field, option, values.items[i], &terms, &failure) != UX_OK) {
            return false;
        }
    }
    ux_spec_put(&changes, field, terms);
    request.spec = ux_spec_changed(arena, &request.spec, &changes);
    if (ux_plan_make(arena, &request, plan, &failure) == UX_OK) {
        return true;
    }
    /* Of several machines, another may lack the device. One is enough to turn a pass. */
    request.spec.machine = trial->item->spec->machine;
    request.spec.remote_machine = trial->item->spec->remote_machine;
    return !trial->failed && ux_plan_make(arena, &request, plan, &failure) == UX_OK;
}

static bool turns_verdict(const trial_t *trial, const char *option, ux_strings_t values)
{
    ux_plan_t plan;
    if (!plan_with(trial, option, values, &plan)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < plan.case_count; i++) {
        const ux_scenario_t *scenario = &plan.cases[i].scenario;
        if (trial->strict || trial->failed || !plan.cases[i].repeats ||
            UX_MAX(scenario->local.gpu, scenario->remote.gpu) < RETRIED_GPUS) {
            plan.cases[kept++] = plan.cases[i];
        }
    }
    plan.case_count = kept;
    return ux_check_briefly(trial->scratch, &plan, trial->strict) ==
           (trial->failed ? UX_OK : UX_FINDING);
}

static bool is_untried(trial_t *trial, const char *option, const char *fact)
{
    const size_t count = trial->tried.count;
    ux_strings_add_once(trial->arena, &trial->tried,
                        ux_format(trial->arena, "%s %s %s", option, fact,
                                  trial->item->scenario.local.machine->name));
    ux_progress(trial->arena, progress_unit, trial->tried.count, UX_UNKNOWN_TOTAL);
    return trial->tried.count > count;
}

/* Names the first of the values that turns the verdict. `prefix` goes before each. */
static void try_values(trial_t *trial, const char *option, const char *prefix, const char *now,
                       ux_strings_t values)
{
    ux_arena_t *arena = trial->arena;
    if (!is_untried(trial, option, prefix)) {
        return;
    }
    for (size_t i = 0; i < values.count; i++) {
        const char *value = ux_format(arena, "%s%s", prefix, values.items[i]);
        if (strcmp(values.items[i], now) != 0 &&
            turns_verdict(trial, option, (ux_strings_t){&value, 1})) {
            ux_strings_add_once(arena, &trial->pivots,
                                ux_format(arena, "--%s %s", option, ux_shell_word(arena, value)));
            return;
        }
    }
}

/* A device at an unknown place is at no distance from any other, which is the best that can be. */
static void try_far_gpu(trial_t *trial, const ux_machine_t *machine, const char *option)
{
    ux_arena_t *arena = trial->arena;
    ux_strings_t facts = {0};
    if (machine->numa_count < 2) {
        ux_strings_add(arena, &facts, "numa=2");
    }
    ux_strings_addf(arena, &facts, "gpus.0.pci.path=pci0000:80/%s",
                    ux_made_up_bus_id(arena, UX_MADE_UP_GPUS));
    ux_strings_add(arena, &facts, "gpus.0.pci.numa=1");
    for (size_t i = 0; i < machine->nic_count; i++) {
        const char *path = machine->nics[i].pci.path, *slash = strrchr(path, '/');
        ux_strings_addf(arena, &facts, "nics.%zu.pci.path=pci0000:00/%s", i,
                        slash != NULL ? slash + 1 : path);
    }
    ux_strings_add(arena, &facts, "nics.*.pci.numa=0");
    if (is_untried(trial, option, "places") && turns_verdict(trial, option, facts)) {
        ux_strings_add_once(
            arena, &trial->pivots,
            ux_format(arena, "--%stopology FILE, if it has a GPU on another socket than the NICs",
                      strcmp(option, "set") == 0 ? "" : "remote-"));
    }
}

/* Every value of a fact that has few; some that real machines have, of a number; else none. */
static ux_strings_t values_of(ux_arena_t *arena, const char *fact)
{
    static const char *const numbers[][2] = {
        {"nvlinks", "0|4"},
        {"compute_major", "7|8|9|10|12"},
        {"toolkit", "11|12|13"},
        {"mtu", "1024|4096|9000"},
        {"mbps", "1000|25000|200000"},
        {"width", "1|4"},
        {"fabric", "|other"},
        {"cut_off", ""},
        {"island", "0|1"},
        {"gpus", "1|4"},
        {"gpudirect", "false|true"},
    };
    const char *dot = strrchr(fact, '.'), *name = dot != NULL ? dot + 1 : fact;
    for (size_t i = 0; i < UX_COUNT(numbers); i++) {
        if (strcmp(name, numbers[i][0]) == 0) {
            return ux_strings_split(arena, numbers[i][1], '|');
        }
    }
    const ux_field_t *group =
        ux_field_find(&ux_machine_schema, ux_strndup(arena, fact, strcspn(fact, ".")));
    const ux_field_t *field =
        group != NULL && group->schema != NULL ? ux_field_find(group->schema, name) : NULL;
    ux_strings_t values = {0};
    if (field != NULL && field->type == UX_FIELD_BOOL) {
        values = ux_strings_split(arena, "false|true", '|');
    }
    for (size_t i = 0; field != NULL && field->type == UX_FIELD_CHOICE && field->names[i]; i++) {
        ux_strings_add(arena, &values, field->names[i]);
    }
    return values;
}

static void try_machine(trial_t *trial, const ux_machine_t *machine, const char *option)
{
    for (size_t i = 0; i < machine->assumed_count; i++) {
        const ux_assumption_t *assumed = &machine->assumed[i];
        if (strcmp(assumed->fact, "gpus.0.pci.path") == 0 ||
            strcmp(assumed->fact, "gpus.*.pci.path") == 0) {
            try_far_gpu(trial, machine, option);
        }
        /* To move every GPU to another island would part none of them. */
        const char *fact =
            strcmp(assumed->fact, "gpus.*.island") == 0 ? "gpus.0.island" : assumed->fact;
        try_values(trial, option, ux_format(trial->arena, "%s=", fact), assumed->value,
                   values_of(trial->arena, fact));
    }
}

/* A list such as `--ucx all` goes through its values, and so assumes none. */
static bool is_guessed(ux_terms_t terms, bool if_open)
{
    return terms.count > 0 ? ux_last(terms)->provenance == UX_ASSUMED && terms.count == 1 : if_open;
}

/*
 * Options alone ask about the job that they and their defaults describe. Files are about a real
 * one, and what they leave unsaid is a guess.
 */
static void try_job(trial_t *trial, const ux_plan_case_t *item)
{
    ux_arena_t *arena = trial->arena;
    const ux_spec_t *asked = &trial->plan->request->spec, *spec = item->spec;
    const ux_scenario_t *scenario = &item->scenario;
    const ux_process_t *local = &scenario->local;
    const bool from_files =
        asked->settings.count + asked->remote_settings.count > 0 || item->part != NULL;
    if (is_guessed(asked->ucx, spec->ucx.count == 0) && *local->machine->ucx == '\0' &&
        (from_files || local->machine->assumed_count > 0)) {
        ux_strings_t versions = {0};
        for (size_t i = ux_released_count(); i-- > 0;) {
            ux_strings_add(arena, &versions, ux_releases[i].version);
        }
        try_values(trial, "ucx", "", local->release->version, versions);
    }
    if (ux_asks_of_cuda(scenario) &&
        is_guessed(asked->allocation, from_files && spec->allocation.count == 0)) {
        try_values(trial, "allocation", "", ux_allocation_names[local->allocation],
                   ux_strings_split(arena, "plain|torch-expandable|async|vmm", '|'));
    }
    const ux_terms_t nics[] = {asked->visible_nics, asked->remote_visible_nics};
    for (size_t side = 0; side < UX_COUNT(nics); side++) {
        if (is_guessed(nics[side], false)) {
            try_values(trial, side == 0 ? "visible-nics" : "remote-visible-nics", "",
                       ux_text_of(nics[side]), ux_strings_split(arena, "all|none", '|'));
        }
    }
    bool apart_is_likely = false;
    for (size_t i = 0; i < asked->apart.count; i++) {
        apart_is_likely |= asked->apart.items[i].citation != NULL &&
                           asked->apart.items[i].provenance == UX_ASSUMED;
    }
    if (scenario->peer == UX_PEER_INTRA &&
        (apart_is_likely ||
         is_guessed(asked->apart,
                    item->part != NULL && !item->part->setup->traced && spec->apart.count == 0))) {
        try_values(trial, "apart", "", scenario->remote.apart == 0 ? "none" : "",
                   ux_strings_split(arena, "none|pod|ipc,pid,net", '|'));
    }
}

ux_strings_t ux_find_pivots(ux_arena_t *arena, const ux_check_results_t *results, bool strict)
{
    const ux_plan_t *plan = results->plan;
    trial_t trial = {arena, ux_arena_child(arena), plan, strict,
                     .failed = ux_check_has_failed(results, strict)};
    UX_FOR_EACH (item, plan->cases, plan->case_count) {
        const ux_scenario_t *scenario = &item->scenario;
        if (item->repeats) {
            continue;
        }
        trial.item = item;
        try_machine(&trial, scenario->local.machine, "set");
        if (item->spec->remote_machine.count > 0) {
            try_machine(&trial, scenario->remote.machine, "remote-set");
        }
        try_job(&trial, item);
    }
    ux_progress_end(arena, progress_unit);
    ux_arena_free(trial.scratch);
    return trial.pivots;
}

ux_strings_t ux_find_stored_pivots(ux_arena_t *arena, ux_check_request_t request,
                                   ux_check_results_t results, bool strict)
{
    const ux_scenario_t *scenario = request.job->scenario;
    ux_spec_t *spec = &request.spec;
    if (results.predicted.table_count == 0) {
        return (ux_strings_t){0};
    }
    *spec = request.job->spec;
    ux_spec_forget(spec, UX_FIELD_ASKS);
    UX_FOR_EACH (table, results.predicted.tables, results.predicted.table_count) {
        ux_terms_add(arena, &spec->table, ux_term_query(arena, UX_READ, &table->query));
    }
    if (scenario->local.machine->gpu_count * scenario->remote.machine->gpu_count > 0) {
        spec->gpu = ux_term_number(arena, UX_ASSUMED, scenario->local.gpu);
        spec->remote_gpu = ux_term_number(arena, UX_ASSUMED, scenario->remote.gpu);
    }
    /* A rule can list values that the run does not have, and so have another verdict there. */
    ux_plan_t plan;
    results.plan = &plan;
    return ux_plan_make(arena, &request, &plan, &(ux_error_t){0}) == UX_OK &&
                   ux_check_briefly(arena, &plan, strict) ==
                       (ux_check_has_failed(&results, strict) ? UX_FINDING : UX_OK)
               ? ux_find_pivots(arena, &results, strict)
               : (ux_strings_t){0};
}
