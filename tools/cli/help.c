#include "tools/cli/help.h"

#include "tools/formats/render/grid.h"

#include <string.h>

enum {
    PAGE_WIDTH = 100,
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
    const char *letter = option->letter ? ux_format(arena, "-%c, ", option->letter) : "";
    const char *usage =
        ux_format(arena, "  %s--%s %s", letter, option->name, option->value ? option->value : "");
    if (strlen(usage) >= HELP_COLUMN) {
        fprintf(stream, "%s\n", usage);
        usage = "";
    }
    fprintf(stream, "%-*s", HELP_COLUMN, usage);
    print_wrapped(stream, option->help, HELP_COLUMN);
}

void ux_print_overview(ux_arena_t *arena, FILE *stream, const ux_command_t *const *commands)
{
    fputs("Usage: ucxplain COMMAND [options] [UCX_NAME=VALUE ...]\n\n"
          "Says which protocol UCX picks for each operation, memory type and message size.\n\n"
          "Commands:\n",
          stream);
    ux_grid_t grid = {.arena = arena, .columns = "ll", .indent = 2};
    for (; *commands; commands++) {
        ux_grid_add(&grid, UX_STYLE_BOLD, (*commands)->name);
        ux_grid_add(&grid, UX_STYLE_PLAIN, (*commands)->summary);
    }
    ux_grid_print(&grid, stream);
    fputs(
        "\nExample:\n"
        "  ucxplain select --op tag_send UCX_RNDV_THRESH=16k\n\n"
        "Exit status: 0 fine, 1 a finding, 2 bad usage or input, 3 could not check.\n"
        "'ucxplain COMMAND --help' describes a command; 'ucxplain --version' gives the version.\n",
        stream);
}

void ux_print_help(ux_arena_t *arena, FILE *stream, const ux_command_t *command,
                   const ux_option_t *const *tables)
{
    fprintf(stream, "Usage: ucxplain %s [options]%s%s%s\n\n", command->name,
            command->operands ? " " : "", command->operands ? command->operands : "",
            command->takes_settings ? " [UCX_NAME=VALUE ...]" : "");
    print_wrapped(stream, command->description ? command->description : command->summary, 0);
    fputs("\nOptions:", stream);
    for (; *tables; tables++) {
        fputc('\n', stream);
        for (const ux_option_t *option = *tables; option->name; option++) {
            print_option(arena, stream, option);
        }
    }
    if (command->example) {
        const ux_strings_t lines = ux_strings_split(arena, command->example, '\n');
        fprintf(stream, "\nExample:\n  %s\n", ux_strings_join(arena, &lines, "\n  "));
    }
}
