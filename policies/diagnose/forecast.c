/* The findings of a job that has not run: its tables are predicted, and then judged as a log's are.
 */
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "policies/checks/pivots.h"
#include "policies/diagnose/examination.h"
#include "policies/presets/preset.h"
#include "policies/spec/breadth.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/warnings/cuda.h"
#include "policies/warnings/hazards.h"

#include <stdlib.h>
#include <string.h>

/* One table that is slow or fails. */
typedef struct trouble {
    ux_job_table_t job_table;
    ux_exhibit_t symptom;
    ux_diagnosis_finding_t finding; /* its severity, summary and evidence */
    size_t order;
} trouble_t;

typedef struct forecast {
    const ux_examination_t *examination;
    const ux_part_t *part;  /* of the workload; may be NULL */
    const ux_query_t *sent; /* while a receiver's table stands in for this one; else NULL */
    bool peer_is_assumed;
    trouble_t *troubles;
    size_t trouble_count;
    ux_strings_t pivots;
} forecast_t;

static const char *clue_of(ux_arena_t *arena, const ux_spec_t *spec, ux_topic_t topic)
{
    const ux_job_role_t *role = ux_spec_side(arena, spec, false);
    return role != NULL ? role->clues[topic].value : NULL;
}

/* The memory that the job's files suggest it moves. */
static ux_mem_type_t hinted_memory(ux_arena_t *arena, const ux_spec_t *spec)
{
    static const char *const gpu_callers[] = {"nixl", "ucxx", "ucx-py", "nccl-ucx", NULL};
    const ux_gathered_t settings = ux_spec_settings(arena, spec, NULL);
    const char *gpus = clue_of(arena, spec, UX_TOPIC_GPU_COUNT);
    bool cuda =
        spec->allocation.count + spec->visible_gpus.count + spec->gpu.count > 0 ||
        (gpus != NULL && strcmp(gpus, "0") != 0) || clue_of(arena, spec, UX_TOPIC_GPUS) != NULL ||
        (spec->preset.count > 0 && ux_name_index(gpu_callers, ux_text_of(spec->preset)) >= 0);
    UX_FOR_EACH (item, settings.items, settings.count) {
        if (strstr(item->value, "rocm") != NULL && *item->value != '^') {
            return UX_MEM_ROCM;
        }
        cuda |= strstr(item->name, "CUDA") != NULL || strstr(item->value, "cuda") != NULL;
    }
    return cuda ? UX_MEM_CUDA : UX_MEM_HOST;
}

static ux_mem_type_t choose_memory(const ux_examination_t *examination, const ux_spec_t *spec)
{
    const ux_workload_t *workload = examination->dossier->workload;
    ux_mem_type_t memory = (ux_mem_type_t)ux_number_or(
        spec->mem, workload == NULL ? hinted_memory(examination->arena, spec) : UX_MEM_HOST);
    for (size_t i = 0; workload != NULL && i < workload->part_count; i++) {
        for (size_t at = 0; at < workload->parts[i].demand_count; at++) {
            const ux_query_t *query = &workload->parts[i].demands[at].query;
            memory = UX_MAX(memory, UX_MAX(query->mem, ux_query_peer_mem(query)));
        }
    }
    ux_scenario_t known;
    if (spec->mem.count > 0 || spec->machine.count == 0 ||
        ux_spec_machines(examination->arena, spec, &known, &(ux_error_t){0}) != UX_OK) {
        return memory;
    }
    const unsigned held = ux_held_memory(known.local.machine);
    const ux_mem_type_t own = held & UX_BIT(UX_MEM_CUDA)   ? UX_MEM_CUDA
                              : held & UX_BIT(UX_MEM_ROCM) ? UX_MEM_ROCM
                                                           : UX_MEM_HOST;
    return memory != UX_MEM_HOST || spec->settings.count == 0 ? own : UX_MEM_HOST;
}

/* The calls that move a caller's data: its messages if it has any, and else its reads and writes.
 */
