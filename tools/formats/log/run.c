#include "tools/formats/log/run.h"

#include "engine/base/each.h"
#include "policies/spec/text.h"
#include "tools/formats/log/log.h"

#include <stdlib.h>
#include <string.h>

/* A lane summary has a word for each feature of the context, used or not. */
static unsigned features_of_lanes(const char *summary)
{
    static const struct {
        const char *word;
        ux_op_t op;
    } words[] = {{" tag(", UX_OP_TAG_SEND},
                 {" rma(", UX_OP_PUT},
                 {" amo(", UX_OP_AMO_POST},
                 {" am(", UX_OP_AM_SEND},
                 {" stream(", UX_OP_STREAM}};
    unsigned features = 0;
    for (size_t i = 0; i < UX_COUNT(words); i++) {
        features |= strstr(summary, words[i].word) != NULL ? ux_op_features(words[i].op) : 0;
    }
    return features;
}

static unsigned features_of(const ux_log_t *log)
{
    unsigned features = 0;
    for (size_t i = 0; i < log->tables.table_count; i++) {
        const ux_op_t op = log->tables.tables[i].query.op;
        features |= op < UX_OP_RNDV_SEND ? ux_op_features(op) : 0;
    }
    for (size_t i = 0; i < log->note_count; i++) {
        features |= log->notes[i].kind == UX_NOTE_LANES ? features_of_lanes(log->notes[i].text) : 0;
    }
    return features;
}

#define DAMAGE_DETAIL UX_LOG_DETAIL "damage"

/* The value of each is "FILE, line N: TEXT". */
static const char *const note_details[UX_NOTE_KIND_COUNT] = {
    [UX_NOTE_LANES] = UX_LOG_DETAIL "lanes",
    [UX_NOTE_NO_PROTOCOL] = UX_LOG_DETAIL "no_protocol",
    [UX_NOTE_NO_TRANSPORT] = UX_LOG_DETAIL "no_transport"};
static const char line_mark[] = ", line ";

/* All besides the tables that a check's verdict on the log depends on. */
static void keep_findings(ux_arena_t *arena, const ux_log_t *log, ux_run_t *run)
{
    const ux_strings_t damage = ux_log_damage(arena, log);
    if (damage.count > 0) {
        ux_run_add_detail(arena, run, DAMAGE_DETAIL, ux_strings_join(arena, &damage, "; "));
    }
    UX_FOR_EACH (note, log->notes, log->note_count) {
        if (note_details[note->kind] != NULL &&
            (note->kind != UX_NOTE_LANES || !ux_summary_has_tables(log, note))) {
            ux_run_add_detail(arena, run, note_details[note->kind],
                              ux_format(arena, "%s%s%ju: %s", note->seen.first.file, line_mark,
                                        (uintmax_t)note->seen.first.line, note->text));
        }
    }
}

ux_run_t ux_run_of_log(ux_arena_t *arena, const ux_log_t *log)
{
    ux_run_t run = {.command = "import", .tables = log->tables};
    run.settings.items = ux_log_settings(arena, log, UX_ANY_PROCESS, &run.settings.count);
    const unsigned features = features_of(log);
    if (features != 0) {
        ux_run_add_detail(arena, &run, "features", ux_feature_letters(arena, features));
    }
    keep_findings(arena, log, &run);
    return run;
}

ux_log_t ux_log_of_run(ux_arena_t *arena, const ux_run_t *run)
{
    ux_log_t log = {.tables = {run->tables.ucx, .basis = run->tables.basis}};
    ux_log_note_t *notes = NULL;
    log.problem_totals[UX_PROBLEM_TORN] = ux_run_detail(run, DAMAGE_DETAIL, NULL) != NULL;
    UX_FOR_EACH (detail, run->details, run->detail_count) {
        const char *mark = strstr(detail->value, line_mark);
        for (ux_note_kind_t kind = 0; mark != NULL && kind < UX_NOTE_KIND_COUNT; kind++) {
            if (ux_same_text(detail->name, note_details[kind])) {
                char *end;
                const ux_log_place_t place = {
                    ux_strndup(arena, detail->value, (size_t)(mark - detail->value)),
                    strtoull(mark + strlen(line_mark), &end, 10)};
                ux_log_note_t *note = UX_APPEND(arena, notes, log.note_count);
                *note = (ux_log_note_t){kind, end + strspn(end, ": "), .seen.first = place};
                ux_bitmap_add(arena, &note->seen.processes, 0);
            }
        }
    }
    log.notes = notes;
    return log;
}
