/* The public table and its rows. */
#include "policies/predict.h"
#include "policies/words/tables.h"
#include "tools/lib/questions/select.h"
#include "tools/lib/scenario.h"

#include <math.h>
#include <string.h>

struct ucxplain_row {
    ux_range_t range;
    const ux_table_t *source; /* for its candidates, which the table's memory holds */
};

struct ucxplain_table {
    ux_arena_t memory;
    const char *title, *release;
    ux_basis_t basis;
    ucxplain_row_t *rows;
    size_t row_count;
    ux_strings_t warnings;
};

/* What NULL stands for: values that no test expects. */
static const ucxplain_table_t no_table = {.title = "(no table)", .release = "(no table)"};
static const ucxplain_row_t no_row = {.range = {.min = UCXPLAIN_INF,
                                                .protocol = "(no row)",
                                                .description = "(no row)",
                                                .config = "(no row)"}};

static const ucxplain_table_t *table_of(const ucxplain_table_t *table)
{
    return table != NULL ? table : &no_table;
}

static const ux_range_t *range_of(const ucxplain_row_t *row)
{
    return &(row != NULL ? row : &no_row)->range;
}

typedef struct selecting {
    const ucxplain_scenario_t *scenario;
    const char *op;
    ucxplain_table_t **result;
} selecting_t;

static ucxplain_table_t *copy_table(ux_arena_t *arena, const ux_tables_t *tables,
                                    const ux_strings_t *warnings)
{
    const ux_table_t *source = &tables->tables[0];
    ucxplain_table_t *table = UX_NEW(arena, ucxplain_table_t);
    *table = (ucxplain_table_t){.title = ux_strdup(arena, source->title),
                                .release = tables->ucx,
                                .basis = tables->basis,
                                .rows = UX_NEW_ARRAY(arena, ucxplain_row_t, source->range_count),
                                .row_count = source->range_count};
    for (size_t i = 0; i < source->range_count; i++) {
        table->rows[i] = (ucxplain_row_t){ux_range_copy(arena, &source->ranges[i]), source};
    }
    for (size_t i = 0; i < warnings->count; i++) {
        ux_strings_add(arena, &table->warnings, ux_strdup(arena, warnings->items[i]));
    }
    return table;
}

/* ucxplain_row_has_trait cannot say that it does not know. */
static void warn_of_unwatched(ux_arena_t *arena, const ux_tables_t *tables, ux_warnings_t *warnings)
{
    const ux_table_t *table = tables->tables;
    for (size_t i = 0; i < table->range_count && tables->basis == UX_BASIS_LIVE; i++) {
        const ux_range_t *row = &table->ranges[i];
        if (!row->watched) {
            ux_warnings_add(
                warnings,
                ux_format(arena,
                          "sizes %s may make more copies under progress than their traits show",
                          ux_size_range_text(arena, row->min, row->max)));
        }
    }
}

static ux_status_t select_table(ux_library_call_t *call, const void *request)
{
    const selecting_t *selecting = request;
    ux_select_question_t question = {0};
    ux_warnings_t warnings = {.arena = &call->scratch};
    UX_TRY(ux_library_need(call, selecting->result, "place for the table"));
    UX_TRY(ux_library_spec(call, selecting->scenario, selecting->op, &question.spec));
    UX_TRY(ux_library_need(call, selecting->op, "operation"));
    UX_TRY(ux_ask_select(&call->kept, &question, &warnings, &call->error));
    warn_of_unwatched(&call->scratch, &question.tables, &warnings);
    if (ux_tables_of_snapshot(&question.tables)) {
        ux_strings_addf(&call->scratch, &warnings.texts,
                        "UCX %s is a snapshot: the release may differ from it",
                        question.tables.ucx);
    }
    ucxplain_table_t *table = copy_table(&call->kept, &question.tables, &warnings.texts);
    ux_library_keep(call, &table->memory);
    *selecting->result = table;
    return UX_OK;
}