static void choose_tables(ux_arena_t *arena, ux_mem_type_t memory, ux_spec_t *spec)
{
    const ux_preset_t *preset = ux_spec_preset(spec);
    const unsigned features = (unsigned)ux_number_or(spec->features, ux_preset_features(preset, 0));
    const bool messages = features == 0 || ux_has_all(features, ux_op_features(UX_OP_TAG_SEND));
    const bool one_sided = features == 0 ? memory != UX_MEM_HOST : !messages;
    ux_query_t queries[] = {{UX_OP_GET, .mem = memory, .remote_mem = memory},
                            {UX_OP_PUT, .mem = memory, .remote_mem = memory},
                            {UX_OP_TAG_SEND, .mem = memory},
                            {.op = UX_OP_TAG_SEND}};
    const bool wanted[] = {one_sided, one_sided, messages,
                           messages && memory != UX_MEM_HOST && spec->mem.count == 0};
    if (spec->op.count + spec->table.count > 0) {
        spec->mem = ux_terms_or(spec->mem, ux_term_number(arena, UX_ASSUMED, memory));
        return;
    }
    for (size_t i = 0; i < UX_COUNT(queries); i++) {
        queries[i].flags = preset->flags[queries[i].op];
        if (wanted[i]) {
            ux_terms_add(arena, &spec->table, ux_term_query(arena, UX_ASSUMED, &queries[i]));
        }
    }
}

static void report(const forecast_t *forecast, trouble_t *trouble)
{
    const ux_examination_t *examination = forecast->examination;
    ux_arena_t *arena = examination->arena;
    ux_diagnosis_finding_t *finding = &trouble->finding;
    const ux_culprits_t culprits = ux_find_culprits(arena, &trouble->job_table);
    bool only_adapter = culprits.count > 0;
    for (size_t i = 0; i < culprits.count; i++) {
        ux_add_suspect(arena, finding, (ux_suspect_t){culprits.items[i], .match = UX_MATCH_STATED});
        only_adapter &= culprits.items[i].of_hardware && strcmp(culprits.items[i].key, "nics") == 0;
    }
    /* A machine without an adapter is not at fault for peers that the job may never have. */
    if (only_adapter && forecast->peer_is_assumed && trouble->symptom.table.peer == UX_PEER_INTER &&
        finding->severity == UX_SEVERITY_WARNING) {
        finding->severity = UX_SEVERITY_NOTE;
    }
    /* Nor is a job whose log has only the other kind of peer. */
    const bool *logged = examination->logged->host;
    if (forecast->peer_is_assumed && !logged[trouble->symptom.table.peer] &&
        (logged[UX_PEER_INTRA] || logged[UX_PEER_INTER])) {
        finding->severity = UX_SEVERITY_NOTE;
    }
    /* A dump that was cut off may just have lost the device. */
    const ux_machine_t *machine = ux_last(trouble->job_table.spec.machine)->machine->machine;
    if (culprits.count > 0 && culprits.items->of_hardware && machine != NULL &&
        *machine->caveats != '\0') {
        finding->severity = UX_SEVERITY_NOTE;
        examination->diagnosis->doubt =
            "the machine's description is incomplete, and what it lacks would decide";
    }
    finding->match = UX_MATCH_STATED;
    if (!ux_merge_finding(examination, finding)) {
        ux_conclude_finding(arena, finding, &trouble->job_table, trouble->symptom.concern);
        ux_report_finding(examination, finding);
    }
}

static int by_harm(const void *left, const void *right)
{
    const trouble_t *a = left, *b = right;
    return a->symptom.concern != b->symptom.concern
               ? (int)a->symptom.concern - (int)b->symptom.concern
               : (a->order > b->order) - (a->order < b->order);
}

static void add_trouble(forecast_t *forecast, const ux_job_table_t *job_table, ux_exhibit_t symptom,
                        const char *summary, const char *evidence)
{
    ux_arena_t *arena = forecast->examination->arena;
    for (size_t i = 0; i < forecast->trouble_count; i++) {
        const ux_exhibit_t *known = &forecast->troubles[i].symptom;
        if (ux_exhibits_are_akin(known, &symptom) && known->concern <= symptom.concern) {
            return;
        }
    }
    const ux_severity_t severity =
        symptom.concern == UX_CONCERN_GAP ? UX_SEVERITY_ERROR : UX_SEVERITY_WARNING;
    trouble_t trouble = {
        *job_table, symptom, {severity, .summary = summary}, forecast->trouble_count};
    ux_add_evidence(arena, &trouble.finding, (ux_evidence_t){.text = evidence});
    *UX_APPEND(arena, forecast->troubles, forecast->trouble_count) = trouble;
}

