/* Tables as JSON, and back. A field that the source of a table did not give is null. */
#include "tools/formats/json/json.h"

#include "policies/words/tables.h"
#include "tools/formats/json/reader.h"

void ux_json_add_query(json_object *object, const ux_query_t *query)
{
    ux_json_add_string(object, "op", ux_op_names[query->op]);
    ux_json_add_names(object, "flags", ux_flag_names, query->flags);
    ux_json_add_string(object, "datatype", ux_datatype_names[query->datatype]);
    if (query->datatype == UX_DATATYPE_IOV) {
        ux_json_add_number(object, "iov_count", query->iov_count);
    }
    ux_json_add_string(object, "mem", ux_mem_type_names[query->mem]);
    if (ux_op_has_remote_key(query->op)) {
        ux_json_add_string(object, "remote_mem", ux_mem_type_names[query->remote_mem]);
        ux_json_add_bool(object, "remote_allocated", query->remote_allocated);
    } else if (query->unlike_receiver) {
        ux_json_add_string(object, "remote_mem", ux_mem_type_names[query->remote_mem]);
    }
    if (ux_op_has_reply(query->op)) {
        ux_json_add_string(object, "reply_mem", ux_mem_type_names[query->reply_mem]);
    }
}

void ux_json_add_lanes(json_object *object, const ux_row_lanes_t *lanes)
{
    json_object *array = ux_json_add_array(object, "lanes");
    for (unsigned i = 0; i < lanes->count; i++) {
        const ux_row_lane_t *lane = &lanes->items[i];
        json_object *item = ux_json_append_object(array);
        ux_json_add_string(item, "transport", lane->transport);
        ux_json_add_string(item, "device", lane->device);
        if (lane->path != UX_NO_PATH) {
            ux_json_add_number(item, "path", (uint64_t)lane->path);
        }
        ux_json_add_number(item, "share", lane->share);
    }
    if (lanes->cut) {
        ux_json_add_bool(object, "lanes_cut", true);
    }
}

json_object *ux_range_to_json(const ux_range_t *range)
{
    json_object *object = json_object_new_object();
    ux_json_add_number(object, "min", range->min);
    ux_json_add_size(object, "max", range->max);
    ux_json_add_string(object, "protocol", range->protocol);
    ux_json_add_bool(object, "estimate", range->estimate);
    ux_json_add_string(object, "description", range->description);
    ux_json_add_string(object, "config", range->config);
    ux_json_add_lanes(object, &range->lanes);
    ux_json_add_names(object, "traits", ux_trait_names, range->traits);
    if (range->watched) {
        ux_json_add_bool(object, "copies_watched", true);
    }
    return object;
}

static void add_gaps(json_object *array, const ux_table_t *table)
{
    ux_arena_t arena = {0};
    ux_size_range_t *gaps = UX_NEW_ARRAY(&arena, ux_size_range_t, table->range_count + 1);
    const size_t count = ux_table_gaps(table, gaps);
    for (size_t i = 0; i < count; i++) {
        json_object *gap = ux_json_append_object(array);
        ux_json_add_number(gap, "min", gaps[i].min);
        ux_json_add_size(gap, "max", gaps[i].max);
    }
    ux_arena_free(&arena);
}

json_object *ux_table_to_json(const ux_table_t *table)
{
    json_object *object = json_object_new_object();
    ux_json_add_query(object, &table->query);
    ux_json_add_string(object, "peer", ux_peer_names[table->peer]);
    if (table->config_index >= 0) {
        ux_json_add_number(object, "config_index", (uint64_t)table->config_index);
    }
    ux_json_add_string(object, "title", table->title);
    if (table->partial) {
        ux_json_add_bool(object, "partial", true);
    }
    json_object *ranges = ux_json_add_array(object, "ranges");
    for (size_t i = 0; i < table->range_count; i++) {
        json_object_array_add(ranges, ux_range_to_json(&table->ranges[i]));
    }
    add_gaps(ux_json_add_array(object, "gaps"), table);
    return object;
}

void ux_json_add_release(json_object *object, const ux_tables_t *tables)
{
    ux_json_add_string(object, "ucx", tables->ucx);
    if (ux_tables_of_snapshot(tables)) {
        ux_json_add_bool(object, "snapshot", true);
    }
}

json_object *ux_tables_to_json(const ux_tables_t *tables)
{
    json_object *object = json_object_new_object();
    ux_json_add_release(object, tables);
    ux_json_add_string(object, "basis", ux_basis_names[tables->basis]);
    json_object *array = ux_json_add_array(object, "tables");
    for (size_t i = 0; i < tables->table_count; i++) {
        json_object_array_add(array, ux_table_to_json(&tables->tables[i]));
    }
    return object;
}

ux_status_t ux_query_from_json(json_object *object, ux_query_t *query, ux_error_t *error)
{
    ux_json_reader_t reader = {object, error, UX_OK};
    if (!json_object_object_get_ex(object, "op", NULL)) {
        ux_read_refuse(&reader, "op", "given");
    }
    query->op = ux_read_name(&reader, "op", ux_op_names, UX_OP_COUNT);
    query->flags = ux_read_bits(&reader, "flags", ux_flag_names);
    query->datatype = ux_read_name(&reader, "datatype", ux_datatype_names, UX_DATATYPE_COUNT);
    query->iov_count = (unsigned)ux_read_number(&reader, "iov_count", UINT32_MAX, 0);
    query->mem = ux_read_name(&reader, "mem", ux_mem_type_names, UX_MEM_UNKNOWN);
    query->remote_mem = ux_read_name(&reader, "remote_mem", ux_mem_type_names, UX_MEM_UNKNOWN);
    query->reply_mem = ux_read_name(&reader, "reply_mem", ux_mem_type_names, UX_MEM_UNKNOWN);
    query->remote_allocated = ux_read_bool(&reader, "remote_allocated");
    query->unlike_receiver =
        !ux_op_has_remote_key(query->op) && ux_json_text(object, "remote_mem") != NULL;
    return reader.status;
}

