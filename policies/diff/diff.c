#include "policies/diff/diff.h"

#include "engine/base/progress.h"
#include "policies/releases/releases.h"

#include <stdlib.h>
#include <string.h>

void ux_diff_note(ux_diff_t *diff, const char *text)
{
    ux_strings_add_once(diff->arena, &diff->notes, text);
}

static double estimate(const ux_table_t *table, uint64_t size)
{
    return table != NULL ? ux_estimated_time(table, size) : -1;
}

static void add_change(ux_diff_t *diff, ux_change_t change, const ux_part_t *part)
{
    const ux_table_t *table = change.tables.before ? change.tables.before : change.tables.after;
    const ux_row_change_t *rows = &change.rows;
    if (diff->workload != NULL) {
        change.weight = part != NULL
                            ? ux_part_weigh(part, &table->query, rows->min, rows->max)
                            : ux_workload_weigh(diff->workload, table, rows->min, rows->max);
        if (change.weight.calls == 0) {
            diff->unused++;
            return;
        }
    }

    change.before_time = estimate(change.tables.before, ux_typical_size(rows));
    change.after_time = estimate(change.tables.after, ux_typical_size(rows));
    *UX_APPEND(diff->arena, diff->changes, diff->change_count) = change;
}

static bool is_log(const ux_result_t *result)
{
    return result->run.tables.basis == UX_BASIS_IMPORTED;
}

static void compare_tables(ux_diff_t *diff, const ux_result_t *before, const ux_result_t *after,
                           const ux_part_t *part)
{
    size_t count, unmatched = 0, partial = 0;
    const ux_table_pair_t *pairs =
        ux_pair_tables(diff->arena, &before->run.tables, &after->run.tables, &count);
    for (const ux_table_pair_t *pair = pairs; pair != NULL && pair < pairs + count; pair++) {
        ux_change_t change = {.tables = *pair,
                              .before = before,
                              .after = after,
                              .order = diff->pair_count + diff->change_count};
        if (pair->before != NULL && pair->after != NULL) {
            *UX_APPEND(diff->arena, diff->pairs, diff->pair_count) = *pair;
            diff->table_count++;
            partial += pair->before->partial || pair->after->partial;
            ux_table_walk_t walk = {.before = pair->before, .after = pair->after};
            while (ux_next_change(&walk, &change.rows)) {
                add_change(diff, change, part);
            }
        } else if (is_log(before) || is_log(after)) {
            /* A log has only the tables that its job happened to need. */
            unmatched++;
        } else {
            change.rows = (ux_row_change_t){.max = UX_SIZE_INF, .severity = UX_IMPACT_NOTE};
            add_change(diff, change, part);
        }
    }
    if (unmatched > 0) {
        ux_diff_note(diff, ux_format(diff->arena,
                                     "Not compared, since only one side has them: %zu table%s.",
                                     unmatched, ux_plural(unmatched)));
    }
    if (partial > 0) {
        ux_diff_note(
            diff,
            "Some tables lost rows in their log; only the sizes that they have were compared.");
    }
}

static bool has_setting(const ux_diff_t *diff, const ux_migration_t *migration)
{
    for (size_t i = 0; i < diff->setting_count; i++) {
        if (strcmp(diff->settings[i].migration.message, migration->message) == 0) {
            return true;
        }
    }
    return false;
}

static void add_migrations(ux_diff_t *diff, const ux_process_t *process, const ux_release_t *to)
{
    static const ux_impact_t severities[] = {[UX_FATE_RENAMED] = UX_IMPACT_NOTE,
                                             [UX_FATE_DROPPED] = UX_IMPACT_SETTING,
                                             [UX_FATE_REFUSED] = UX_IMPACT_LOST,
                                             [UX_FATE_ADOPTED] = UX_IMPACT_SETTING};
    size_t count;
    const ux_migration_t *migrations = ux_settings_migrate(diff->arena, process, to, &count);
    for (size_t i = 0; i < count; i++) {
        if (migrations[i].assignment->origin != UX_ORIGIN_PRESET &&
            !has_setting(diff, &migrations[i])) {
            *UX_APPEND(diff->arena, diff->settings, diff->setting_count) =
                (ux_setting_change_t){migrations[i], severities[migrations[i].fate]};
        }
    }
}