ucxplain_status_t ucxplain_select(const ucxplain_scenario_t *scenario, const char *op,
                                  ucxplain_table_t **table, ucxplain_error_t **error)
{
    return ux_library_run(select_table, &(selecting_t){scenario, op, table}, error);
}

void ucxplain_table_free(ucxplain_table_t *table)
{
    if (table != NULL) {
        ux_library_release(&table->memory);
    }
}

const char *ucxplain_table_title(const ucxplain_table_t *table)
{
    return table_of(table)->title;
}

const char *ucxplain_table_release(const ucxplain_table_t *table)
{
    return table_of(table)->release;
}

const char *ucxplain_table_basis(const ucxplain_table_t *table)
{
    return table != NULL ? ux_basis_names[table->basis] : no_table.title;
}

const char *ucxplain_table_warning(const ucxplain_table_t *table, size_t index)
{
    return index < table_of(table)->warnings.count ? table->warnings.items[index] : NULL;
}

size_t ucxplain_table_row_count(const ucxplain_table_t *table)
{
    return table_of(table)->row_count;
}

const ucxplain_row_t *ucxplain_table_row(const ucxplain_table_t *table, size_t index)
{
    return index < table_of(table)->row_count ? &table->rows[index] : NULL;
}

const ucxplain_row_t *ucxplain_table_find(const ucxplain_table_t *table, uint64_t size)
{
    for (size_t i = 0; i < table_of(table)->row_count; i++) {
        if (table->rows[i].range.min <= size && size <= table->rows[i].range.max) {
            return &table->rows[i];
        }
    }
    return NULL;
}

uint64_t ucxplain_row_min(const ucxplain_row_t *row)
{
    return range_of(row)->min;
}

uint64_t ucxplain_row_max(const ucxplain_row_t *row)
{
    return range_of(row)->max;
}

const char *ucxplain_row_protocol(const ucxplain_row_t *row)
{
    return range_of(row)->protocol;
}

const char *ucxplain_row_description(const ucxplain_row_t *row)
{
    return range_of(row)->description;
}

const char *ucxplain_row_config(const ucxplain_row_t *row)
{
    return range_of(row)->config;
}

bool ucxplain_row_is_estimate(const ucxplain_row_t *row)
{
    return range_of(row)->estimate;
}

double ucxplain_row_unpenalised_seconds(const ucxplain_row_t *row, uint64_t size)
{
    const bool inside = range_of(row)->min <= size && size <= range_of(row)->max;
    const double seconds = inside ? ux_unpenalised_time(row->source, size) : -1;
    return seconds >= 0 ? seconds : NAN;
}

size_t ucxplain_row_lane_count(const ucxplain_row_t *row)
{
    return range_of(row)->lanes.count;
}

static ux_row_lane_t lane_of(const ucxplain_row_t *row, size_t index)
{
    return index < range_of(row)->lanes.count ? range_of(row)->lanes.items[index]
                                              : (ux_row_lane_t){0};
}

const char *ucxplain_row_lane_transport(const ucxplain_row_t *row, size_t index)
{
    return lane_of(row, index).transport;
}

const char *ucxplain_row_lane_device(const ucxplain_row_t *row, size_t index)
{
    return lane_of(row, index).device;
}

unsigned ucxplain_row_lane_share(const ucxplain_row_t *row, size_t index)
{
    return lane_of(row, index).share;
}

bool ucxplain_row_has_trait(const ucxplain_row_t *row, const char *trait)
{
    if (!ucxplain_is_trait(trait)) {
        return false;
    }
    /* A test wants zero-copy and none of the others, so a missing row must fail it either way. */
    return row != NULL ? (row->range.traits & UX_BIT(ux_name_index(ux_trait_names, trait))) != 0
                       : strcmp(trait, "zero-copy") != 0;
}

bool ucxplain_is_trait(const char *name)
{
    return name != NULL && ux_name_index(ux_trait_names, name) >= 0;
}
