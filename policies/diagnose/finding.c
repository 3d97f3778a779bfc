/* A finding's words, and its fix. */
#include "engine/base/each.h"
#include "engine/base/text.h"
#include "policies/checks/names.h"
#include "policies/diagnose/examination.h"
#include "policies/diagnose/stand_in.h"
#include "policies/fix/outcome.h"
#include "policies/spec/breadth.h"
#include "policies/spec/change.h"
#include "policies/spec/resolve.h"
#include "policies/words/tables.h"

#include <ctype.h>
#include <string.h>

enum {
    MOST_EVIDENCE = 8,
    FIX_EFFORT = 40
};

#define NOTABLE_SPEEDUP 1.5
#define HUGE_SPEEDUP 100.0 /* beyond this, the estimates for TCP and emulation mean little */

bool ux_provide_machine(const ux_examination_t *examination, ux_spec_t *spec,
                        const ux_row_lanes_t *seen, ux_mem_type_t memory, unsigned gpu)
{
    if (spec->machine.count > 0) {
        return false;
    }
    ux_arena_t *arena = examination->arena;
    const ux_strings_t missing = ux_missing_devices(arena, examination->dossier->log);
    ux_strings_t devices = {0};
    for (unsigned of_peer = 0; of_peer < 2; of_peer++) {
        const ux_gathered_t settings = ux_spec_side_settings(arena, spec, of_peer, NULL);
        const char *list = ux_assigned(settings.items, settings.count, "UCX_NET_DEVICES");
        const ux_strings_t named = ux_strings_split(arena, list != NULL ? list : "", ',');
        for (size_t i = 0; i < named.count; i++) {
            if (!ux_strings_have(&missing, named.items[i])) {
                ux_strings_add(arena, &devices, named.items[i]);
            }
        }
    }
    gpu = UX_MAX(gpu, UX_MAX(ux_number_or(spec->gpu, 0), ux_number_or(spec->remote_gpu, 0)));
    const ux_term_t *topology = ux_last(spec->topology);
    spec->machine = ux_term_machine(
        arena, UX_ASSUMED,
        ux_stand_in(arena, seen, &devices,
                    topology != NULL && memory == UX_MEM_HOST ? UX_MEM_CUDA : memory, gpu));
    return true;
}

void ux_add_evidence(ux_arena_t *arena, ux_diagnosis_finding_t *finding, ux_evidence_t evidence)
{
    bool known = finding->evidence_count == MOST_EVIDENCE;
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const ux_evidence_t *other = &finding->evidence[i];
        known |= other->line == evidence.line && strcmp(other->text, evidence.text) == 0;
    }
    if (!known) {
        *UX_APPEND(arena, finding->evidence, finding->evidence_count) = evidence;
    }
}

void ux_add_suspect(ux_arena_t *arena, ux_diagnosis_finding_t *finding, ux_suspect_t suspect)
{
    for (size_t i = 0; i < finding->suspect_count; i++) {
        ux_suspect_t *known = &finding->suspects[i];
        if (strcmp(known->culprit.key, suspect.culprit.key) == 0) {
            *known = suspect.surprise < known->surprise ? suspect : *known;
            return;
        }
    }
    *UX_APPEND(arena, finding->suspects, finding->suspect_count) = suspect;
}

const char *ux_symptom_text(ux_arena_t *arena, const ux_exhibit_t *symptom)
{
    static const char *const fates[] = {[UX_CONCERN_GAP] = "have no protocol, and fail",
                                        [UX_CONCERN_EMULATION] = "are emulated in software",
                                        [UX_CONCERN_TCP] = "go over TCP",
                                        [UX_CONCERN_STAGING] = "are staged through other buffers",
                                        [UX_CONCERN_DETOUR] = "go out through the network adapter",
                                        [UX_CONCERN_COPY] = "are copied piece by piece"};
    static const char *const places[] = {[UX_PEER_SELF] = " to the process itself",
                                         [UX_PEER_INTRA] = " within a node",
                                         [UX_PEER_INTER] = " between nodes"};
    const ux_query_t *query = &symptom->query;
    const ux_range_t *row = symptom->row;
    const char *calls = query->op == UX_OP_PUT       ? "Writes"
                        : query->op == UX_OP_GET     ? "Reads"
                        : query->op == UX_OP_COUNT   ? "Transfers"
                        : ux_op_is_atomic(query->op) ? "Atomics"
                                                     : "Messages";
    const bool by_tcp =
        symptom->concern != UX_CONCERN_TCP && row != NULL && ux_row_lanes_use(&row->lanes, "tcp");
    const bool may_differ = symptom->source == UX_EXHIBIT_LANES && query->mem != UX_MEM_HOST;
    return ux_format(arena, "%s of %s memory%s %s%s%s%s", calls,
                     ux_query_has_gpu_memory(query) ? "GPU" : "host",
                     symptom->unplaced ? "" : places[symptom->table.peer], fates[symptom->concern],
                     by_tcp ? ", over TCP" : "", may_differ ? ", unless cuda_ipc takes them" : "",
                     symptom->from >= UX_KIB
                         ? ux_format(arena, ", from %s bytes", ux_size_text(arena, symptom->from))
                         : "");
}

