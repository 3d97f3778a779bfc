/*
 * A setting is first tried on the one table of a loss, which is cheap. Only one that mends it is
 * tried on the whole fleet, and it stays if the losses shrink there and none grows.
 */
#include "policies/fleet/site_conf.h"

#include "engine/base/progress.h"
#include "engine/base/text.h"
#include "engine/settings/settings.h"
#include "policies/diff/words.h"
#include "policies/fix/remedy.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TRIALS = 16
};

static const char progress_unit[] = "settings tried for ucx.conf";

typedef struct keeper {
    ux_arena_t *arena, *scratch;
    const ux_upgrade_t *upgrade;
    ux_site_conf_t conf;
    ux_strings_t tried;
    size_t touchiest; /* the route on which the latest trial failed */
} keeper_t;

/* Each loss counts by its tables, and by the doublings of size that it spans. */
static double weigh(const ux_diff_t *diff, ux_impact_t mildest)
{
    double weight = 0;
    for (size_t i = 0; i < diff->change_count; i++) {
        const ux_change_t *change = &diff->changes[i];
        const ux_fold_t *fold = change->fold;
        size_t tables = fold == NULL;
        for (size_t at = 0; fold != NULL && at < fold->count; at++) {
            tables += fold->tables[at].pairs != NULL ? fold->tables[at].pairs->count : 1;
        }
        if (change->rows.severity <= mildest && ux_change_is_loss(change)) {
            weight += (double)tables *
                      log2(((double)change->rows.max + 2) / ((double)change->rows.min + 1));
        }
    }
    return weight;
}

/* False if any loss grows; `better` is set if one shrinks. */
static bool is_no_worse(const ux_diff_t *now, const ux_diff_t *tried, bool *better)
{
    const double rounding = 1e-6;
    /* A loss that can no longer be predicted is not mended. */
    bool holds = tried->omitted <= now->omitted;
    for (ux_impact_t severity = 0; severity <= UX_IMPACT_LANES; severity++) {
        const double gain = weigh(now, severity) - weigh(tried, severity);
        holds &= gain >= -rounding;
        *better |= gain > rounding;
    }
    return holds;
}

/*
 * The fleet's diffs with these lines, or NULL unless they are better. Most trials fail, and on the
 * route that failed last, so that one goes first.
 */
static ux_diff_t *try_on_fleet(keeper_t *keeper, ux_arena_t *arena, const ux_strings_t *lines)
{
    const size_t count = keeper->upgrade->route_count;
    ux_diff_t *diffs = UX_NEW_ARRAY(arena, ux_diff_t, count);
    bool better = false;
    for (size_t step = 0; step < count; step++) {
        const size_t route = (keeper->touchiest + step) % count;
        ux_error_t failure;
        if (ux_upgrade_compare(arena, keeper->upgrade, route, lines, &diffs[route], NULL,
                               &failure) != UX_OK ||
            !is_no_worse(&keeper->conf.diffs[route], &diffs[route], &better)) {
            keeper->touchiest = route;
            return NULL;
        }
    }
    return better ? diffs : NULL;
}

static void assign(ux_arena_t *arena, const ux_strings_t *lines, ux_process_t *process)
{
    ux_assignment_t *all =
        UX_NEW_ARRAY(arena, ux_assignment_t, process->assignment_count + lines->count);
    size_t count = 0;
    for (; count < process->assignment_count; count++) {
        all[count] = process->assignments[count];
    }
    for (size_t i = 0; i < lines->count; i++) {
        const size_t length = strcspn(lines->items[i], "=");
        all[count++] = (ux_assignment_t){ux_strndup(arena, lines->items[i], length),
                                         lines->items[i] + length + 1, UX_ORIGIN_CONFIG_FILE, NULL};
    }
    process->assignments = all;
    process->assignment_count = count;
}

static bool mends(const keeper_t *keeper, const ux_change_t *loss, const ux_strings_t *lines)
{
    ux_scenario_t scenario = *loss->after->scenario;
    ux_prediction_t prediction;
    ux_arena_reset(keeper->scratch);
    assign(keeper->scratch, lines, &scenario.local);
    assign(keeper->scratch, lines, &scenario.remote);
    scenario.queries = &loss->tables.after->query;
    scenario.query_count = 1;
    if (ux_predict(keeper->scratch, &scenario, &prediction, &(ux_error_t){0}) != UX_OK) {
        return false;
    }
    const uint64_t size = ux_typical_size(&loss->rows);
    ux_table_walk_t walk = {.before = loss->tables.before, .after = prediction.tables.tables};
    ux_change_t change = {.before_time = loss->before_time,
                          .after_time = ux_estimated_time(walk.after, size)};
    while (ux_next_change(&walk, &change.rows)) {
        if (change.rows.min <= size && size <= change.rows.max) {
            return !ux_change_is_loss(&change);
        }
    }
    return true;
}

