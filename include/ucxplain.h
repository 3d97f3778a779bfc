/*
 * libucxplain: which protocol UCX picks for each operation and size, with no UCX and no hardware.
 *
 * It reads no environment variable and no ucx.conf, and prints nothing, so an answer depends only
 * on the scenario, unless that names a real install to ask. Any number of threads may use any
 * objects at once, provided that none changes or frees an object which another is using.
 *
 * A function that fails returns a status other than UCXPLAIN_OK, and changes nothing. If `error` is
 * not NULL, it then receives an object for ucxplain_error_free; after success it receives NULL.
 * Each function that frees also takes NULL. A returned string lasts as long as its object.
 */
#ifndef UCXPLAIN_H
#define UCXPLAIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/*
 * These are not the command's exit statuses, though the first three agree with them. Where the
 * command exits with 3, the library gives UCXPLAIN_NO_MEMORY or UCXPLAIN_UNAVAILABLE.
 */
typedef enum ucxplain_status {
    UCXPLAIN_OK = 0,
    UCXPLAIN_FINDING = 1, /* an expectation fails, or UCX would refuse to start or to connect */
    UCXPLAIN_BAD_INPUT = 2,
    UCXPLAIN_NO_MEMORY = 3,
    UCXPLAIN_UNAVAILABLE = 4 /* it could not be checked, as when there is no such install */
} ucxplain_status_t;

typedef struct ucxplain_error ucxplain_error_t;
typedef struct ucxplain_scenario ucxplain_scenario_t;
typedef struct ucxplain_table ucxplain_table_t;
typedef struct ucxplain_row ucxplain_row_t;
typedef struct ucxplain_result ucxplain_result_t;
typedef struct ucxplain_value ucxplain_value_t;

/* The size that UCX prints as "inf". */
#define UCXPLAIN_INF UINT64_MAX

/* Of this library, as in "0.1.0". */
const char *ucxplain_version(void);

ucxplain_status_t ucxplain_error_status(const ucxplain_error_t *error);
const char *ucxplain_error_message(const ucxplain_error_t *error); /* may span lines */
void ucxplain_error_free(ucxplain_error_t *error);

/* `machine` is a name from `ucxplain machines`, a machine file, or a file of `ucx_info -d` text. */
ucxplain_status_t ucxplain_scenario_new(const char *machine, ucxplain_scenario_t **scenario,
                                        ucxplain_error_t **error);

/* The same, from the contents of such a file. */
ucxplain_status_t ucxplain_scenario_from_text(const char *text, ucxplain_scenario_t **scenario,
                                              ucxplain_error_t **error);

/* It reads no file again, and outlives the original. A change to one does not reach the other. */
ucxplain_status_t ucxplain_scenario_copy(const ucxplain_scenario_t *scenario,
                                         ucxplain_scenario_t **copy, ucxplain_error_t **error);

/*
 * Sets one thing, in place of its earlier value; a NULL value unsets it. The name is a variable
 * ("UCX_TLS"), an option of `ucxplain select` ("machine", "ucx", "peer", "mem"), or a fact of the
 * machine ("set.gpudirect"). An option that takes no value is set with "". An unknown option, or a
 * variable that no release reads, fails here; a bad value fails where the scenario is used. A file
 * that the value names is read now, and not again.
 *
 * With "ucx-prefix", the tables are those of that real install, which runs in child processes on a
 * stand-in for the machine; "oracle" chooses the stand-in. A variable that no release reads can
 * then be set, since a patch may read it. Only the model explains, fixes and lints.
 */
ucxplain_status_t ucxplain_scenario_set(ucxplain_scenario_t *scenario, const char *name,
                                        const char *value, ucxplain_error_t **error);

/*
 * Keeps the earlier values, as an option does that is repeated: a second "overlay" or "op". A bad
 * value or file fails here, and so does a second value for an option that takes one.
 */
ucxplain_status_t ucxplain_scenario_add(ucxplain_scenario_t *scenario, const char *name,
                                        const char *value, ucxplain_error_t **error);

/*
 * Sets an option that names a file, from the file's contents: "machine", "topology",
 * "settings", "preset" or "overlay". Bad contents fail here.
 */
ucxplain_status_t ucxplain_scenario_set_text(ucxplain_scenario_t *scenario, const char *name,
                                             const char *text, ucxplain_error_t **error);
void ucxplain_scenario_free(ucxplain_scenario_t *scenario);

/* The table of one operation, such as "tag_send" or "get". It outlives the scenario. */
ucxplain_status_t ucxplain_select(const ucxplain_scenario_t *scenario, const char *op,
                                  ucxplain_table_t **table, ucxplain_error_t **error);
void ucxplain_table_free(ucxplain_table_t *table);