/* With a workload, only the sizes that it uses count, but those count however small they are. */
static ux_exhibit_t judge(const forecast_t *forecast, const ux_table_t *table, const char **share_p)
{
    ux_exhibit_t exhibit = ux_exhibit_of_table(table);
    if (forecast->part == NULL || !ux_is_symptom(&exhibit)) {
        return exhibit;
    }
    const ux_weight_t weight = ux_part_weigh(
        forecast->part, forecast->sent != NULL ? forecast->sent : &table->query,
        UX_MAX(exhibit.from, UX_LARGE_SIZE), exhibit.row != NULL ? exhibit.row->max : UX_SIZE_INF);
    *share_p = ux_weight_text(forecast->examination->arena,
                              forecast->examination->dossier->workload, weight);
    exhibit.concern = weight.calls > 0 ? exhibit.concern : UX_CONCERN_KIND_COUNT;
    return exhibit;
}

static void judge_table(forecast_t *forecast, ux_job_table_t job_table,
                        const ux_scenario_t *scenario, const ux_table_t *table)
{
    ux_arena_t *arena = forecast->examination->arena;
    const char *share = NULL, *summary = NULL;
    const ux_logged_traffic_t *logged = forecast->examination->logged;
    const bool *covered = ux_query_has_gpu_memory(&table->query) ? logged->gpu : logged->host;
    if (covered[scenario->peer] || covered[UX_PEER_COUNT]) {
        return;
    }
    ux_exhibit_t symptom = judge(forecast, table, &share);
    forecast->examination->diagnosis->tables++;
    if (ux_maps_pieces(scenario, table)) {
        symptom.concern = UX_CONCERN_GAP;
        symptom.row = ux_table_find(table, UX_SIZE_INF);
        summary = "A transfer through cuda_ipc fails if its buffer spans several allocations";
    }
    if (ux_is_symptom(&symptom) && !ux_op_is_atomic(table->query.op)) {
        const char *row = ux_exhibit_text(arena, &symptom);
        /* UCX calls another pod inter-node, but the user knows where it is. */
        symptom.table.peer = scenario->peer;
        job_table.query = table->query;
        add_trouble(forecast, &job_table, symptom,
                    summary ? summary : ux_symptom_text(arena, &symptom),
                    share != NULL ? ux_format(arena, "%s (%s)", row, share) : row);
    }
}

/* The assumed facts under which `check` would find a job slow that we find fast, or the reverse. */
static void note_pivots(forecast_t *forecast, const ux_spec_t *spec)
{
    ux_arena_t *arena = forecast->examination->arena;
    const ux_check_request_t request = {ux_policy_against(arena, UX_CONCERN_TCP), *spec,
                                        .sizes = {0, UX_SIZE_INF}};
    ux_plan_t plan;
    ux_check_results_t results;
    ux_error_t error;
    if (ux_plan_make(arena, &request, &plan, &error) == UX_OK &&
        ux_check_run(arena, &plan, &results, &error) == UX_OK) {
        ux_strings_add_new(arena, &forecast->pivots, ux_find_pivots(arena, &results, false));
    }
}

static void report_hazards(const ux_examination_t *examination, const ux_prediction_t *prediction)
{
    ux_strings_t hazards = {0};
    ux_add_hazards(examination->arena, prediction, &hazards);
    for (size_t i = 0; i < hazards.count; i++) {
        const ux_diagnosis_t *diagnosis = examination->diagnosis;
        bool known = false;
        for (size_t at = 0; at < diagnosis->finding_count; at++) {
            known |= strcmp(diagnosis->findings[at].cause, hazards.items[i]) == 0;
        }
        if (!known) {
            ux_report_finding(examination,
                              &(ux_diagnosis_finding_t){UX_SEVERITY_ERROR,
                                                        "UCX is predicted to fail in this job",
                                                        hazards.items[i], .match = UX_MATCH_STATED,
                                                        .advice = "Change what the cause names."});
        }
    }
}

static ux_status_t predict_job(forecast_t *forecast, const ux_spec_t *spec);

