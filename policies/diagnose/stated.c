/* The settings that the user's files state: whether the log bears them out, and what they do. */
#include "engine/base/each.h"
#include "policies/diagnose/examination.h"
#include "policies/lint/lint.h"
#include "policies/spec/resolve.h"

#include <string.h>

enum {
    MOST_DOUBTED = 12
};

ux_gathered_t ux_stated_settings(ux_arena_t *arena, const ux_spec_t *spec, bool of_peer)
{
    const ux_gathered_t all = ux_spec_side_settings(arena, spec, of_peer, NULL);
    ux_gathered_t stated = {0};
    UX_FOR_EACH (item, all.items, all.count) {
        if (item->origin == UX_ORIGIN_SETTINGS_FILE &&
            ux_assigned(all.items, all.count, item->name) == item->value) {
            *UX_APPEND(arena, stated.items, stated.count) = *item;
        }
    }
    return stated;
}

static void cite(const ux_examination_t *examination, const char *name,
                 ux_diagnosis_finding_t *finding)
{
    ux_arena_t *arena = examination->arena;
    const ux_spec_t *spec = &examination->dossier->spec;
    for (unsigned of_peer = 0; of_peer < 2; of_peer++) {
        const ux_gathered_t stated = ux_stated_settings(arena, spec, of_peer);
        for (size_t i = 0; i < stated.count; i++) {
            ux_citation_t from;
            if (strcmp(stated.items[i].name, name) == 0 &&
                ux_spec_cite_setting(arena, spec, of_peer, &stated.items[i], &from)) {
                ux_add_evidence(arena, finding, (ux_evidence_t){from.file, from.line, from.why});
            }
        }
    }
}

void ux_report_absent_setting(const ux_examination_t *examination, const char *name,
                              const ux_evidence_t *evidence)
{
    ux_arena_t *arena = examination->arena;
    ux_diagnosis_finding_t finding = {
        UX_SEVERITY_WARNING, ux_format(arena, "The log contradicts your setting of %s", name),
        ux_format(arena,
                  "%s did not reach the process as it is written, or the log is from another run. "
                  "A launcher or a container passes on only the variables that it is told to.",
                  name),
        .match = UX_MATCH_STATED,
        .advice = ux_format(arena,
                            "Set it where the process starts: with `mpirun -x %s`, `srun "
                            "--export=ALL`, or in the container's own environment.",
                            name)};
    for (size_t i = 0; i < examination->diagnosis->finding_count; i++) {
        if (strcmp(examination->diagnosis->findings[i].summary, finding.summary) == 0) {
            return;
        }
    }
    cite(examination, name, &finding);
    ux_add_evidence(arena, &finding, *evidence);
    ux_report_finding(examination, &finding);
}

/* Any process's list will do, since the log may hold both sides. */
static bool is_listed(ux_arena_t *arena, const ux_log_t *log, const ux_assignment_t *setting)
{
    const char *word = ux_format(arena, "%s=%s", setting->name, setting->value);
    bool listed = false;
    for (size_t i = 0; i < log->note_count && !listed; i++) {
        const char *text = log->notes[i].text;
        const char *found = log->notes[i].kind == UX_NOTE_SETTINGS ? strstr(text, word) : NULL;
        listed = found != NULL && (found == text || found[-1] == ' ') &&
                 strchr(" ", found[strlen(word)]) != NULL;
    }
    /* UCX lists only what it read, and complains of the rest. */
    for (size_t i = 0; i < log->complaint_count; i++) {
        listed |= strstr(log->complaints[i].text, "unused env") != NULL &&
                  strstr(log->complaints[i].text, setting->name) != NULL;
    }
    return listed;
}

ux_strings_t ux_examine_stated(const ux_examination_t *examination)
{
    ux_arena_t *arena = examination->arena;
    const ux_dossier_t *dossier = examination->dossier;
    const ux_log_t *log = dossier->log;
    ux_strings_t unlisted[2] = {{0}};
    for (unsigned of_peer = 0; of_peer < 2; of_peer++) {
        const ux_gathered_t stated = ux_stated_settings(arena, &dossier->spec, of_peer);
        for (size_t i = 0; i < stated.count && unlisted[of_peer].count < MOST_DOUBTED; i++) {
            const char *name = stated.items[i].name;
            if (!is_listed(arena, log, &stated.items[i]) && !ux_only_prints(name)) {
                ux_strings_add(arena, &unlisted[of_peer], name);
            }
        }
    }
    const ux_log_note_t *list = ux_log_note(log, UX_NOTE_SETTINGS, UX_ANY_PROCESS);
    if (list == NULL) {
        return unlisted[false];
    }
    const ux_evidence_t evidence = {list->seen.first.file, list->seen.first.line, list->text};
    /* The log is taken to be of the side that it contradicts less. */
    const ux_strings_t *names = &unlisted[unlisted[true].count < unlisted[false].count];
    for (size_t i = 0; i < names->count; i++) {
        ux_report_absent_setting(examination, names->items[i], &evidence);
    }
    return (ux_strings_t){0};
}

void ux_examine_settings(const ux_examination_t *examination, const ux_spec_t *spec,
                         ux_severity_t most)
{
    ux_arena_t *arena = examination->arena;
    ux_scenario_t scenario;
    ux_remarks_t remarks = {0};
    ux_strings_t said = {0};
    if (ux_spec_resolve_leniently(arena, spec, &scenario, &remarks, NULL, &(ux_error_t){0}) !=
        UX_OK) {
        return;
    }
    for (unsigned side = 0; side < 1U + ux_spec_has_two_sides(spec); side++) {
        const ux_lint_t lint = ux_lint_settings(arena, &scenario);
        UX_FOR_EACH (found, lint.findings, lint.finding_count) {
            const ux_assignment_t *setting = found->assignment;
            if (found->level == UX_LEVEL_INFO || setting == NULL ||
                setting->origin == UX_ORIGIN_PRESET || ux_strings_have(&said, found->message)) {
                continue;
            }
            const bool refused = found->level == UX_LEVEL_ERROR;
            ux_diagnosis_finding_t finding = {
                UX_MIN(most, refused ? UX_SEVERITY_ERROR : UX_SEVERITY_WARNING),
                ux_format(arena,
                          refused ? "UCX cannot work with %s=%s"
                                  : "%s=%s may not do what was meant",
                          setting->name, setting->value),
                found->message, .match = UX_MATCH_STATED,
                .advice = found->suggestion != NULL
                              ? ux_format(arena, "Write %s instead.", found->suggestion)
                              : ux_format(arena, "Correct or remove %s.", setting->name)};
            cite(examination, setting->name, &finding);
            ux_strings_add(arena, &said, found->message);
            ux_report_finding(examination, &finding);
        }
        scenario = ux_scenario_reversed(&scenario);
    }
}
