/* The findings of a log: each slow path, with the causes of the jobs that reproduce it. */
#include "engine/base/each.h"
#include "policies/diagnose/examination.h"
#include "policies/diagnose/search.h"
#include "policies/spec/resolve.h"
#include "policies/words/title.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SUSPECTS = 5,
    MOST_ODDITIES = 3
};

/* In surprise: a cause this far behind the likeliest has about 1 chance in 20. */
#define PLAUSIBLE_MARGIN 3.0
/* A job with two sufficient causes does not make the harder one as likely as the easier. */
#define LATER_CULPRIT 0.8
#define CLEARLY_BETTER 1.0
#define SPOKEN_FOR 2.0
/* Any of several releases fits most logs, but only one or two are to blame. */
#define ONE_RELEASE 1.5
/* Within a node, an adapter only gets round whatever took shared memory away. */
#define ADAPTER_WITHIN_NODE 1.2
#define NO_FAULT 2.5 /* few of the slow paths that people report are UCX at its best */

static int by_surprise(const void *left, const void *right)
{
    const ux_suspect_t *a = left, *b = right;
    return a->surprise != b->surprise ? (a->surprise > b->surprise) - (a->surprise < b->surprise)
                                      : strcmp(a->culprit.key, b->culprit.key);
}

/* How much less likely a culprit is than its job, in which it is the `place`th. */
static double own_surprise(const ux_log_t *log, const ux_spec_t *job, const ux_culprit_t *culprit,
                           size_t place)
{
    const bool is_detour =
        strcmp(culprit->key, "nics") == 0 && ux_last(job->peer)->number == UX_PEER_INTRA;
    const bool is_release = culprit->guessed && strcmp(culprit->key, "ucx") == 0;
    return (culprit->joint ? 0 : LATER_CULPRIT * (double)place) + is_release * ONE_RELEASE +
           is_detour * ADAPTER_WITHIN_NODE + (strcmp(culprit->key, UX_OWN_CHOICE) == 0) * NO_FAULT -
           (ux_complaint_for(log, culprit->key) != NULL) * SPOKEN_FOR;
}

/* Gives the job of the likeliest suspect, or NULL if there is none. */
static const ux_job_table_t *find_suspects(const ux_examination_t *examination,
                                           const ux_hypotheses_t *jobs, const ux_query_t *query,
                                           unsigned symptom, ux_diagnosis_finding_t *finding)
{
    ux_arena_t *arena = examination->arena;
    const ux_job_table_t *likeliest = NULL;
    double least = 0;
    UX_FOR_EACH (job, jobs->items, jobs->count) {
        if (!(job->fit.reproduced & UX_BIT(symptom)) ||
            (likeliest != NULL && job->surprise > least + PLAUSIBLE_MARGIN + SPOKEN_FOR)) {
            continue;
        }
        const ux_job_table_t job_table = {
            job->spec, .query = job->pooled ? ux_query_unmanaged(*query) : *query};
        const ux_culprits_t culprits = ux_find_culprits(arena, &job_table);
        for (size_t i = 0; i < culprits.count; i++) {
            const ux_culprit_t *culprit = &culprits.items[i];
            const double surprise =
                job->surprise + own_surprise(examination->dossier->log, &job->spec, culprit, i);
            /* To say that nothing is amiss takes a job that does give the slow row. */
            if (job->fit.match < UX_MATCH_PARTIAL && strcmp(culprit->key, UX_OWN_CHOICE) == 0) {
                continue;
            }
            if (likeliest == NULL || surprise < least) {
                likeliest = ux_copy(arena, &job_table, sizeof(job_table));
                least = surprise;
                finding->match = job->fit.match;
            }
            ux_add_suspect(arena, finding, (ux_suspect_t){*culprit, job->fit.match, surprise});
        }
    }
    if (finding->suspect_count > 0) {
        qsort(finding->suspects, finding->suspect_count, sizeof(ux_suspect_t), by_surprise);
    }
    finding->suspect_count = UX_MIN(finding->suspect_count, (size_t)MOST_SUSPECTS);
    while (finding->suspect_count > 1 &&
           finding->suspects[finding->suspect_count - 1].surprise > least + PLAUSIBLE_MARGIN) {
        finding->suspect_count--;
    }
    return likeliest;
}

static ux_evidence_t evidence_of(const ux_examination_t *examination, const ux_sightings_t *seen,
                                 const char *text)
{
    const size_t all = examination->dossier->log->speakers.count;
    return (ux_evidence_t){seen->first.file, seen->first.line,
                           seen->processes.count < all && all > 2
                               ? ux_format(examination->arena, "%s (in %zu of %zu processes)", text,
                                           seen->processes.count, all)
                               : text};
}

