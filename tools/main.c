/* The ucxplain command. commands.h is generated from the file names in tools/commands. */
#include "tools/cli/command.h"

#include "commands.h"

#define DECLARE(name) extern const ux_command_t ux_command_##name;
#define ADDRESS(name) &ux_command_##name,

UX_EACH_COMMAND(DECLARE)

int main(int argc, char **argv)
{
    static const ux_command_t *const commands[] = {UX_EACH_COMMAND(ADDRESS) NULL};
    return ux_cli_main(commands, argc, argv);
}
