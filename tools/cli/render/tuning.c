#include "tools/cli/render/tuning.h"

#include "policies/words/tables.h"
#include "tools/formats/json/json.h"
#include "tools/formats/render/grid.h"
#include "tools/formats/render/summary.h"
#include "tools/formats/spec/run.h"

static const ux_query_t *query_of(const ux_tuning_t *tuning, const ux_contest_t *contest)
{
    return &tuning->scenario.queries[contest->point.query];
}

static const char *method_of(const ux_query_t *query)
{
    return query->flags & UX_FLAG_MULTI ? "burst" : "latency";
}

static void add_row(ux_grid_t *grid, const ux_contest_t *contest, bool first_of_size)
{
    static const ux_style_t styles[] = {[UX_SPEED_NOISE] = UX_STYLE_PLAIN,
                                        [UX_SPEED_FASTER] = UX_STYLE_GOOD,
                                        [UX_SPEED_SLOWER] = UX_STYLE_DIM};
    ux_arena_t *arena = grid->arena;
    const ux_interval_t speedup = contest->speedup;
    const char *const cells[] = {
        first_of_size ? ux_size_text(arena, contest->point.size) : NULL,
        first_of_size ? contest->usual->protocol : NULL,
        ux_format(arena, "%.2f", contest->usual_time.median * 1e6),
        contest->rival->description,
        ux_format(arena, "%.2f", contest->rival_time.median * 1e6),
        ux_format(arena, "%.2f [%.2f, %.2f]", speedup.median, speedup.low, speedup.high),
        ux_speed_names[contest->verdict],
    };
    ux_grid_add_row(grid, styles[contest->verdict], cells);
}

static void print_contests(const ux_tuning_t *tuning, const ux_contests_t *contests, size_t query)
{
    static const char *const headings[] = {"Size", "UCX's choice", "us",     "Rival",
                                           "us",   "Speed-up",     "Verdict"};
    ux_grid_t grid = {tuning->arena, "rlrlrrl", .indent = 2};
    ux_grid_add_row(&grid, UX_STYLE_BOLD, headings);
    for (size_t point = 0; point < tuning->point_count; point++) {
        bool first_of_size = true;
        for (size_t i = 0; tuning->points[point].query == query && i < contests->count; i++) {
            const ux_contest_t *contest = &contests->items[i];
            if (contest->measured && contest->point.query == query &&
                contest->point.size == tuning->points[point].size) {
                add_row(&grid, contest, first_of_size);
                first_of_size = false;
            }
        }
    }
    const ux_table_t *table = &tuning->usual.tables.tables[query];
    printf("\n%s %s (%s)\n", ux_locality_names[table->peer],
           ux_printable(tuning->arena, table->title), method_of(&table->query));
    if (grid.cell_count > UX_COUNT(headings)) {
        ux_grid_print(&grid, stdout);
    } else {
        puts("  No other protocol was measured.");
    }
}

static void print_stage(const ux_tuning_t *tuning, const ux_contests_t *contests)
{
    for (size_t query = 0; query < tuning->scenario.query_count; query++) {
        print_contests(tuning, contests, query);
    }
}

void ux_tuning_print(const ux_tuning_t *tuning)
{
    ux_arena_t *arena = tuning->arena;
    printf("UCX %s, measured in %zu interleaved pairs; medians, with %d%% confidence intervals\n",
           ux_printable(arena, tuning->usual.tables.ucx), tuning->rounds, UX_CONFIDENCE_PERCENT);
    ux_print_scenario(arena, stdout, &tuning->spec, &tuning->scenario);
    print_stage(tuning, &tuning->search);
    if (!tuning->proposal) {
        puts(
            "\nNo recommendation: no setting gains beyond the noise without harm to another size.");
        return;
    }
    printf("\nA fresh run with %s:\n", tuning->proposal->settings);
    print_stage(tuning, &tuning->confirmation);
    if (!tuning->confirmed) {
        puts("\nNo recommendation: the fresh run did not confirm the gain.");
        return;
    }
    printf("\nRecommended: %s\n"
           "This also acts on operations, peers and sizes that were not measured. To see where:\n"
           "  ucxplain diff --ucx %s",
           ux_styled(arena, stdout, UX_STYLE_GOOD, tuning->proposal->settings),
           tuning->scenario.local.release->version);
    for (size_t i = 0; i < tuning->scenario.local.assignment_count; i++) {
        const ux_assignment_t *setting = &tuning->scenario.local.assignments[i];
        if (setting->origin > UX_ORIGIN_ENVIRONMENT || setting->origin == UX_ORIGIN_PRESET) {
            printf(" %s=%s", setting->name,
                   ux_printable(arena, ux_shell_word(arena, setting->value)));
        }
    }
    const ux_strings_t words = ux_strings_split(arena, tuning->proposal->settings, ' ');
    for (size_t i = 0; i < words.count; i++) {
        printf(" --to %s", words.items[i]);
    }
    putchar('\n');
}