/* What else in the log bears on the likeliest cause. */
static void add_log_evidence(const ux_examination_t *examination, ux_diagnosis_finding_t *finding)
{
    const ux_log_t *log = examination->dossier->log;
    const char *key = finding->suspects->culprit.key;
    const ux_complaint_t *complaint = ux_complaint_for(log, key);
    if (complaint != NULL) {
        ux_add_evidence(
            examination->arena, finding,
            (ux_evidence_t){complaint->place.file, complaint->place.line, complaint->text});
    }
    const char *setting = ux_format(examination->arena, "%s=", key);
    UX_FOR_EACH (note, log->notes, log->note_count) {
        if (note->kind == UX_NOTE_SETTINGS && strstr(note->text, setting) != NULL) {
            ux_add_evidence(examination->arena, finding,
                            evidence_of(examination, &note->seen, note->text));
            return;
        }
    }
}

static void report(const ux_examination_t *examination, const ux_hypotheses_t *jobs,
                   const ux_exhibit_t *symptom, unsigned number, ux_diagnosis_finding_t *finding)
{
    const ux_job_table_t *likeliest =
        find_suspects(examination, jobs, &symptom->query, number, finding);
    if (!ux_merge_finding(examination, finding)) {
        if (finding->suspect_count > 0) {
            add_log_evidence(examination, finding);
        }
        ux_conclude_finding(examination->arena, finding, likeliest, symptom->concern);
        ux_report_finding(examination, finding);
    }
}

/* A trace says how much of the job's traffic takes the slow row. */
static const char *weighed_text(const ux_examination_t *examination, const ux_exhibit_t *symptom)
{
    ux_arena_t *arena = examination->arena;
    const ux_workload_t *workload = examination->dossier->workload;
    const char *text = ux_exhibit_text(arena, symptom);
    ux_table_t table = symptom->table;
    table.query = symptom->query;
    const ux_weight_t weight = workload != NULL
                                   ? ux_workload_weigh(workload, &table, symptom->from, UX_SIZE_INF)
                                   : (ux_weight_t){0};
    return weight.calls > 0
               ? ux_format(arena, "%s (%s)", text, ux_weight_text(arena, workload, weight))
               : text;
}

static void report_symptoms(const ux_examination_t *examination, const ux_scene_t *scene,
                            const ux_hypotheses_t *jobs)
{
    ux_arena_t *arena = examination->arena;
    uint64_t covered = 0;
    for (unsigned i = 0; i < scene->symptom_count; i++) {
        const ux_exhibit_t *symptom = &scene->exhibits[i];
        ux_diagnosis_finding_t finding = {symptom->concern == UX_CONCERN_GAP ? UX_SEVERITY_ERROR
                                                                             : UX_SEVERITY_WARNING,
                                          .summary = ux_symptom_text(arena, symptom)};
        for (unsigned j = i; j < scene->symptom_count; j++) {
            const ux_exhibit_t *other = &scene->exhibits[j];
            if (!(covered & UX_BIT(j)) && ux_exhibits_are_akin(symptom, other)) {
                covered |= UX_BIT(j);
                ux_add_evidence(
                    arena, &finding,
                    evidence_of(examination, other->seen, weighed_text(examination, other)));
            }
        }
        if (finding.evidence_count > 0) {
            report(examination, jobs, symptom, i, &finding);
        }
    }
}

static void report_refusal(const ux_examination_t *examination, const ux_scene_t *scene,
                           const ux_hypotheses_t *jobs)
{
    ux_diagnosis_finding_t finding = {UX_SEVERITY_ERROR,
                                      .summary = "UCX found no transport to the peer"};
    const ux_exhibit_t message = {.query.op = UX_OP_TAG_SEND, .concern = UX_CONCERN_GAP};
    ux_add_evidence(examination->arena, &finding,
                    evidence_of(examination, &scene->refusal->seen, scene->refusal->text));
    report(examination, jobs, &message, 0, &finding);
}

/* A stated setting is doubted only by a job that fits well without it. */
static void report_retractions(const ux_examination_t *examination, const ux_scene_t *scene,
                               const ux_hypothesis_t *job)
{
    const ux_terms_t unset = job->spec.unset;
    for (size_t i = 0; i < unset.count && job->fit.match >= UX_MATCH_ALIKE; i++) {
        if (unset.items[i].provenance == UX_ASSUMED) {
            const ux_exhibit_t *shown = scene->exhibits;
            const ux_evidence_t evidence = evidence_of(
                examination, shown->seen, "these tables are those of a job without that setting");
            ux_report_absent_setting(examination, unset.items[i].text, &evidence);
        }
    }
}

static ux_mem_type_t gpu_memory_of(const ux_scene_t *scene)
{
    ux_mem_type_t type = UX_MEM_HOST;
    for (size_t i = 0; i < scene->exhibit_count; i++) {
        const ux_query_t *query = &scene->exhibits[i].query;
        type = UX_MAX(type, UX_MAX(query->mem, ux_query_peer_mem(query)));
    }
    return type;
}