const char *ux_exhibit_text(ux_arena_t *arena, const ux_exhibit_t *exhibit)
{
    return exhibit->text != NULL
               ? exhibit->text
               : ux_format(arena, "%s %s: %s", ux_locality_names[exhibit->table.peer],
                           exhibit->table.title,
                           exhibit->row != NULL ? ux_range_text(arena, exhibit->row) : "no row");
}

ux_policy_t *ux_policy_against(ux_arena_t *arena, ux_concern_kind_t concern)
{
    ux_policy_rule_t rule = {"diagnosis", "", UX_SEVERITY_ERROR,
                             .scope = {.min = UX_BULK_SIZE, .max = UX_SIZE_INF},
                             .forbidden.gap = true};
    if (concern != UX_CONCERN_GAP) {
        rule.forbidden.traits = UX_TRAIT_EMULATED | UX_TRAIT_STAGED;
        ux_globs_add(arena, &rule.forbidden.descriptions, "copy-out");
        ux_globs_add(arena, &rule.forbidden.descriptions, "multi-frag copy");
        ux_globs_add(arena, &rule.forbidden.transports, "tcp");
    }
    const ux_policy_t policy = {rule.name, "", ux_copy(arena, &rule, sizeof(rule)), 1};
    return ux_copy(arena, &policy, sizeof(policy));
}

/* Asks `check` for the reason, and `fix` for settings that get round the cause. */
static void consult(ux_arena_t *arena, ux_diagnosis_finding_t *finding, const ux_job_table_t *job,
                    ux_concern_kind_t concern, bool wants_settings)
{
    ux_check_request_t request = {ux_policy_against(arena, concern), job->spec,
                                  .sizes = {0, UX_SIZE_INF}};
    if (concern == UX_CONCERN_DETOUR) {
        ux_globs_add(arena, &request.policy->rules->required.transports,
                     job->query.mem == UX_MEM_ROCM ? "rocm_ipc" : "cuda_ipc");
    }
    ux_spec_forget(&request.spec, UX_FIELD_ASKS);
    request.spec.table = ux_term(arena, ux_term_query(arena, UX_READ, &job->query));
    ux_plan_t plan;
    ux_fix_outcome_t outcome = {0};
    const ux_fix_request_t search = {&plan, UX_SEVERITY_ERROR, .settings_only = true,
                                     .effort = FIX_EFFORT};
    ux_error_t error;
    if (job->of_peer || ux_plan_make(arena, &request, &plan, &error) != UX_OK ||
        (wants_settings ? ux_fix_conclude(arena, &search, &outcome, &error)
                        : ux_check_run(arena, &plan, &outcome.before, &error)) != UX_OK) {
        return;
    }
    /* A finding is about the largest sizes, and a row below those may break the rule too. */
    const ux_breach_t *last = NULL;
    UX_FOR_EACH (breach, outcome.before.rules->breaches, outcome.before.rules->breach_count) {
        last = last == NULL || breach->violation.max > last->violation.max ? breach : last;
    }
    finding->reason = last != NULL && !(last->refused && finding->match != UX_MATCH_STATED)
                          ? last->reason.text
                          : NULL;
    const ux_changes_t *changes = &outcome.answer.fixes->changes;
    /* A change of a setting that was only guessed is no way round, and nor is a false figure. */
    const ux_terms_t guessed = job->spec.base_setting;
    bool is_sure = guessed.count == 0 || ux_last(guessed)->provenance != UX_ASSUMED;
    for (size_t i = 0; i < changes->count; i++) {
        is_sure &= changes->items[i]->force != UX_FORCE_MISLEADS;
    }
    for (size_t i = 0; is_sure && outcome.answer.fix_count > 0 && i < changes->count; i++) {
        *UX_APPEND(arena, finding->workaround.items, finding->workaround.count) =
            *changes->items[i];
    }
}

/* The first suspect, and those that must be undone with it. */
static size_t count_leading(const ux_diagnosis_finding_t *finding)
{
    size_t count = 1;
    while (count < finding->suspect_count && finding->suspects[count].culprit.joint &&
           finding->suspects[count].surprise == finding->suspects->surprise) {
        count++;
    }
    return count;
}