static bool assigns(const ux_run_settings_t *settings, const ux_assignment_t *assignment)
{
    for (size_t i = 0; i < settings->count; i++) {
        if (strcmp(settings->items[i].name, assignment->name) == 0 &&
            strcmp(settings->items[i].value, assignment->value) == 0) {
            return true;
        }
    }
    return false;
}

/* Only what both sides assign is carried over; the user has seen to the rest. */
static void compare_settings(ux_diff_t *diff, const ux_run_t *before, const ux_run_t *after)
{
    ux_assignment_t *kept = NULL;
    ux_process_t process = {.caller.prefix = ux_run_detail(after, "env_prefix", NULL)};
    for (size_t i = 0; i < after->settings.count; i++) {
        if (assigns(&before->settings, &after->settings.items[i])) {
            *UX_APPEND(diff->arena, kept, process.assignment_count) = after->settings.items[i];
        }
    }
    const char *old = before->tables.ucx, *new = after->tables.ucx;
    if (kept == NULL || old == NULL || new == NULL || strcmp(old, new) == 0) {
        return;
    }
    process.assignments = kept;
    process.release = ux_release_find(old);
    if (process.release != NULL && ux_release_find(new) != NULL) {
        add_migrations(diff, &process, ux_release_find(new));
    } else {
        ux_diff_note(diff, ux_format(diff->arena,
                                     "UCX %s is not modelled, so its settings were not checked for "
                                     "renamed or dropped ones.",
                                     process.release == NULL ? old : new));
    }
}

static void note_limits(ux_diff_t *diff, const ux_result_t *result, const char *side)
{
    if (result->failure != NULL) {
        ux_diff_note(diff, ux_format(diff->arena, "%s, UCX gives up: %s", side, result->failure));
    }
    if (result->prediction == NULL && !is_log(result)) {
        ux_diff_note(
            diff, ux_format(diff->arena,
                            "%s, the tables are not ones that this ucxplain can predict again, so "
                            "they have no estimates and no causes.",
                            side));
    }
}

void ux_diff_add(ux_diff_t *diff, const ux_result_t *before, const ux_result_t *after,
                 const ux_part_t *part)
{
    if (diff->before == NULL) {
        diff->before = before;
        diff->after = after;
    }
    *UX_APPEND(diff->arena, diff->compared, diff->compared_count) =
        (ux_compared_t){before, after, part};
    diff->incomplete |= before->failure != NULL && after->failure != NULL;
    note_limits(diff, before, "Before");
    note_limits(diff, after, "After");
    compare_tables(diff, before, after, part);
    compare_settings(diff, &before->run, &after->run);
}

/* Any slowdown outweighs any gain, and either outweighs a change of a few percent. */
static double gravity(const ux_change_t *change)
{
    if (change->fold == NULL || change->before_time <= 0 || change->after_time <= 0) {
        return 0;
    }
    const double ratio = change->after_time / change->before_time;
    return ratio > UX_NOTABLE_RATIO ? ratio : ratio * UX_NOTABLE_RATIO < 1 ? 1 - ratio : 0;
}

/* Within a table, large sizes come first, since they cost most. */
static int worst_first(const void *first, const void *second)
{
    const ux_change_t *a = first, *b = second;
    if (a->rows.severity != b->rows.severity) {
        return a->rows.severity < b->rows.severity ? -1 : 1;
    }
    if (a->weight.bytes != b->weight.bytes) {
        return a->weight.bytes > b->weight.bytes ? -1 : 1;
    }
    if (gravity(a) != gravity(b)) {
        return gravity(a) > gravity(b) ? -1 : 1;
    }
    if (a->order != b->order) {
        return a->order < b->order ? -1 : 1;
    }
    return (a->rows.min < b->rows.min) - (a->rows.min > b->rows.min);
}

