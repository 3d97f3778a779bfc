#include "engine/base/text.h"
#include "policies/words/tables.h"
#include "tools/cli/render/assumptions.h"
#include "tools/cli/render/sweep.h"
#include "tools/cli/render/terminal.h"
#include "tools/formats/render/tables.h"

#include <math.h>

static void print_summary(const ux_sweep_t *sweep)
{
    const ux_groups_t *groups = &sweep->groups;
    printf("%ju", (uintmax_t)groups->scenarios);
    if (groups->scenarios < sweep->space.count) {
        printf(" of %ju", (uintmax_t)sweep->space.count);
    }
    printf(" scenario%s, %zu outcome%s\n", ux_plural(sweep->space.count), groups->count,
           ux_plural(groups->count));
    ux_strings_t idle = {0};
    for (size_t i = 0; i < sweep->space.axis_count; i++) {
        if (ux_axis_is_idle(groups, i)) {
            ux_strings_add(sweep->arena, &idle, sweep->space.axes[i].name);
        }
    }
    if (idle.count > 0) {
        printf("Made no difference: %s\n",
               ux_printable(sweep->arena, ux_strings_join(sweep->arena, &idle, ", ")));
    }
    ux_print_assumptions(sweep->arena, stdout, &sweep->space.assumptions);
    const ux_workload_t *workload = sweep->ranking.workload;
    if (workload != NULL) {
        puts("Times are UCX's own estimates, summed over the workload's calls; nothing was "
             "measured.");
    }
    for (size_t i = 0; workload != NULL && i < workload->assumptions.count; i++) {
        printf("Assumed: %s\n", ux_printable(sweep->arena, workload->assumptions.items[i]));
    }
}

static const char *choices_text(const ux_sweep_t *sweep, uint64_t number, uint32_t axes)
{
    ux_point_t point;
    ux_strings_t words = {0};
    ux_space_locate(&sweep->space, number, &point);
    for (size_t i = 0; i < sweep->space.axis_count; i++) {
        const ux_axis_t *axis = &sweep->space.axes[i];
        const char *text = ux_axis_words(sweep->arena, axis, point.at[i]);
        if (axes >> i & 1) {
            ux_strings_add(sweep->arena, &words,
                           *text != '\0' ? text : ux_format(sweep->arena, "(no %s)", axis->name));
        }
    }
    return ux_printable(sweep->arena, ux_strings_join(sweep->arena, &words, " "));
}

static const char *score_text(const ux_sweep_t *sweep, const ux_outcome_group_t *group)
{
    if (isnan(group->score) || group->verdict != NULL) {
        return "";
    }
    if (sweep->ranking.policy != NULL) {
        return group->score == 0
                   ? ", the policy holds"
                   : ux_format(sweep->arena, ", the policy is broken over %.4g doublings of size",
                               group->score);
    }
    return isinf(group->score) ? ", with calls that no protocol serves"
                               : ux_format(sweep->arena, ", %.6g %s", group->score,
                                           ux_ranking_unit(&sweep->ranking));
}

static void print_members(const ux_sweep_t *sweep, size_t rank)
{
    enum {
        SHOWN = 3
    };
    const ux_outcome_group_t *group = sweep->groups.items[rank];
    const char *heading =
        ux_format(sweep->arena, "Outcome %zu: %ju scenario%s%s", rank + 1, (uintmax_t)group->count,
                  ux_plural(group->count), score_text(sweep, group));
    printf("\n%s\n", ux_styled(sweep->arena, stdout, UX_STYLE_BOLD, heading));
    const char *common = choices_text(sweep, group->examples[0], ~group->mixed_axes);
    if (*common != '\0') {
        printf("  with     %s\n", common);
    }
    for (size_t i = 0; group->mixed_axes != 0 && i < UX_MIN(group->count, SHOWN); i++) {
        printf("  %-8s %s\n", i == 0 ? "such as" : "",
               choices_text(sweep, group->examples[i], group->mixed_axes));
    }
}

/* Which positions hold the same table in all the outcomes that are shown. */
typedef struct likeness {
    uint64_t *hashes;
    bool *alike;
    size_t count, outcomes;
} likeness_t;

static ux_status_t find_likeness(ux_sweep_t *sweep, size_t shown, likeness_t *likeness,
                                 ux_error_t *error)
{
    for (size_t rank = 0; rank < shown; rank++) {
        const ux_outcome_group_t *group = sweep->groups.items[rank];
        ux_outcome_t outcome;
        UX_TRY(ux_sweep_recall(sweep, group, group->examples[0], &outcome, error));
        if (outcome.verdict != NULL) {
            continue;
        }
        const bool first = likeness->outcomes++ == 0;
        if (first) {
            likeness->count = outcome.tables.table_count;
            likeness->hashes = UX_NEW_ARRAY(sweep->arena, uint64_t, likeness->count);
            likeness->alike = UX_NEW_ARRAY(sweep->arena, bool, likeness->count);
        }
        for (size_t i = 0; i < likeness->count; i++) {
            const uint64_t hash =
                i < outcome.tables.table_count ? ux_table_hash(&outcome.tables.tables[i]) : 0;
            likeness->alike[i] = first || (likeness->alike[i] && likeness->hashes[i] == hash);
            likeness->hashes[i] = hash;
        }
    }
    return UX_OK;
}

ux_status_t ux_sweep_print_text(ux_sweep_t *sweep, size_t top, ux_error_t *error)
{
    ux_arena_t *arena = sweep->arena;
    const size_t shown = UX_MIN(top, sweep->groups.count);
    likeness_t likeness = {0};
    UX_TRY(find_likeness(sweep, shown, &likeness, error));
    print_summary(sweep);
    bool first = true;
    for (size_t rank = 0; rank < shown; rank++) {
        const ux_outcome_group_t *group = sweep->groups.items[rank];
        ux_outcome_t outcome;
        UX_TRY(ux_sweep_recall(sweep, group, group->examples[0], &outcome, error));
        print_members(sweep, rank);
        if (outcome.verdict != NULL) {
            printf("  %s\n",
                   ux_styled(arena, stdout, UX_STYLE_BAD, ux_printable(arena, outcome.verdict)));
            continue;
        }
        printf("  %s\n", ux_tables_heading(arena, &outcome.tables));
        size_t repeated = 0;
        for (size_t i = 0; i < outcome.tables.table_count; i++) {
            if (!first && i < likeness.count && likeness.alike[i]) {
                repeated++;
            } else {
                putchar('\n');
                ux_print_table(arena, stdout, &outcome.tables.tables[i]);
            }
        }
        if (repeated > 0) {
            printf("\nAnd %zu table%s as above.\n", repeated, ux_plural(repeated));
        }
        first = false;
    }
    if (shown < sweep->groups.count) {
        printf("\n%zu more; --top N, --json and --csv show them.\n", sweep->groups.count - shown);
    }
    return UX_OK;
}
