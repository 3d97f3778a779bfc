/* A command line after parsing, and typed access to its options. */
#ifndef UX_CLI_OPTIONS_ARGUMENTS_H
#define UX_CLI_OPTIONS_ARGUMENTS_H

#include "engine/base/arena.h"
#include "engine/base/error.h"
#include "engine/base/numbers.h"
#include "engine/base/strings.h"

/* A mark for an option that --help leaves to --help-all. It lies above every letter. */
enum {
    UX_RARE = 1 << 8
};

/* One row gives both the parser's entry and the help line. A table ends with {0}. */
typedef struct ux_option {
    const char *name;  /* without the dashes */
    const char *value; /* what help calls the value ("FILE"); NULL for a switch */
    const char *help;
    unsigned marks; /* the letter of its short form, UX_RARE, both or 0 */
} ux_option_t;

/* Its short form, or 0. */
static inline char ux_option_letter(const ux_option_t *option)
{
    return (char)(option->marks % UX_RARE);
}

typedef struct ux_given_option {
    const char *name;
    const char *value; /* "" for a switch */
} ux_given_option_t;

typedef struct ux_arguments {
    ux_given_option_t *options; /* in the order given */
    size_t option_count;
    ux_strings_t settings; /* the UCX_NAME=VALUE words */
    ux_strings_t operands; /* all other words, and every word after "--" */
} ux_arguments_t;

/* `tables` ends with NULL. With `takes_settings`, NAME=VALUE words are settings, not operands. */
ux_status_t ux_arguments_parse(ux_arena_t *arena, const ux_option_t *const *tables,
                               bool takes_settings, int argc, char **argv,
                               ux_arguments_t *arguments, ux_error_t *error);

/* The last value given for an option, or NULL if it was not given. */
const char *ux_argument(const ux_arguments_t *arguments, const char *name);

/* Every value given for an option, in order. */
ux_strings_t ux_argument_list(ux_arena_t *arena, const ux_arguments_t *arguments, const char *name);

/* The same, with each value split at its commas. */
ux_strings_t ux_argument_items(ux_arena_t *arena, const ux_arguments_t *arguments,
                               const char *name);

/* These two leave the result alone when the option was not given. `choices` ends with NULL. */
ux_status_t ux_argument_number(const ux_arguments_t *arguments, const char *name, uint64_t min,
                               uint64_t max, uint64_t *number, ux_error_t *error);
ux_status_t ux_argument_choice(const ux_arguments_t *arguments, const char *name,
                               const char *const *choices, int *index, ux_error_t *error);

/* The name of the first of these options that was given, or NULL. */
const char *ux_first_option(const ux_arguments_t *arguments, const ux_option_t *options);

/* "ucxplain COMMAND ARGUMENTS", quoted for a POSIX shell, less the options in a list that ends with
 * NULL. */
const char *ux_command_line(ux_arena_t *arena, const char *command, const ux_arguments_t *arguments,
                            const char *const *left_out);

#endif
