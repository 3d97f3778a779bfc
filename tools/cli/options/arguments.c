#include "tools/cli/options/arguments.h"

#include "engine/base/text.h"
#include "policies/spec/text.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* What getopt_long returns for a word that is no option, and for our first long option. */
enum {
    PLAIN_WORD = 1,
    FIRST_LONG_OPTION = 256
};

typedef struct getopt_table {
    struct option *options;
    size_t count;
    const char *letters;
    const char *name_of_letter[FIRST_LONG_OPTION];
} getopt_table_t;

static void parser_add(ux_arena_t *arena, getopt_table_t *parser, const ux_option_t *option)
{
    const int code = FIRST_LONG_OPTION + (int)parser->count;
    *UX_APPEND(arena, parser->options, parser->count) =
        (struct option){option->name, option->value ? required_argument : no_argument, NULL, code};
    const char letter = ux_option_letter(option);
    if (letter) {
        parser->name_of_letter[(unsigned char)letter] = option->name;
        parser->letters =
            ux_format(arena, "%s%c%s", parser->letters, letter, option->value ? ":" : "");
    }
}

/* Any NAME=VALUE counts, so that a misspelt name gets advice instead of passing for a file. */
static bool is_assignment(const char *word)
{
    const char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_') {
        end++;
    }
    return end != word && *end == '=';
}

/* getopt_long accepts abbreviations, which a later option could make ambiguous. */
static bool is_spelled_out(const char *word, const char *name)
{
    return strcspn(word + 2, "=") == strlen(name);
}

static ux_status_t refuse_option(int code, const char *word, ux_error_t *error)
{
    if (code == ':') {
        return ux_fail(error, UX_BAD_INPUT, "option %s needs a value", word);
    }
    if (code == '?' && optopt >= FIRST_LONG_OPTION) {
        return ux_fail(error, UX_BAD_INPUT, "option %.*s takes no value", (int)strcspn(word, "="),
                       word);
    }
    return ux_fail(error, UX_BAD_INPUT, "unknown option %s", word);
}

ux_status_t ux_arguments_parse(ux_arena_t *arena, const ux_option_t *const *tables,
                               bool takes_settings, int argc, char **argv,
                               ux_arguments_t *arguments, ux_error_t *error)
{
    getopt_table_t parser = {.letters = "-:"};
    for (; *tables; tables++) {
        for (const ux_option_t *option = *tables; option->name; option++) {
            parser_add(arena, &parser, option);
        }
    }
    (void)UX_APPEND(arena, parser.options, parser.count);

    ux_arguments_t parsed = {0};
    optind = 0;
    for (;;) {
        const char *word = argv[UX_MAX(optind, 1)];
        const int code = getopt_long(argc, argv, parser.letters, parser.options, NULL);
        if (code == -1) {
            break;
        }
        if (code == PLAIN_WORD) {
            const bool setting = takes_settings && is_assignment(word);
            ux_strings_add(arena, setting ? &parsed.settings : &parsed.operands, word);
            continue;
        }
        const bool is_long = code >= FIRST_LONG_OPTION;
        const char *name =
            is_long ? parser.options[code - FIRST_LONG_OPTION].name : parser.name_of_letter[code];
        if (!name || (is_long && !is_spelled_out(word, name))) {
            return refuse_option(code, word, error);
        }
        *UX_APPEND(arena, parsed.options, parsed.option_count) =
            (ux_given_option_t){name, optarg ? optarg : ""};
    }
    for (int i = optind; i < argc; i++) {
        ux_strings_add(arena, &parsed.operands, argv[i]);
    }
    *arguments = parsed;
    return UX_OK;
}

const char *ux_argument(const ux_arguments_t *arguments, const char *name)
{
    for (size_t i = arguments->option_count; i-- > 0;) {
        if (strcmp(arguments->options[i].name, name) == 0) {
            return arguments->options[i].value;
        }
    }
    return NULL;
}

ux_strings_t ux_argument_list(ux_arena_t *arena, const ux_arguments_t *arguments, const char *name)
{
    ux_strings_t values = {0};
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (strcmp(arguments->options[i].name, name) == 0) {
            ux_strings_add(arena, &values, arguments->options[i].value);
        }
    }
    return values;
}

ux_strings_t ux_argument_items(ux_arena_t *arena, const ux_arguments_t *arguments, const char *name)
{
    const ux_strings_t values = ux_argument_list(arena, arguments, name);
    return values.count ? ux_strings_split(arena, ux_strings_join(arena, &values, ","), ',')
                        : values;
}

typedef struct dashed {
    char text[64];
} dashed_t;

static dashed_t dashed(const char *name)
{
    dashed_t option;
    snprintf(option.text, sizeof(option.text), "--%s", name);
    return option;
}

ux_status_t ux_argument_number(const ux_arguments_t *arguments, const char *name, uint64_t min,
                               uint64_t max, uint64_t *number, ux_error_t *error)
{
    const char *text = ux_argument(arguments, name);
    return text ? ux_parse_number(dashed(name).text, text, min, max, number, error) : UX_OK;
}

ux_status_t ux_argument_choice(const ux_arguments_t *arguments, const char *name,
                               const char *const *choices, int *index, ux_error_t *error)
{
    const char *value = ux_argument(arguments, name);
    return value ? ux_choose(dashed(name).text, value, choices, index, error) : UX_OK;
}

const char *ux_first_option(const ux_arguments_t *arguments, const ux_option_t *options)
{
    while (options->name != NULL && ux_argument(arguments, options->name) == NULL) {
        options++;
    }
    return options->name;
}

const char *ux_command_line(ux_arena_t *arena, const char *command, const ux_arguments_t *arguments,
                            const char *const *left_out)
{
    ux_strings_t words = {0};
    ux_strings_addf(arena, &words, "ucxplain %s", command);
    for (size_t i = 0; i < arguments->option_count; i++) {
        const ux_given_option_t *option = &arguments->options[i];
        if (left_out == NULL || ux_name_index(left_out, option->name) < 0) {
            ux_strings_addf(arena, &words, *option->value ? "--%s %s" : "--%s", option->name,
                            ux_shell_word(arena, option->value));
        }
    }
    const ux_strings_t rest[] = {arguments->settings, arguments->operands};
    for (size_t list = 0; list < UX_COUNT(rest); list++) {
        for (size_t i = 0; i < rest[list].count; i++) {
            ux_strings_add(arena, &words, ux_shell_word(arena, rest[list].items[i]));
        }
    }
    return ux_strings_join(arena, &words, " ");
}
