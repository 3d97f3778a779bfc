/* The classes of GPU pairs, against a prediction of its own for every pair, on drawn machines. */
#include "engine/base/sketch.h"
#include "engine/selection/selection.h"
#include "policies/gpu_pairs.h"
#include "policies/releases/releases.h"
#include "policies/spec/resolve.h"
#include "policies/warnings/caveats.h"
#include "tools/formats/machine/machines.h"
#include "tools/formats/spec/load.h"
#include "tools/live/validate/dice.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum {
    USUAL_DRAWS = 60 /* UX_DRAWS in the environment asks for more */
};

/* Few roots and switches, so that many devices lie alike; and bus ids out of order. */
static const char *draw_place(ux_dice_t *dice, unsigned roots, unsigned number)
{
    const unsigned root = (unsigned)ux_dice_below(dice, roots);
    return ux_format(dice->arena, "{\"path\":\"pci0000:%02x/%s0000:%02x:%02x.0\",\"numa\":%u}",
                     root, ux_dice_text(dice, "a/|a/|a/|a/|a/|b/|"),
                     (unsigned)ux_dice_below(dice, 200), number, root % 2);
}

static const char *draw_gpus(ux_dice_t *dice, unsigned roots, bool amd)
{
    const char *usual =
        amd ? ux_dice_text(dice, "\"xgmi\":{one true false},\"vendor\":\"amd\"")
            : ux_dice_text(dice, "\"compute_major\":{one 8 9},\"nvlinks\":{one 0 18},"
                                 "\"gdrcopy\":{one true false}");
    ux_strings_t gpus = {0};
    for (unsigned i = 0, count = 5 + (unsigned)ux_dice_below(dice, 6); i < count; i++) {
        const char *odd = !amd && ux_dice_chance(dice, 15)
                              ? ux_dice_text(dice, ",\"island\":1|,\"dmabuf\":true|,\"nvml\":false")
                              : "";
        ux_strings_addf(dice->arena, &gpus, "{%s%s,\"pci\":%s}", usual, odd,
                        draw_place(dice, roots, i));
    }
    return ux_strings_join(dice->arena, &gpus, ",");
}

static const char *draw_nics(ux_dice_t *dice, unsigned roots)
{
    const bool direct = ux_dice_chance(dice, 20);
    ux_strings_t nics = {0};
    for (unsigned i = 0, count = (unsigned)ux_dice_below(dice, 6); i < count; i++) {
        const char *speed = ux_dice_text(dice, "ndr|ndr|ndr|ndr|ndr|hdr");
        const char *place = draw_place(dice, roots, 16 + i);
        ux_strings_addf(
            dice->arena, &nics, "{\"name\":\"mlx5_%u\",\"speed\":\"%s\",\"pci\":%s%s%s}", i, speed,
            place, direct ? ",\"direct_pci\":" : "", direct ? draw_place(dice, roots, 24 + i) : "");
    }
    return ux_strings_join(dice->arena, &nics, ",");
}

static ux_terms_t draw_machine(ux_dice_t *dice, bool amd)
{
    const unsigned roots = 1 + (unsigned)ux_dice_below(dice, 3);
    const char *gpus = draw_gpus(dice, roots, amd);
    const char *text =
        ux_format(dice->arena,
                  "{\"version\":1,\"name\":\"drawn\",\"numa\":[{\"cpus\":8},{\"cpus\":4}],"
                  "\"netdevs\":[{\"name\":\"eth0\",\"ipv4\":\"10.0.0.1/24\"}],"
                  "\"gpus\":[%s],\"nics\":[%s]}",
                  gpus, draw_nics(dice, roots));
    ux_machine_t *machine;
    ux_error_t error;
    if (ux_machine_parse(dice->arena, "drawn", text, strlen(text), &machine, &error) != UX_OK) {
        fail_msg("%s", error.message);
    }
    return ux_term_machine(dice->arena, UX_GIVEN, machine);
}

static void maybe_state(ux_dice_t *dice, ux_spec_t *spec, unsigned percent, const char *name,
                        const char *pattern)
{
    ux_error_t error;
    if (ux_dice_chance(dice, percent) &&
        ux_spec_set(dice->arena, spec, name, ux_dice_text(dice, pattern), &error) != UX_OK) {
        fail_msg("%s", error.message);
    }
}

static ux_spec_t draw_spec(ux_dice_t *dice)
{
    const bool amd = ux_dice_chance(dice, 10), inter = ux_dice_chance(dice, 55);
    /* The latest releases are those that rank GPUs. */
    const size_t back = ux_dice_below(dice, ux_dice_chance(dice, 60) ? 2 : UX_RELEASE_COUNT);
    ux_spec_t spec = {.machine = draw_machine(dice, amd)};
    if (inter && ux_dice_chance(dice, 30)) {
        spec.remote_machine = draw_machine(dice, amd);
    }
    maybe_state(dice, &spec, 100, "ucx", ux_releases[UX_RELEASE_COUNT - 1 - back].version);
    maybe_state(dice, &spec, 100, "peer", inter ? "inter" : "intra|intra|intra|intra|self");
    maybe_state(dice, &spec, 100, "op", "tag_send,get|put,get|am_send,put");
    maybe_state(dice, &spec, 100, "mem", amd ? "rocm" : "cuda|cuda|cuda|cuda-managed");
    maybe_state(dice, &spec, 20, "visible-gpus", "own");
    maybe_state(dice, &spec, amd ? 0 : 15, "allocation",
                ux_allocation_names[ux_dice_below(dice, UX_ALLOCATION_COUNT)]);
    maybe_state(dice, &spec, 30, "UCX_MAX_RNDV_RAILS", "{int 1 4}");
    maybe_state(dice, &spec, 20, "UCX_MAX_RMA_RAILS", "{int 1 3}");
    maybe_state(dice, &spec, 20, "UCX_SINGLE_NET_DEVICE", "y");
    maybe_state(dice, &spec, 15, "UCX_MAX_HCA_PER_GPU", "{int 1 2}");
    maybe_state(dice, &spec, 20, "UCX_RCACHE_ENABLE", "n");
    maybe_state(dice, &spec, 20, "UCX_RNDV_FRAG_MEM_TYPES", "cuda|host,cuda");
    maybe_state(dice, &spec, 20, "UCX_TLS", "^cuda_ipc|^dc|^ib");
    maybe_state(dice, &spec, 15, "UCX_SELECT_DISTANCE_MD", "none|mlx5_0");
    return spec;
}