const char *ucxplain_table_title(const ucxplain_table_t *table);
const char *ucxplain_table_release(const ucxplain_table_t *table); /* "1.22.0" */
const char *
ucxplain_table_basis(const ucxplain_table_t *table); /* "captured", "modelled" or "live" */

/* What `select` would warn of, such as a snapshot of UCX; NULL past the last. */
const char *ucxplain_table_warning(const ucxplain_table_t *table, size_t index);

/* Rows ascend. The first function gives NULL past the last, and the second for a size with no
 * protocol. */
const ucxplain_row_t *ucxplain_table_row(const ucxplain_table_t *table, size_t index);
const ucxplain_row_t *ucxplain_table_find(const ucxplain_table_t *table, uint64_t size);
size_t ucxplain_table_row_count(const ucxplain_table_t *table);

/*
 * Each function of a table or a row takes NULL, and then gives what a test should fail on: the text
 * "(no table)" or "(no row)", a min of UCXPLAIN_INF and a max of 0, no lanes, a time of NaN, and
 * every trait but "zero-copy".
 */

/* Both bounds are inclusive. */
uint64_t ucxplain_row_min(const ucxplain_row_t *row);
uint64_t ucxplain_row_max(const ucxplain_row_t *row);
const char *ucxplain_row_protocol(const ucxplain_row_t *row);    /* "egr/short" */
const char *ucxplain_row_description(const ucxplain_row_t *row); /* "eager short" */
const char *ucxplain_row_config(const ucxplain_row_t *row);      /* "sysv/memory" */
bool ucxplain_row_is_estimate(const ucxplain_row_t *row);        /* UCX's "(?)" mark */

/*
 * The time that UCX estimates for one message of a size in the row, less any penalty with which it
 * steers its choice. It is no measurement. It is NaN outside the row, and for a live table.
 */
double ucxplain_row_unpenalised_seconds(const ucxplain_row_t *row, uint64_t size);

/* The lanes that carry the data, and each one's percentage of it; NULL or 0 past the last. */
size_t ucxplain_row_lane_count(const ucxplain_row_t *row);
const char *ucxplain_row_lane_transport(const ucxplain_row_t *row, size_t index); /* "rc_mlx5" */
const char *ucxplain_row_lane_device(const ucxplain_row_t *row, size_t index);    /* "mlx5_0:1" */
unsigned ucxplain_row_lane_share(const ucxplain_row_t *row, size_t index);

/* "zero-copy", "emulated", "staged", "local-progress-copy" or "remote-progress-copy". */
bool ucxplain_row_has_trait(const ucxplain_row_t *row, const char *trait);

/* Whether the name is one of those. No row has any other, so a test should assert this too. */
bool ucxplain_is_trait(const char *name);

/*
 * Expectations, for any test framework. One that fails is UCXPLAIN_FINDING, and its message has the
 * expected and the actual rows, and the reason.
 */

/* Every size in min..max uses a protocol that matches the glob, itself or nested in another. */
ucxplain_status_t ucxplain_expect_protocol(const ucxplain_scenario_t *scenario, const char *op,
                                           uint64_t min, uint64_t max, const char *protocol,
                                           ucxplain_error_t **error);

/*
 * The table has exactly these rows, a list that ends with NULL. Each is "SIZES PROTOCOL", and then
 * its config if that is to be compared too: "0..92 egr/short", "8K..inf tag/rndv cma/memory".
 */
ucxplain_status_t ucxplain_expect_table(const ucxplain_scenario_t *scenario, const char *op,
                                        const char *const *rows, ucxplain_error_t **error);

/*
 * As `ucxplain check --policy`, with a built-in name or a file. What the scenario sets narrows the
 * policy, "op" included. A policy that then matches no table is UCXPLAIN_BAD_INPUT.
 */
ucxplain_status_t ucxplain_expect_policy(const ucxplain_scenario_t *scenario, const char *policy,
                                         ucxplain_error_t **error);

/*
 * Questions. Each does what its command does, and gives a result that has the command's JSON and
 * text. A finding is an answer: the call succeeds, and ucxplain_result_status tells.
 *
 * `options` is NULL, or a list that ends with NULL. Its words are the command's own options without
 * their dashes, as in "strict" and "size=1M..inf". Each function lists those that it takes.
 */

/* `ucxplain select`, for one operation, or with NULL for the scenario's "op". */
ucxplain_status_t ucxplain_select_result(const ucxplain_scenario_t *scenario, const char *op,
                                         ucxplain_result_t **result, ucxplain_error_t **error);

/* A size as the command takes it: "4096", "8k", "1.5M" or "inf". */
ucxplain_status_t ucxplain_parse_size(const char *text, uint64_t *size, ucxplain_error_t **error);