/* Even host messages can pass through a GPU. */
static ux_mem_type_t gpu_memory_seen(const ux_scene_t *scene, const ux_row_lanes_t *seen)
{
    const ux_range_t *row = scene->symptom_count > 0 ? scene->exhibits->row : NULL;
    const char *staging = row != NULL ? row->description : "";
    return ux_row_lanes_use(seen, "rocm_ipc") || strstr(staging, "rocm_copy")   ? UX_MEM_ROCM
           : ux_row_lanes_use(seen, "cuda_ipc") || strstr(staging, "cuda_copy") ? UX_MEM_CUDA
                                                                                : UX_MEM_HOST;
}

static ux_status_t search(const ux_examination_t *examination, ux_premises_t premises,
                          const ux_scene_t *scene, ux_hypotheses_t *jobs)
{
    /* A refusal shows no buffer, and settings that name GPU transports need a GPU to be judged. */
    const ux_mem_type_t memory = UX_MAX(scene->refusal != NULL ? UX_MEM_CUDA : gpu_memory_of(scene),
                                        gpu_memory_seen(scene, &premises.seen));
    premises.stand_in =
        ux_provide_machine(examination, &premises.spec, &premises.seen, memory, scene->gpu);
    UX_TRY(ux_spec_machines(examination->arena, &premises.spec, &(ux_scenario_t){0},
                            examination->error));
    *jobs = ux_search_jobs(examination->arena, &premises, scene);
    examination->diagnosis->jobs_tried += jobs->tried;
    return UX_OK;
}

/* Files of another run would give a confident wrong cause, so they are set aside if they must be.
 */
static ux_status_t doubt_files(const ux_examination_t *examination, const ux_scene_t *scene,
                               ux_hypotheses_t *jobs)
{
    ux_arena_t *arena = examination->arena;
    ux_spec_t bare = examination->dossier->spec;
    ux_hypotheses_t others;
    if (bare.settings.count == 0 || scene->exhibit_count == 0 ||
        jobs->items->fit.match >= UX_MATCH_ALIKE) {
        return UX_OK;
    }
    const ux_terms_t files = ux_terms_join(arena, bare.settings, bare.remote_settings);
    const ux_strings_t names = ux_terms_texts(arena, files);
    bare.settings = bare.remote_settings = (ux_terms_t){0};
    ux_spec_take_facts(arena, &bare);
    UX_TRY(search(examination, ux_premises_of(examination, &bare, scene->process), scene, &others));
    if (others.items->fit.match > jobs->items->fit.match &&
        others.items->fit.misfit < jobs->items->fit.misfit - CLEARLY_BETTER) {
        ux_diagnosis_finding_t finding = {
            UX_SEVERITY_WARNING, "The log is not that of the job that your files describe",
            ux_format(arena,
                      "No job with the settings and the containers of %s gives the logged rows, "
                      "so the other findings rest on the log alone.",
                      ux_strings_join(arena, &names, " and ")),
            .advice =
                "Check that the files are those of this run, and that nothing overrides them."};
        ux_add_evidence(arena, &finding,
                        evidence_of(examination, scene->exhibits->seen,
                                    ux_exhibit_text(arena, scene->exhibits)));
        ux_report_finding(examination, &finding);
        examination->diagnosis->sets_files_aside = true;
        *jobs = others;
    }
    return UX_OK;
}

static ux_status_t examine_scene(const ux_examination_t *examination, ux_strings_t doubted,
                                 const ux_scene_t *scene)
{
    ux_premises_t premises =
        ux_premises_of(examination, &examination->dossier->spec, scene->process);
    premises.doubted = doubted;
    const bool has_symptom = scene->refusal != NULL || scene->symptom_count > 0;
    ux_hypotheses_t jobs = {0};
    if (scene->refusal != NULL ||
        (scene->exhibit_count > 0 && (has_symptom || doubted.count > 0))) {
        UX_TRY(search(examination, premises, scene, &jobs));
        UX_TRY(has_symptom ? doubt_files(examination, scene, &jobs) : UX_OK);
        report_retractions(examination, scene, jobs.items);
    }
    if (has_symptom && premises.spec.machine.count == 0) {
        ux_assume(examination,
                  "No file describes the machine, so the causes were sought on a stand-in with the "
                  "devices that the log names. The output of `ucx_info -d` would rule some out.");
    }
    if (scene->refusal != NULL) {
        report_refusal(examination, scene, &jobs);
    }
    report_symptoms(examination, scene, &jobs);
    return UX_OK;
}

