/*
 * A subcommand is one file, tools/cli/commands/NAME.c, that defines `const ux_command_t
 * ux_command_NAME`. The Makefile lists them from the file names. Every command also takes --json,
 * --help and --help-all.
 */
#ifndef UX_CLI_COMMAND_H
#define UX_CLI_COMMAND_H

#include "policies/warnings/warnings.h"
#include "tools/cli/options/arguments.h"

/* One run of a command. */
typedef struct ux_call {
    ux_arena_t *arena; /* lives until the command returns */
    ux_arguments_t arguments;
    ux_warnings_t *warnings; /* shown when the command returns, at the latest */
    bool json;               /* --json, or --format json */
} ux_call_t;

/* Prints on standard error those warnings that have not been shown yet. */
void ux_show_warnings(const ux_call_t *call);

/* Prints a JSON document with all the warnings as its member "warnings", and releases it. */
struct json_object;
void ux_print_with_warnings(const ux_call_t *call, struct json_object *document);

#define UX_ANY_NUMBER SIZE_MAX

/* Where `ucxplain --help` lists a command. */
typedef enum ux_command_group {
    UX_GROUP_QUESTIONS,
    UX_GROUP_FIRST, /* the few that most people need */
    UX_GROUP_INPUTS,
    UX_GROUP_LIVE,
    UX_GROUP_STORE
} ux_command_group_t;

typedef struct ux_command {
    const char *name;
    ux_command_group_t group;
    unsigned rank;                 /* the order within the group; equals go by name */
    const char *summary;           /* one line, for the list of commands */
    const char *operands;          /* for the usage line, as in "NAME" or "FILE..."; may be NULL */
    const char *description;       /* for --help: what it does, and what its exit statuses mean */
    const char *example;           /* command lines, separated by newlines */
    const ux_option_t *options[6]; /* tables, such as {own_options, ux_scenario_options} */
    size_t min_operands, max_operands;
    bool takes_settings; /* UCX_NAME=VALUE words */

    /* Options of shared tables whose mark does not fit this command. Each is NULL or ends so. */
    const char *const *common, *const *rare;

    /*
     * Prints its results and returns the exit status. A message in `error` is shown to the user,
     * as JSON too under --json; so a finding that the results already show leaves it empty.
     */
    ux_status_t (*run)(const ux_call_t *call, ux_error_t *error);
} ux_command_t;

/* The whole program, given its commands, which end with NULL. Returns the exit status. */
int ux_cli_main(const ux_command_t *const *commands, int argc, char **argv);

#endif