static const char *join_texts(ux_arena_t *arena, const ux_suspect_t *suspects, size_t count,
                              const char *separator)
{
    ux_strings_t texts = {0};
    for (size_t i = 0; i < count; i++) {
        ux_strings_add(arena, &texts, suspects[i].culprit.text);
    }
    return ux_strings_join(arena, &texts, separator);
}

static void state_cause(ux_arena_t *arena, ux_diagnosis_finding_t *finding, size_t leading)
{
    const size_t others = finding->suspect_count - leading;
    ux_strings_t probes = {0};
    bool in_doubt = false;
    for (size_t i = 0; i < finding->suspect_count; i++) {
        const ux_culprit_t *culprit = &finding->suspects[i].culprit;
        in_doubt |= culprit->guessed;
        if (culprit->probe != NULL) {
            ux_strings_add_once(arena, &probes, culprit->probe);
        }
    }
    finding->test = in_doubt && probes.count > 0 ? ux_strings_join(arena, &probes, "; ") : NULL;
    const char *first = join_texts(arena, finding->suspects, leading, ", and ");
    const char *rest = join_texts(arena, finding->suspects + leading, others, "; or ");
    finding->cause = ux_format(arena, "%s%s.%s%s%s",
                               finding->suspects->culprit.guessed ? "Most likely " : "", first,
                               others == 0 ? ""
                               : in_doubt  ? " These fit too: "
                                           : " It also takes this, so either may be changed: ",
                               rest, others > 0 ? "." : "");
    *(char *)finding->cause = (char)toupper((unsigned char)*finding->cause);
}

void ux_conclude_finding(ux_arena_t *arena, ux_diagnosis_finding_t *finding,
                         const ux_job_table_t *likeliest, ux_concern_kind_t concern)
{
    if (finding->suspect_count == 0) {
        finding->cause = "No job that ucxplain tried gives this, so the cause is not known.";
        finding->advice =
            "Run again with UCX_PROTO_INFO=y and UCX_LOG_LEVEL=info, and give that log "
            "with the output of `ucx_info -d`.";
        return;
    }
    const size_t leading = count_leading(finding);
    const ux_culprit_t *first = &finding->suspects->culprit;
    ux_strings_t advice = {0};
    bool of_settings = false;
    finding->leading = leading;
    state_cause(arena, finding, leading);
    UX_FOR_EACH (suspect, finding->suspects, leading) {
        const ux_culprit_t *culprit = &suspect->culprit;
        ux_strings_add(arena, &advice, culprit->advice);
        for (size_t i = 0; i < culprit->remedies.count; i++) {
            of_settings |= ux_remedy_is_setting(&culprit->remedies.items[i]);
            *UX_APPEND(arena, finding->remedies.items, finding->remedies.count) =
                culprit->remedies.items[i];
        }
        for (size_t i = 0; i < culprit->citation_count; i++) {
            const ux_citation_t *from = &culprit->citations[i];
            ux_add_evidence(arena, finding, (ux_evidence_t){from->file, from->line, from->why});
        }
    }
    if (first->speedup >= NOTABLE_SPEEDUP) {
        ux_strings_addf(arena, &advice,
                        "By UCX's own estimates, moving 8 MiB would then be %s%.*f times as fast.",
                        first->speedup > HUGE_SPEEDUP ? "more than " : "", first->speedup < 10,
                        UX_MIN(first->speedup, HUGE_SPEEDUP));
    }
    finding->advice = ux_strings_join(arena, &advice, " ");
    consult(arena, finding, likeliest, concern, !of_settings);
}

bool ux_merge_finding(const ux_examination_t *examination, const ux_diagnosis_finding_t *finding)
{
    const ux_diagnosis_t *diagnosis = examination->diagnosis;
    for (size_t i = 0; i < diagnosis->finding_count && finding->suspect_count > 0; i++) {
        ux_diagnosis_finding_t *earlier = &diagnosis->findings[i];
        if (earlier->suspect_count > 0 && earlier->severity >= finding->severity &&
            strcmp(finding->suspects->culprit.key, UX_OWN_CHOICE) != 0 &&
            strcmp(earlier->suspects->culprit.text, finding->suspects->culprit.text) == 0) {
            ux_add_evidence(examination->arena, earlier, *finding->evidence);
            return true;
        }
    }
    return false;
}

void ux_report_finding(const ux_examination_t *examination, const ux_diagnosis_finding_t *finding)
{
    ux_diagnosis_t *diagnosis = examination->diagnosis;
    *UX_APPEND(examination->arena, diagnosis->findings, diagnosis->finding_count) = *finding;
}