static void report_oddities(const ux_examination_t *examination, const ux_triage_t *triage)
{
    ux_arena_t *arena = examination->arena;
    const ux_log_t *log = examination->dossier->log;
    ux_diagnosis_finding_t finding = {
        UX_SEVERITY_NOTE, "Some processes have other tables than the rest",
        "Their devices, their place in the node or their settings differ.",
        .advice = "`ucxplain import` shows the rows that differ, and which processes have them."};
    for (size_t i = 0; i < triage->oddity_count && finding.evidence_count < MOST_ODDITIES; i++) {
        const ux_oddity_t *oddity = &triage->oddities[i];
        if (oddity->processes.count < oddity->usual_count) {
            ux_add_evidence(arena, &finding,
                            evidence_of(examination, &log->origins[oddity->table].seen,
                                        log->tables.tables[oddity->table].title));
        }
    }
    if (finding.evidence_count > 0) {
        ux_report_finding(examination, &finding);
    }
}

/* A slow path that is not known to carry the job's data is still never passed over in silence. */
static void report_side_paths(const ux_examination_t *examination, const ux_triage_t *triage)
{
    ux_arena_t *arena = examination->arena;
    const ux_log_t *log = examination->dossier->log;
    ux_diagnosis_finding_t finding = {
        UX_SEVERITY_NOTE, "Some tables that seem to carry no large transfers have a slow path",
        "UCX also prints tables for control messages, and for calls that the program never makes.",
        .advice = "Nothing, unless the program does move much data so. From UCX 1.22, "
                  "UCX_PROTO_INFO=used prints only the tables that were used."};
    for (size_t i = 0; i < log->tables.table_count && finding.evidence_count < MOST_ODDITIES; i++) {
        const ux_table_t *table = &log->tables.tables[i];
        const ux_exhibit_t exhibit = ux_exhibit_of_table(table);
        if (triage->traffic[i] != UX_TRAFFIC_INTERNAL && exhibit.row != NULL &&
            table->peer != UX_PEER_COUNT && !ux_op_is_atomic(table->query.op)) {
            ux_add_evidence(
                arena, &finding,
                evidence_of(examination, &log->origins[i].seen, ux_exhibit_text(arena, &exhibit)));
        }
    }
    if (finding.evidence_count > 0) {
        ux_report_finding(examination, &finding);
    }
}

ux_status_t ux_examine_log(const ux_examination_t *examination)
{
    ux_arena_t *arena = examination->arena;
    const ux_dossier_t *dossier = examination->dossier;
    const ux_log_t *log = dossier->log;
    const ux_triage_t triage = ux_triage(arena, log);
    const ux_scenes_t scenes = ux_scenes_of_log(arena, log, &triage);
    ux_premises_t premises = ux_premises_of(examination, &dossier->spec, UX_ANY_PROCESS);
    const ux_strings_t doubted = ux_examine_stated(examination);
    bool has_symptom = false;
    for (size_t i = 0; i < scenes.count; i++) {
        const ux_peer_t peer = scenes.items[i].peer;
        UX_TRY(examine_scene(examination, doubted, &scenes.items[i]));
        examination->diagnosis->peers |=
            peer != UX_PEER_COUNT ? UX_BIT(peer) : UX_BIT(UX_PEER_INTRA) | UX_BIT(UX_PEER_INTER);
        /* UCX calls another pod inter-node. */
        examination->diagnosis->peers |= peer == UX_PEER_INTER ? UX_BIT(UX_PEER_INTRA) : 0;
        has_symptom |= scenes.items[i].symptom_count > 0 || scenes.items[i].refusal != NULL;
    }
    for (size_t i = 0; i < log->tables.table_count; i++) {
        const ux_table_t *table = &log->tables.tables[i];
        const bool shows_bulk =
            ux_table_find(table, UX_SIZE_INF) != NULL || log->origins[i].uses != NULL;
        if (shows_bulk && triage.traffic[i] == UX_TRAFFIC_PAYLOAD && table->peer != UX_PEER_SELF) {
            const bool of_gpu = ux_is_device_memory(table->query.mem);
            examination->diagnosis->tables++;
            examination->logged->gpu[table->peer] |= of_gpu;
            examination->logged->host[table->peer] = true;
        }
    }
    if (has_symptom && (!premises.lists_settings || premises.releases != 0)) {
        ux_assume(examination, "The log does not list UCX's release and settings, so they were "
                               "guessed. UCX prints both under UCX_LOG_LEVEL=info.");
    }
    if (!has_symptom) {
        report_side_paths(examination, &triage);
    }
    report_oddities(examination, &triage);
    if (examination->diagnosis->tables > 0 || has_symptom) {
        ux_provide_machine(examination, &premises.spec, &premises.seen, UX_MEM_CUDA, 0);
        ux_examine_settings(examination, &premises.spec, UX_SEVERITY_NOTE);
    }
    return UX_OK;
}
