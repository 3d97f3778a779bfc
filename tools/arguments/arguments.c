#include "tools/arguments/arguments.h"

#include "engine/base/vocabulary.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What getopt_long returns for a word that is no option, and for our first long option. */
enum {
    PLAIN_WORD = 1,
    FIRST_LONG_OPTION = 256
};

typedef struct parser {
    struct option *options;
    size_t count;
    const char *letters;
    const char *name_of_letter[FIRST_LONG_OPTION];
} parser_t;

static void parser_add(ux_arena_t *arena, parser_t *parser, const ux_option_t *option)
{
    const int code = FIRST_LONG_OPTION + (int)parser->count;
    *UX_APPEND(arena, parser->options, parser->count) =
        (struct option){option->name, option->value ? required_argument : no_argument, NULL, code};
    if (option->letter) {
        parser->name_of_letter[(unsigned char)option->letter] = option->name;
        parser->letters =
            ux_format(arena, "%s%c%s", parser->letters, option->letter, option->value ? ":" : "");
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
    parser_t parser = {.letters = "-:"};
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
        ux_arguments_add(arena, &parsed, name, optarg ? optarg : "");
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

ux_status_t ux_argument_number(const ux_arguments_t *arguments, const char *name, uint64_t min,
                               uint64_t max, uint64_t *number, ux_error_t *error)
{
    const char *text = ux_argument(arguments, name);
    return text ? ux_parse_number(name, text, min, max, number, error) : UX_OK;
}

ux_status_t ux_parse_number(const char *option, const char *text, uint64_t min, uint64_t max,
                            uint64_t *number, ux_error_t *error)
{
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < min || value > max) {
        return ux_fail(error, UX_BAD_INPUT,
                       "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                       option, min, max, text);
    }
    *number = value;
    return UX_OK;
}

ux_status_t ux_choose(const char *option, const char *value, const char *const *choices, int *index,
                      ux_error_t *error)
{
    const int found = ux_name_index(choices, value);
    if (found >= 0) {
        *index = found;
        return UX_OK;
    }
    ux_fail(error, UX_BAD_INPUT, "--%s: unknown value '%.200s'; choose from", option, value);
    for (size_t i = 0; choices[i]; i++) {
        ux_fail(error, UX_BAD_INPUT, "%s%s %s", error->message, i ? "," : "", choices[i]);
    }
    return UX_BAD_INPUT;
}

ux_status_t ux_argument_choice(const ux_arguments_t *arguments, const char *name,
                               const char *const *choices, int *index, ux_error_t *error)
{
    const char *value = ux_argument(arguments, name);
    return value ? ux_choose(name, value, choices, index, error) : UX_OK;
}

static ux_strings_t strings_copy(ux_arena_t *arena, const ux_strings_t *strings)
{
    ux_strings_t copy = {0};
    for (size_t i = 0; i < strings->count; i++) {
        ux_strings_add(arena, &copy, strings->items[i]);
    }
    return copy;
}

ux_arguments_t ux_arguments_copy(ux_arena_t *arena, const ux_arguments_t *arguments)
{
    ux_arguments_t copy = {.settings = strings_copy(arena, &arguments->settings),
                           .operands = strings_copy(arena, &arguments->operands)};
    for (size_t i = 0; i < arguments->option_count; i++) {
        ux_arguments_add(arena, &copy, arguments->options[i].name, arguments->options[i].value);
    }
    return copy;
}

void ux_arguments_add(ux_arena_t *arena, ux_arguments_t *arguments, const char *name,
                      const char *value)
{
    *UX_APPEND(arena, arguments->options, arguments->option_count) =
        (ux_given_option_t){name, value};
}

void ux_arguments_remove(ux_arguments_t *arguments, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (strcmp(arguments->options[i].name, name) != 0) {
            arguments->options[kept++] = arguments->options[i];
        }
    }
    arguments->option_count = kept;
}