/* Where a sender's table guesses wrong, the receiver's says what happens to its messages. */
static ux_status_t predict_receiver(forecast_t *forecast, ux_spec_t spec, const ux_query_t *sent)
{
    ux_arena_t *arena = forecast->examination->arena;
    const ux_query_t fetch = {UX_OP_RNDV_RECV, .mem = ux_query_peer_mem(sent),
                              .remote_mem = sent->mem};
    ux_spec_forget(&spec, UX_FIELD_ASKS);
    spec.table = ux_term(arena, ux_term_query(arena, UX_READ, &fetch));
    forecast->sent = sent;
    const ux_status_t status = predict_job(forecast, &spec);
    forecast->sent = NULL;
    return status;
}

static ux_status_t predict_job(forecast_t *forecast, const ux_spec_t *spec)
{
    const ux_examination_t *examination = forecast->examination;
    ux_arena_t *arena = examination->arena;
    ux_scenario_t scenario;
    const ux_status_t resolved =
        ux_spec_resolve(arena, spec, &scenario, examination->warnings, examination->error);
    UX_TRY(resolved);
    examination->diagnosis->peers |= UX_BIT(scenario.peer);
    for (unsigned of_peer = 0; of_peer < 1U + ux_spec_has_two_sides(spec); of_peer++) {
        ux_prediction_t prediction;
        ux_error_t failure;
        const ux_job_table_t job_table = {*spec, *scenario.queries, of_peer};
        const ux_status_t status = ux_predict(arena, &scenario, &prediction, &failure);
        if (status != UX_OK && examination->logged->host[scenario.peer]) {
            return UX_OK; /* the log shows that it did connect */
        }
        if (status == UX_FINDING) {
            const ux_exhibit_t refusal = {.table.peer = scenario.peer, .concern = UX_CONCERN_GAP};
            add_trouble(forecast, &job_table, refusal,
                        scenario.peer == UX_PEER_INTER
                            ? "UCX cannot connect to a process on another node"
                            : "UCX cannot connect to a process on the same node",
                        ux_strndup(arena, failure.message, strcspn(failure.message, "\n")));
            examination->diagnosis->tables++;
            return UX_OK;
        }
        if (status != UX_OK && scenario.connect == UX_CONNECT_LISTENER &&
            spec->connect.count == 0) {
            ux_spec_t direct = *spec;
            direct.connect = ux_term_number(arena, UX_ASSUMED, UX_CONNECT_ADDRESS);
            ux_assume(examination,
                      "The caller's listener cannot be modelled on this machine, so the "
                      "processes are taken to connect by their addresses.");
            return predict_job(forecast, &direct);
        }
        if (status != UX_OK) {
            return ux_fail(examination->error, status, "%s", failure.message);
        }
        UX_FOR_EACH (table, prediction.tables.tables, prediction.tables.table_count) {
            judge_table(forecast, job_table, &scenario, table);
            if (ux_overruled_send(arena, &scenario, table) != NULL) {
                UX_TRY(predict_receiver(forecast, *spec, &table->query));
            }
        }
        report_hazards(examination, &prediction);
        scenario = ux_scenario_reversed(&scenario);
    }
    if (forecast->part == NULL && forecast->sent == NULL && examination->dossier->log == NULL) {
        note_pivots(forecast, spec);
    }
    return UX_OK;
}

static uint64_t choose_peers(const ux_examination_t *examination, const ux_spec_t *spec)
{
    const char *nodes = clue_of(examination->arena, spec, UX_TOPIC_NODES);
    uint64_t peers = 0;
    for (size_t i = 0; i < spec->peer.count; i++) {
        peers |= UX_BIT(spec->peer.items[i].number);
    }
    if (peers != 0 || spec->remote_machine.count > 0) {
        return peers != 0 ? peers : UX_BIT(UX_PEER_INTER);
    }
    if (nodes != NULL && strcmp(nodes, "1") == 0) {
        return UX_BIT(UX_PEER_INTRA);
    }
    if (nodes == NULL && examination->dossier->log == NULL) {
        ux_assume(examination, "A peer may be on the same node or on another, so both were "
                               "judged. --peer intra or --peer inter keeps one.");
    }
    return UX_BIT(UX_PEER_INTRA) | UX_BIT(UX_PEER_INTER);
}