static bool try_lines(keeper_t *keeper, const ux_diff_t *diff, const ux_change_t *loss,
                      const ux_strings_t *lines)
{
    ux_arena_t *arena = keeper->arena;
    ux_site_conf_t *conf = &keeper->conf;
    const char *text = ux_strings_join(arena, lines, " ");
    if (lines->count == 0 || strpbrk(text, "\n\r") != NULL ||
        ux_strings_have(&keeper->tried, text) || !mends(keeper, loss, lines)) {
        return false;
    }
    conf->exhausted = keeper->tried.count == MOST_TRIALS;
    if (conf->exhausted) {
        return false;
    }
    ux_strings_add(arena, &keeper->tried, text);
    ux_progress(arena, progress_unit, keeper->tried.count, UX_UNKNOWN_TOTAL);
    ux_strings_t all = {0}, purposes = {0};
    for (size_t i = 0; i < conf->lines.count; i++) {
        const char *name =
            ux_strndup(arena, conf->lines.items[i], strcspn(conf->lines.items[i], "=") + 1);
        if (strstr(text, name) == NULL) {
            ux_strings_add(arena, &all, conf->lines.items[i]);
            ux_strings_add(arena, &purposes, conf->purposes.items[i]);
        }
    }
    for (size_t i = 0; i < lines->count; i++) {
        ux_strings_add(arena, &all, lines->items[i]);
        ux_strings_addf(arena, &purposes, "%s: %s", ux_change_subject(diff, loss),
                        ux_change_summary(arena, loss));
    }
    ux_arena_t *trial = ux_arena_child(arena);
    ux_diff_t *diffs = try_on_fleet(keeper, trial, &all);
    if (diffs == NULL) {
        ux_arena_free(trial);
        return false;
    }
    for (size_t i = 0; i < keeper->upgrade->route_count; i++) {
        ux_diff_finish(&diffs[i], UX_ALL_EXPLAINED);
    }
    *conf = (ux_site_conf_t){true, all, purposes, diffs, false};
    return true;
}

/* The earlier values of the variables among a loss's causes. */
static ux_strings_t earlier_values(ux_arena_t *arena, const ux_change_t *loss)
{
    ux_strings_t lines = {0};
    for (size_t i = 0; i < loss->causes.count; i++) {
        const ux_factor_t *cause = &loss->causes.items[i];
        const char *name = strstr(cause->name, "UCX_");
        const char *value =
            cause->kind <= UX_FACTOR_DEFAULT && name != NULL
                ? ux_setting_text(loss->before->prediction->local.settings, name + strlen("UCX_"))
                : NULL;
        if (value != NULL) {
            ux_strings_addf(arena, &lines, "%s=%s", name, value);
        }
    }
    return lines;
}

static bool mend(keeper_t *keeper, const ux_diff_t *diff, const ux_change_t *loss)
{
    const ux_strings_t earlier = earlier_values(keeper->arena, loss);
    if (try_lines(keeper, diff, loss, &earlier)) {
        return true;
    }
    ux_remedies_t remedies = {0};
    const ux_policy_rule_t rule = {.scope = {.min = loss->rows.min, .max = loss->rows.max}};
    ux_remedies_gather(keeper->arena, loss->after->scenario, &rule, &remedies);
    for (ux_force_t force = UX_FORCE_FREES; force < UX_FORCE_MISLEADS; force++) {
        for (const ux_remedy_t *remedy = remedies.items; remedy < remedies.items + remedies.count;
             remedy++) {
            if (remedy->kind == UX_REMEDY_SET && remedy->force == force) {
                const char *line = ux_format(keeper->arena, "%s=%s", remedy->name, remedy->value);
                if (try_lines(keeper, diff, loss, &(ux_strings_t){&line, 1})) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* Worst first, over all routes. */
static bool mend_any(keeper_t *keeper)
{
    for (ux_impact_t severity = 0; severity <= UX_IMPACT_LANES; severity++) {
        for (size_t route = 0; route < keeper->upgrade->route_count; route++) {
            const ux_diff_t *diff = &keeper->conf.diffs[route];
            for (size_t i = 0; i < diff->change_count && !keeper->conf.exhausted; i++) {
                const ux_change_t *change = &diff->changes[i];
                if (change->rows.severity != severity || !ux_change_is_loss(change)) {
                    continue;
                }
                keeper->conf.needed = true;
                if (change->causes.count > 0 && mend(keeper, diff, change)) {
                    return true;
                }
            }
        }
    }
    return false;
}

ux_site_conf_t ux_site_conf_find(ux_arena_t *arena, const ux_upgrade_t *upgrade)
{
    keeper_t keeper = {arena, ux_arena_child(arena), upgrade, .conf.diffs = upgrade->diffs};
    while (mend_any(&keeper)) {
    }
    ux_progress_end(arena, progress_unit);
    return keeper.conf;
}

const char *ux_site_conf_text(ux_arena_t *arena, const ux_site_conf_t *conf)
{
    ux_strings_t lines = {0};
    for (size_t i = 0; i < conf->lines.count; i++) {
        ux_strings_addf(arena, &lines, "# Against %s\n%s\n",
                        ux_printable(arena, conf->purposes.items[i]), conf->lines.items[i]);
    }
    return ux_strings_join(arena, &lines, "");
}