/* Options: why-not=, all. */
ucxplain_status_t ucxplain_explain(const ucxplain_scenario_t *scenario, const char *op,
                                   uint64_t size, const char *const *options,
                                   ucxplain_result_t **result, ucxplain_error_t **error);

/*
 * `policy` is a built-in name or a file. Options: size=, all-gpus, strict, all. Where the command
 * would pass with no table checked, this and ucxplain_fix fail with UCXPLAIN_BAD_INPUT.
 */
ucxplain_status_t ucxplain_check(const ucxplain_scenario_t *scenario, const char *policy,
                                 const char *const *options, ucxplain_result_t **result,
                                 ucxplain_error_t **error);

/* The options of ucxplain_check, settings-only and effort=. With want= or avoid=, `policy` is NULL.
 */
ucxplain_status_t ucxplain_fix(const ucxplain_scenario_t *scenario, const char *policy,
                               const char *const *options, ucxplain_result_t **result,
                               ucxplain_error_t **error);

/* Options: all, fail-on=. */
ucxplain_status_t ucxplain_diff(const ucxplain_scenario_t *before, const ucxplain_scenario_t *after,
                                const char *const *options, ucxplain_result_t **result,
                                ucxplain_error_t **error);

/* `ucxplain config`. Options: strict, all, and further settings as UCX_NAME=VALUE, misspelt or not.
 */
ucxplain_status_t ucxplain_lint(const ucxplain_scenario_t *scenario, const char *const *options,
                                ucxplain_result_t **result, ucxplain_error_t **error);

/* `files` ends with NULL. It is UCXPLAIN_BAD_INPUT if they hold nothing that UCX printed. */
ucxplain_status_t ucxplain_import(const char *const *files, ucxplain_result_t **result,
                                  ucxplain_error_t **error);

/*
 * `files` ends with NULL. The options add what the files lack: any option of a scenario, as in
 * "machine=dgx-h100", and UCX_NAME=VALUE.
 */
ucxplain_status_t ucxplain_diagnose(const char *const *files, const char *const *options,
                                    ucxplain_result_t **result, ucxplain_error_t **error);

/* The protocols that match a glob, by memory type. Options: ucx=, ucx-prefix=, oracle=, overlay=,
 * mem=. */
ucxplain_status_t ucxplain_protocols(const char *glob, const char *const *options,
                                     ucxplain_result_t **result, ucxplain_error_t **error);

/*
 * UCXPLAIN_OK, UCXPLAIN_FINDING or UCXPLAIN_UNAVAILABLE, where the command would exit with 0, 1
 * or 3. A NULL result is UCXPLAIN_BAD_INPUT, with "(no result)" as its texts and no value.
 */
ucxplain_status_t ucxplain_result_status(const ucxplain_result_t *result);
const char *ucxplain_result_text(const ucxplain_result_t *result);
const char *ucxplain_result_json(const ucxplain_result_t *result);

/* What the command would warn of; NULL past the last. */
const char *ucxplain_result_warning(const ucxplain_result_t *result, size_t index);

/* The JSON as an object to walk. Its values last as long as the result. */
const ucxplain_value_t *ucxplain_result_value(const ucxplain_result_t *result);
void ucxplain_result_free(ucxplain_result_t *result);

typedef enum ucxplain_value_kind {
    UCXPLAIN_VALUE_MISSING, /* of a NULL value */
    UCXPLAIN_VALUE_NULL,
    UCXPLAIN_VALUE_BOOL,
    UCXPLAIN_VALUE_NUMBER,
    UCXPLAIN_VALUE_STRING,
    UCXPLAIN_VALUE_ARRAY,
    UCXPLAIN_VALUE_OBJECT
} ucxplain_value_kind_t;

/* These all take NULL, so a chain of them needs no check in between. */
ucxplain_value_kind_t ucxplain_value_kind(const ucxplain_value_t *value);

/* An object's member; an item of an array or an object. NULL if there is none. */
const ucxplain_value_t *ucxplain_value_get(const ucxplain_value_t *value, const char *key);
const ucxplain_value_t *ucxplain_value_at(const ucxplain_value_t *value, size_t index);
const char *ucxplain_value_key(const ucxplain_value_t *value); /* NULL unless it is a member */

/* Of an array or an object. It is -1 for anything else, so a misspelt key is no empty list. */
ptrdiff_t ucxplain_value_count(const ucxplain_value_t *value);

/* A value of another kind gives NULL, false, NaN or 0. As a size, JSON's null is UCXPLAIN_INF. */
const char *ucxplain_value_string(const ucxplain_value_t *value);
bool ucxplain_value_bool(const ucxplain_value_t *value);
double ucxplain_value_number(const ucxplain_value_t *value);
uint64_t ucxplain_value_bytes(const ucxplain_value_t *value);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