static void add_interval(json_object *object, const char *key, ux_interval_t interval)
{
    json_object *json = ux_json_add_object(object, key);
    ux_json_add_real(json, "median", interval.median);
    ux_json_add_real(json, "low", interval.low);
    ux_json_add_real(json, "high", interval.high);
}

static void add_way(json_object *object, const char *key, const ux_range_t *row, ux_interval_t time)
{
    json_object *json = ux_json_add_object(object, key);
    ux_json_add_string(json, "protocol", row->protocol);
    ux_json_add_string(json, "description", row->description);
    ux_json_add_string(json, "config", row->config);
    ux_json_add_lanes(json, &row->lanes);
    add_interval(json, "seconds", time);
}

static void add_words(ux_arena_t *arena, json_object *object, const char *key, const char *words)
{
    ux_json_add_strings(object, key,
                        *words ? ux_strings_split(arena, words, ' ') : (ux_strings_t){0});
}

static void add_contests(const ux_tuning_t *tuning, json_object *array,
                         const ux_contests_t *contests)
{
    for (size_t i = 0; i < contests->count; i++) {
        const ux_contest_t *contest = &contests->items[i];
        if (!contest->measured) {
            continue;
        }
        json_object *object = ux_json_append_object(array);
        ux_json_add_query(object, query_of(tuning, contest));
        ux_json_add_string(object, "method", method_of(query_of(tuning, contest)));
        ux_json_add_number(object, "size", contest->point.size);
        add_words(tuning->arena, object, "settings", contest->setup->settings);
        add_way(object, "usual", contest->usual, contest->usual_time);
        add_way(object, "rival", contest->rival, contest->rival_time);
        add_interval(object, "speedup", contest->speedup);
        ux_json_add_string(object, "verdict", ux_speed_names[contest->verdict]);
    }
}

void ux_tuning_print_json(const ux_tuning_t *tuning)
{
    ux_arena_t *arena = tuning->arena;
    const char *proposal = tuning->proposal ? tuning->proposal->settings : "";
    json_object *document = ux_tables_to_json(&tuning->usual.tables);
    ux_json_add_scenario(arena, document, &tuning->spec, &tuning->scenario);
    ux_json_add_number(document, "rounds", tuning->rounds);
    ux_json_add_number(document, "confidence_percent", UX_CONFIDENCE_PERCENT);
    add_contests(tuning, ux_json_add_array(document, "comparisons"), &tuning->search);
    add_words(arena, document, "proposed", proposal);
    add_contests(tuning, ux_json_add_array(document, "confirmation"), &tuning->confirmation);
    add_words(arena, document, "recommended", tuning->confirmed ? proposal : "");
    ux_json_add_strings(document, "warnings", tuning->warnings);
    ux_json_print(stdout, document);
}

static void add_measurements(const ux_tuning_t *tuning, const char *stage,
                             const ux_contests_t *contests, ux_run_t *run)
{
    ux_run_measurement_t *items = (ux_run_measurement_t *)run->measurements;
    for (size_t i = 0; i < 2 * contests->count; i++) {
        const ux_contest_t *contest = &contests->items[i / 2];
        const bool is_rival = i % 2;
        const ux_interval_t time = is_rival ? contest->rival_time : contest->usual_time;
        if (contest->measured) {
            *UX_APPEND(tuning->arena, items, run->measurement_count) = (ux_run_measurement_t){
                .stage = stage,
                .op = query_of(tuning, contest)->op,
                .mem = query_of(tuning, contest)->mem,
                .size = contest->point.size,
                .protocol = (is_rival ? contest->rival : contest->usual)->protocol,
                .settings = is_rival ? contest->setup->settings : "",
                .samples = tuning->rounds,
                .seconds = time.median,
                .low = time.low,
                .high = time.high,
            };
        }
    }
    run->measurements = items;
}

ux_run_t ux_tuning_run(const ux_tuning_t *tuning)
{
    ux_run_t run = {.command = "tune", .tables = tuning->usual.tables};
    ux_run_describe(tuning->arena, &tuning->spec, &tuning->scenario, &run);
    add_measurements(tuning, "search", &tuning->search, &run);
    add_measurements(tuning, "confirmation", &tuning->confirmation, &run);
    if (tuning->proposal) {
        ux_run_add_detail(tuning->arena, &run, tuning->confirmed ? "recommended" : "unconfirmed",
                          tuning->proposal->settings);
    }
    return run;
}