static bool keeps_first_lane(const ux_row_lanes_t *before, const ux_row_lanes_t *after)
{
    for (unsigned i = 0; before->count > 0 && i < after->count; i++) {
        if (strcmp(after->items[i].transport, before->items->transport) == 0 &&
            strcmp(after->items[i].device, before->items->device) == 0) {
            return true;
        }
    }
    return before->count == 0;
}

bool ux_change_is_loss(const ux_change_t *change)
{
    const ux_row_change_t *rows = &change->rows;
    if (rows->severity <= UX_IMPACT_EMULATION || rows->severity > UX_IMPACT_LANES) {
        return rows->severity <= UX_IMPACT_EMULATION;
    }
    const ux_row_lanes_t *before = &rows->before->lanes, *after = &rows->after->lanes;
    const bool poorer = after->count < before->count || !keeps_first_lane(before, after);
    return poorer && change->before_time > 0 &&
           change->after_time > UX_NOTABLE_RATIO * change->before_time;
}

static void find_followers(ux_diff_t *diff)
{
    ux_change_t **leaders = UX_NEW_ARRAY(diff->arena, ux_change_t *, 2 * diff->kin_keys.count);
    for (size_t i = 0; i < diff->change_count; i++) {
        ux_change_t *change = &diff->changes[i];
        if (change->fold != NULL) {
            /* A loss must not hide behind a change that is none. */
            ux_change_t **leader = &leaders[2 * change->fold->kin + ux_change_is_loss(change)];
            change->follows = *leader != NULL;
            *leader = change->follows ? *leader : change;
            (*leader)->followers += change->follows;
            (*leader)->follower_ops |=
                change->follows ? UX_BIT(ux_pair_subject(&change->tables)->query.op) : 0;
        }
    }
}

void ux_diff_finish(ux_diff_t *diff, size_t explained)
{
    if (diff->change_count > 0) {
        qsort(diff->changes, diff->change_count, sizeof(*diff->changes), worst_first);
    }
    ux_cause_search_t *search = NULL;
    size_t leaders = 0;
    find_followers(diff);
    for (size_t i = 0; i < diff->change_count; i++) {
        ux_change_t *change = &diff->changes[i];
        if (!change->follows && leaders++ < explained && change->before->scenario != NULL &&
            change->after->scenario != NULL && change->tables.before != NULL &&
            change->tables.after != NULL) {
            change->causes = ux_find_causes(diff->arena, &search, change->before, change->after,
                                            &change->tables, &change->rows);
        }
        ux_progress(diff->arena, "changes", i + 1, diff->change_count);
    }
    if (diff->folded && explained > 0 && leaders > explained) {
        ux_diff_note(diff, ux_format(diff->arena,
                                     "Causes were sought for the worst %zu changes; a diff that "
                                     "--op, --peer or --mem narrow has those of the others.",
                                     explained));
    }
    if (diff->unused > 0) {
        ux_diff_note(diff,
                     ux_format(diff->arena,
                               "Left out, since the workload makes no such call: %zu change%s.",
                               diff->unused, ux_plural(diff->unused)));
    }
    for (size_t i = 0; diff->workload != NULL && i < diff->workload->assumptions.count; i++) {
        ux_diff_note(diff, diff->workload->assumptions.items[i]);
    }
}

bool ux_diff_fails_at(const ux_diff_t *diff, ux_impact_t severity)
{
    return diff->gate != UX_IMPACT_COUNT && severity <= diff->gate;
}

bool ux_diff_fails(const ux_diff_t *diff)
{
    bool fails = diff->incomplete && ux_diff_fails_at(diff, UX_IMPACT_LOST);
    for (size_t i = 0; i < diff->change_count; i++) {
        fails |= ux_diff_fails_at(diff, diff->changes[i].rows.severity);
    }
    for (size_t i = 0; i < diff->setting_count; i++) {
        fails |= ux_diff_fails_at(diff, diff->settings[i].severity);
    }
    return fails;
}