static void list_assumptions(const ux_examination_t *examination, const ux_spec_t *spec,
                             bool stand_in, ux_mem_type_t memory)
{
    ux_arena_t *arena = examination->arena;
    const ux_machine_t *machine = ux_last(spec->machine)->machine->machine;
    if (stand_in) {
        ux_assume(
            examination,
            ux_format(arena,
                      "No file describes the machine, so it is taken to be a healthy node with "
                      "an RDMA adapter%s. Add the output of `ucx_info -d`, or --machine.",
                      memory != UX_MEM_HOST ? ", GPUDirect and linked GPUs" : ""));
    } else if (machine != NULL && machine->assumed_count > 0) {
        ux_assume(examination,
                  ux_format(arena,
                            "Usual values stand in for %s that the machine's text does not give. "
                            "`ucxplain machines FILE` lists them.",
                            ux_counted(arena, machine->assumed_count, "fact")));
    }
    if (spec->ucx.count == 0 && machine != NULL && *machine->ucx == '\0' &&
        examination->dossier->workload == NULL) {
        ux_assume(examination, "The release is taken to be the newest. --ucx names another.");
    }
    if (spec->mem.count == 0 && memory == UX_MEM_HOST && examination->dossier->workload == NULL &&
        (stand_in || (machine != NULL && machine->gpu_count > 0))) {
        ux_assume(examination,
                  "Nothing shows that the job moves GPU memory. If it does, add --mem cuda.");
    }
    size_t count;
    const ux_read_fact_t *facts = ux_spec_read_facts(arena, spec, &count);
    UX_FOR_EACH (fact, facts, count) {
        if (fact->assumed && fact->field != ux_spec_field("peer")) {
            ux_assume(examination,
                      ux_format(arena, "--%s %s is assumed from %s:%u: %s.", fact->field->name,
                                fact->value, fact->from.file, fact->from.line, fact->from.why));
        }
    }
}

ux_status_t ux_examine_forecast(const ux_examination_t *examination)
{
    ux_arena_t *arena = examination->arena;
    const ux_workload_t *workload = examination->dossier->workload;
    const ux_dossier_t *dossier = examination->dossier;
    ux_spec_t spec = dossier->log != NULL
                         ? ux_premises_of(examination, &dossier->spec, UX_ANY_PROCESS).spec
                         : dossier->spec;
    const ux_mem_type_t memory = choose_memory(examination, &spec);
    const bool stand_in = ux_provide_machine(examination, &spec, &(ux_row_lanes_t){0}, memory, 0);
    const bool has_run = examination->diagnosis->tables > 0;
    if (has_run) {
        ux_assume(examination,
                  "Traffic for which the log has no table was predicted from the other files.");
    } else {
        list_assumptions(examination, &spec, stand_in, memory);
    }
    for (size_t i = 0; workload != NULL && i < workload->assumptions.count; i++) {
        ux_assume(examination, workload->assumptions.items[i]);
    }
    forecast_t forecast = {examination,
                           .peer_is_assumed = workload == NULL && spec.peer.count == 0 &&
                                              clue_of(arena, &spec, UX_TOPIC_NODES) == NULL};
    for (size_t i = 0; workload != NULL && i < workload->part_count; i++) {
        forecast.part = &workload->parts[i];
        const ux_spec_t job = ux_workload_spec(arena, forecast.part, &spec);
        UX_TRY(forecast.part->peer != UX_PEER_SELF ? predict_job(&forecast, &job) : UX_OK);
    }
    UX_FOR_EACH_BIT (peer, workload == NULL ? choose_peers(examination, &spec) : 0) {
        ux_spec_t job = spec;
        ux_spec_fit_peer(arena, &job, peer);
        choose_tables(arena, memory, &job);
        UX_TRY(predict_job(&forecast, &job));
    }
    if (forecast.trouble_count > 0) {
        qsort(forecast.troubles, forecast.trouble_count, sizeof(trouble_t), by_harm);
    }
    for (size_t i = 0; i < forecast.trouble_count; i++) {
        report(&forecast, &forecast.troubles[i]);
    }
    if (forecast.pivots.count > 0) {
        ux_assume(examination,
                  ux_format(arena, "The answer would be another under any of these: %s.",
                            ux_strings_join(arena, &forecast.pivots, "; ")));
    }
    ux_spec_fit_peer(arena, &spec, ux_number_or(spec.peer, UX_PEER_INTRA));
    if (!has_run) {
        ux_examine_settings(examination, &spec, UX_SEVERITY_ERROR);
    }
    return UX_OK;
}
