#include "tools/cli/help.h"

#include "engine/base/vocabulary.h"
#include "tools/formats/render/style.h"

#include <string.h>

enum {
    PAGE_WIDTH = 100,
    SUMMARY_COLUMN = 13,
    HELP_COLUMN = 30
};

/* Continues a line that has reached `margin`, breaking at spaces and at the text's newlines. */
static void print_wrapped(FILE *stream, const char *text, int margin)
{
    int column = margin;
    while (*text) {
        const int length = (int)strcspn(text, " \n");
        if (column > margin) {
            const bool fits = column + 1 + length <= PAGE_WIDTH;
            fprintf(stream, "%c%*s", fits ? ' ' : '\n', fits ? 0 : margin, "");
            column = fits ? column + 1 : margin;
        }
        column += fprintf(stream, "%.*s", length, text);
        text += length;
        if (*text == '\n' && text[1]) {
            fprintf(stream, "\n%*s", margin, "");
            column = margin;
        }
        text += *text != '\0';
    }
    fputc('\n', stream);
}

static void print_option(ux_arena_t *arena, FILE *stream, const ux_option_t *option)
{
    const char short_form = ux_option_letter(option);
    const char *letter = short_form ? ux_format(arena, "-%c, ", short_form) : "";
    const char *usage =
        ux_format(arena, "  %s--%s %s", letter, option->name, option->value ? option->value : "");
    if (strlen(usage) >= HELP_COLUMN) {
        fprintf(stream, "%s\n", usage);
        usage = "";
    }
    fprintf(stream, "%-*s", HELP_COLUMN, usage);
    print_wrapped(stream, option->help, HELP_COLUMN);
}

static void print_group(ux_arena_t *arena, FILE *stream, const char *title,
                        ux_command_group_t group, const ux_command_t *const *commands)
{
    fprintf(stream, "\n%s:\n", title);
    for (unsigned rank = 0, last = 0; rank <= last; rank++) {
        for (size_t i = 0; commands[i] != NULL; i++) {
            const ux_command_t *command = commands[i];
            last = UX_MAX(last, command->rank);
            if (command->group == group && command->rank == rank) {
                const char *name = ux_format(arena, "  %-*s", SUMMARY_COLUMN - 2, command->name);
                fputs(ux_styled(arena, stream, UX_STYLE_BOLD, name), stream);
                print_wrapped(stream, command->summary, SUMMARY_COLUMN);
            }
        }
    }
}

void ux_print_overview(ux_arena_t *arena, FILE *stream, const ux_command_t *const *commands)
{
    fputs("Usage: ucxplain COMMAND [options] [UCX_NAME=VALUE ...]\n\n"
          "Says which protocol UCX picks for each operation, memory type and message size.\n",
          stream);
    print_group(arena, stream, "Start with these", UX_GROUP_FIRST, commands);
    print_group(arena, stream, "Ask more", UX_GROUP_QUESTIONS, commands);
    print_group(arena, stream, "Bring your own machines and jobs", UX_GROUP_INPUTS, commands);
    print_group(arena, stream, "Run a real UCX", UX_GROUP_LIVE, commands);
    print_group(arena, stream, "Keep results", UX_GROUP_STORE, commands);
    fputs(
        "\nExample:\n"
        "  ucxplain diagnose job.log deployment.yaml\n"
        "  ucxplain select --op tag_send UCX_RNDV_THRESH=16k\n\n"
        "Exit status: 0 fine, 1 a finding, 2 bad usage or input, 3 could not check.\n"
        "'ucxplain COMMAND --help' describes a command; 'ucxplain --version' gives the version.\n",
        stream);
}

static bool is_among(const char *const *names, const ux_option_t *option)
{
    return names != NULL && ux_name_index(names, option->name) >= 0;
}

static bool is_common(const ux_command_t *command, const ux_option_t *option)
{
    return option->marks & UX_RARE ? is_among(command->common, option)
                                   : !is_among(command->rare, option);
}

void ux_print_help(ux_arena_t *arena, FILE *stream, const ux_command_t *command,
                   const ux_option_t *const *tables, bool all)
{
    fprintf(stream, "Usage: ucxplain %s [options]%s%s%s\n\n", command->name,
            command->operands ? " " : "", command->operands ? command->operands : "",
            command->takes_settings ? " [UCX_NAME=VALUE ...]" : "");
    print_wrapped(stream, command->description ? command->description : command->summary, 0);
    fputs("\nOptions:\n", stream);
    bool left_out = false;
    for (size_t i = 0; tables[i] != NULL; i++) {
        fputs(all && i > 0 ? "\n" : "", stream);
        for (const ux_option_t *option = tables[i]; option->name; option++) {
            if (all || is_common(command, option)) {
                print_option(arena, stream, option);
            } else {
                /* The last table's rare options are those that ask for help. */
                left_out |= tables[i + 1] != NULL;
            }
        }
    }
    if (left_out) {
        print_option(arena, stream,
                     &(ux_option_t){"help-all", NULL, "Show the rarer options too", 0});
    }
    if (command->example) {
        const ux_strings_t lines = ux_strings_split(arena, command->example, '\n');
        fprintf(stream, "\nExample:\n  %s\n", ux_strings_join(arena, &lines, "\n  "));
    }
}