static void sketch_table(ux_sketch_t *sketch, const ux_table_t *table)
{
    for (const ux_range_t *row = table->ranges; row < table->ranges + table->range_count; row++) {
        const uint64_t numbers[] = {row->min, row->max, row->traits, row->perils};
        ux_sketch_bytes(sketch, numbers, sizeof(numbers));
        ux_sketch_text(sketch, row->description);
        ux_sketch_text(sketch, ux_range_lanes_text(sketch->arena, row));
    }
    for (size_t i = 0; i < table->selection->candidate_count; i++) {
        const double time = ux_candidate_time(table->selection->candidates[i], UX_MIB);
        ux_sketch_bytes(sketch, &time, sizeof(time));
    }
}

/* Numbers all that a prediction says, but for its titles. */
static size_t outcome_of(ux_pair_classes_t *classes, ux_arena_t *scratch, ux_arena_t *arena,
                         ux_index_t *outcomes, const ux_scenario_t *scenario,
                         ux_prediction_t *prediction)
{
    ux_sketch_t sketch = {.arena = scratch};
    ux_error_t error;
    if (ux_pair_predict(classes, scratch, scenario, prediction, &error) != UX_OK) {
        ux_sketch_text(&sketch, error.message);
        return ux_sketch_index(arena, outcomes, &sketch);
    }
    for (size_t i = 0; i < prediction->tables.table_count; i++) {
        sketch_table(&sketch, &prediction->tables.tables[i]);
    }
    const ux_strings_t caveats = ux_quick_caveats(scratch, scenario, prediction);
    ux_sketch_text(&sketch, ux_strings_join(scratch, &caveats, "\n"));
    return ux_sketch_index(arena, outcomes, &sketch);
}

typedef struct totals {
    size_t pairs, classes, outcomes;
    size_t periodic; /* pairs that a class took in although its NICs go by rank */
} totals_t;

static void try_every_pair(ux_arena_t *arena, ux_scenario_t scenario, unsigned draw,
                           totals_t *totals)
{
    ux_pair_classes_t *classes = ux_pair_classes_new(arena, &scenario);
    ux_arena_t *scratch = ux_arena_child(arena);
    const size_t columns = scenario.remote.machine->gpu_count;
    ux_index_t outcomes = {0};
    size_t *expected = NULL, count = 0;
    for (size_t pair = 0; pair < scenario.local.machine->gpu_count * columns; pair++) {
        ux_prediction_t prediction;
        scenario.local.gpu = (unsigned)(pair / columns);
        scenario.remote.gpu = (unsigned)(pair % columns);
        ux_arena_reset(scratch);
        const size_t own = outcome_of(NULL, scratch, arena, &outcomes, &scenario, &prediction);
        const size_t class = ux_pair_class(classes, &scenario, NULL);
        if (class == UX_NO_CLASS) {
            assert_int_equal(outcome_of(classes, scratch, arena, &outcomes, &scenario, &prediction),
                             own);
            assert_int_equal(ux_pair_class(classes, &scenario, &prediction), count);
            *UX_APPEND(arena, expected, count) = own;
        } else if (expected == NULL || expected[class] != own) {
            fail_msg("draw %u: GPU %u to %u is not like its class", draw, scenario.local.gpu,
                     scenario.remote.gpu);
        }
        totals->pairs++;
        totals->periodic += class != UX_NO_CLASS && prediction.turn_period > 1;
    }
    totals->classes += count;
    totals->outcomes += outcomes.count;
}

static void test_every_pair_has_the_tables_of_its_class(void **state)
{
    (void)state;
    const char *asked = getenv("UX_DRAWS");
    const unsigned draws = asked != NULL ? (unsigned)strtoul(asked, NULL, 10) : USUAL_DRAWS;
    totals_t totals = {0};
    for (unsigned draw = 0; draw < draws; draw++) {
        ux_arena_t arena = {0};
        ux_dice_t dice = ux_dice_new(&arena, 1, draw);
        const ux_spec_t spec = draw_spec(&dice);
        ux_scenario_t scenario;
        if (ux_spec_resolve(&arena, &spec, &scenario, NULL, &(ux_error_t){0}) == UX_OK) {
            try_every_pair(&arena, scenario, draw, &totals);
        }
        ux_arena_free(&arena);
    }
    print_message("%zu pairs in %zu classes, with %zu outcomes; %zu joined by their period\n",
                  totals.pairs, totals.classes, totals.outcomes, totals.periodic);
    /* It proves nothing unless pairs differ, and classes have several. */
    assert_true(totals.outcomes > (size_t)3 * draws);
    assert_true(totals.classes < totals.pairs * 3 / 4);
    assert_true(totals.periodic > draws);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_pair_has_the_tables_of_its_class)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