static ux_status_t lane_from_json(ux_arena_t *arena, json_object *object, ux_row_lane_t *lane,
                                  ux_error_t *error)
{
    ux_json_reader_t reader = {object, error, UX_OK};
    lane->transport =
        ux_json_copy_text(arena, ux_read_required(&reader, "transport", json_type_string));
    lane->device = ux_json_copy_text(arena, ux_read_required(&reader, "device", json_type_string));
    lane->path = (int)ux_read_number(&reader, "path", INT32_MAX, (uint64_t)UX_NO_PATH);
    ux_read_required(&reader, "share", json_type_int);
    lane->share = (unsigned)ux_read_number(&reader, "share", UX_WHOLE_SHARE, 0);
    return reader.status;
}

/* Recordings, and files from before rows had "lanes", hold only UCX's text. */
static ux_status_t lanes_from_json(ux_arena_t *arena, ux_json_reader_t *reader, ux_range_t *range)
{
    json_object *array = ux_read_optional(reader, "lanes", json_type_array);
    const bool cut = ux_read_bool(reader, "lanes_cut");
    UX_TRY(reader->status);
    if (array == NULL) {
        range->lanes = ux_row_lanes_parse(arena, range->config);
        return UX_OK;
    }
    const unsigned count = (unsigned)ux_json_length(array);
    ux_row_lane_t *items = UX_NEW_ARRAY(arena, ux_row_lane_t, count);
    for (unsigned i = 0; i < count; i++) {
        if (lane_from_json(arena, json_object_array_get_idx(array, i), &items[i], reader->error)) {
            return ux_fail(reader->error, UX_BAD_INPUT, "lanes[%u]: %s", i, reader->error->message);
        }
    }
    range->lanes = (ux_row_lanes_t){items, count, cut};
    return UX_OK;
}

static ux_status_t range_from_json(ux_arena_t *arena, json_object *object, ux_range_t *range,
                                   ux_error_t *error)
{
    ux_json_reader_t reader = {object, error, UX_OK};
    ux_read_required(&reader, "min", json_type_int);
    range->min = ux_read_number(&reader, "min", UX_SIZE_INF, 0);
    range->max = ux_read_number(&reader, "max", UX_SIZE_INF, UX_SIZE_INF);
    range->protocol =
        ux_json_copy_text(arena, ux_read_optional(&reader, "protocol", json_type_string));
    range->estimate = ux_read_bool(&reader, "estimate");
    range->description =
        ux_json_copy_text(arena, ux_read_required(&reader, "description", json_type_string));
    range->config = ux_json_copy_text(arena, ux_read_required(&reader, "config", json_type_string));
    range->traits = ux_read_bits(&reader, "traits", ux_trait_names);
    if (range->max < range->min) {
        ux_read_refuse(&reader, "max", "at least \"min\"");
    }
    return lanes_from_json(arena, &reader, range);
}

ux_status_t ux_table_from_json(ux_arena_t *arena, json_object *object, ux_table_t *table,
                               ux_error_t *error)
{
    *table = (ux_table_t){0};
    UX_TRY(ux_query_from_json(object, &table->query, error));
    ux_json_reader_t reader = {object, error, UX_OK};
    table->peer = ux_read_name(&reader, "peer", ux_peer_names, UX_PEER_COUNT);
    table->config_index = (int)ux_read_number(&reader, "config_index", INT32_MAX, (uint64_t)-1);
    table->title = ux_json_copy_text(arena, ux_read_optional(&reader, "title", json_type_string));
    table->partial = ux_read_bool(&reader, "partial");
    json_object *array = ux_read_required(&reader, "ranges", json_type_array);
    UX_TRY(reader.status);

    table->range_count = ux_json_length(array);
    ux_range_t *ranges = UX_NEW_ARRAY(arena, ux_range_t, table->range_count);
    for (size_t i = 0; i < table->range_count; i++) {
        if (range_from_json(arena, json_object_array_get_idx(array, i), &ranges[i], error)) {
            return ux_fail(error, UX_BAD_INPUT, "ranges[%zu]: %s", i, error->message);
        }
        if (i > 0 && ranges[i].min <= ranges[i - 1].max) {
            return ux_fail(error, UX_BAD_INPUT, "ranges[%zu] must start after the one before", i);
        }
    }
    table->ranges = ranges;
    return UX_OK;
}

ux_status_t ux_tables_from_json(ux_arena_t *arena, json_object *object, ux_tables_t *tables,
                                ux_error_t *error)
{
    ux_json_reader_t reader = {object, error, UX_OK};
    tables->ucx = ux_json_copy_text(arena, ux_read_optional(&reader, "ucx", json_type_string));
    ux_read_required(&reader, "basis", json_type_string);
    tables->basis = ux_read_name(&reader, "basis", ux_basis_names, 0);
    json_object *array = ux_read_required(&reader, "tables", json_type_array);
    UX_TRY(reader.status);

    tables->table_count = ux_json_length(array);
    ux_table_t *items = UX_NEW_ARRAY(arena, ux_table_t, tables->table_count);
    for (size_t i = 0; i < tables->table_count; i++) {
        if (ux_table_from_json(arena, json_object_array_get_idx(array, i), &items[i], error)) {
            return ux_fail(error, UX_BAD_INPUT, "tables[%zu]: %s", i, error->message);
        }
    }
    tables->tables = items;
    return UX_OK;
}
