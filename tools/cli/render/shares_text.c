#include "policies/spec/text.h"
#include "policies/words/tables.h"
#include "tools/cli/render/shares.h"
#include "tools/formats/render/grid.h"

#include <inttypes.h>

#define NO_PROTOCOL "NO PROTOCOL"

/* Four cells. */
static void add_weight(ux_grid_t *grid, ux_style_t style, ux_weight_t weight, ux_weight_t total)
{
    ux_grid_add(grid, style, ux_format(grid->arena, "%" PRIu64, weight.calls));
    ux_grid_add(grid, style, ux_share_text(grid->arena, weight.calls, total.calls));
    ux_grid_add(grid, style, ux_format(grid->arena, "%" PRIu64, weight.bytes));
    ux_grid_add(grid, style, ux_share_text(grid->arena, weight.bytes, total.bytes));
}

static void print_operations(ux_arena_t *arena, const ux_shares_t *shares)
{
    ux_grid_t grid = {.arena = arena, .columns = "lrrrr", .indent = 2};
    ux_grid_add_row(&grid, UX_STYLE_DIM, (const char *[]){"operation", "calls", "", "bytes", ""});
    for (int op = 0; op < UX_OP_COUNT; op++) {
        if (shares->operations[op].calls > 0) {
            ux_grid_add(&grid, UX_STYLE_PLAIN, ux_op_names[op]);
            add_weight(&grid, UX_STYLE_PLAIN, shares->operations[op], shares->workload->total);
        }
    }
    putchar('\n');
    ux_grid_print(&grid, stdout);
}

static void print_protocols(ux_arena_t *arena, const ux_shares_t *shares)
{
    ux_grid_t grid = {.arena = arena, .columns = "lrrrrll", .indent = 2};
    ux_grid_add_row(&grid, UX_STYLE_DIM,
                    (const char *[]){"operation", "calls", "", "bytes", "", "protocol", ""});
    for (size_t i = 0; i < shares->protocol_count; i++) {
        const ux_protocol_share_t *share = &shares->protocols[i];
        const ux_style_t style = share->range ? UX_STYLE_PLAIN : UX_STYLE_BAD;
        ux_grid_add(&grid, style, ux_op_names[share->op]);
        add_weight(&grid, style, share->weight, shares->workload->total);
        ux_grid_add(&grid, style, share->range ? share->range->protocol : NO_PROTOCOL);
        ux_grid_add(&grid, style, share->range ? share->range->description : NULL);
    }
    printf("\n%s\n", ux_styled(arena, stdout, UX_STYLE_BOLD, "By protocol"));
    ux_grid_print(&grid, stdout);
}

static void print_part_heading(ux_arena_t *arena, const ux_part_shares_t *shares)
{
    const ux_context_t *context = shares->part->context;
    const ux_caller_t *caller = &shares->scenario.local.caller;
    const char *title = ux_format(arena, "%s peers%s%s", ux_locality_names[shares->part->peer],
                                  context->name ? " of context " : "",
                                  context->name ? ux_printable(arena, context->name) : "");
    printf("\n%s (features %s, num_eps %" PRIu64 ", ppn %" PRIu64 ")\n",
           ux_styled(arena, stdout, UX_STYLE_BOLD, title),
           ux_feature_letters(arena, caller->features), caller->num_eps, caller->ppn);
    printf("  %s\n", ux_tables_heading(arena, &shares->tables));
    if (context->settings.count > 0) {
        printf("  The workload's settings: %s\n",
               ux_printable(arena, ux_strings_join(arena, &context->settings, " ")));
    }
    size_t count;
    const ux_run_detail_t *details = ux_setup_details(arena, &shares->spec, &count);
    for (size_t i = 0; i < count; i++) {
        printf("%s%s %s%s", i == 0 ? "  The workload's setup: " : "; ", details[i].name,
               ux_printable(arena, details[i].value), i + 1 == count ? "\n" : "");
    }
    if (shares->failure) {
        printf("  %s\n", ux_printable_lines(arena, shares->failure));
    }
}

static void print_part(ux_arena_t *arena, const ux_part_shares_t *part, ux_weight_t total)
{
    ux_grid_t grid = {.arena = arena, .columns = "llrrrrll", .indent = 2};
    ux_grid_add_row(
        &grid, UX_STYLE_DIM,
        (const char *[]){"table", "row", "calls", "", "bytes", "", "protocol", "lanes"});
    for (size_t i = 0; i < part->hit_count; i++) {
        const ux_hit_t *hit = &part->hits[i];
        const ux_style_t style = hit->range ? UX_STYLE_PLAIN : UX_STYLE_BAD;
        const bool first = i == 0 || hit[-1].demand != hit->demand;
        ux_grid_add(&grid, style, first ? ux_query_text(arena, &hit->demand->query) : NULL);
        ux_grid_add(&grid, style, ux_size_range_text(arena, hit->min, hit->max));
        add_weight(&grid, style, hit->weight, total);
        ux_grid_add(&grid, style, hit->range ? hit->range->protocol : NO_PROTOCOL);
        ux_grid_add(&grid, style, hit->range ? hit->range->config : NULL);
    }
    print_part_heading(arena, part);
    ux_grid_print(&grid, stdout);
}

static void print_caveats(ux_arena_t *arena, const ux_shares_t *shares)
{
    const ux_strings_t *assumptions = &shares->workload->assumptions;
    uint64_t uncertain = 0;
    for (size_t i = 0; i < shares->protocol_count; i++) {
        uncertain += shares->protocols[i].weight.uncertain;
    }
    if (assumptions->count > 0 || uncertain > 0) {
        printf("\n%s\n", ux_styled(arena, stdout, UX_STYLE_BOLD, "Assumptions"));
    }
    for (size_t i = 0; i < assumptions->count; i++) {
        printf("  - %s\n", assumptions->items[i]);
    }
    if (uncertain > 0) {
        printf("  - The sizes of %" PRIu64 " calls are known only as a span that crosses a "
               "threshold. They are spread evenly over it.\n",
               uncertain);
    }
}

void ux_shares_print(ux_arena_t *arena, const ux_shares_t *shares)
{
    const ux_workload_t *workload = shares->workload;
    printf("%s: %" PRIu64 " calls, %" PRIu64 " bytes", ux_printable(arena, workload->path),
           workload->total.calls, workload->total.bytes);
    if (workload->processes > 0) {
        printf(", %s %zu traced process%s", workload->layout.ranks > 0 ? "scaled from" : "by",
               workload->processes, workload->processes == 1 ? "" : "es");
    }
    putchar('\n');
    if (workload->total.calls > 0) {
        print_operations(arena, shares);
    }
    if (shares->protocol_count > 0) {
        print_protocols(arena, shares);
    }
    for (size_t i = 0; shares->parts && i < workload->part_count; i++) {
        print_part(arena, &shares->parts[i], workload->total);
    }
    print_caveats(arena, shares);
}
