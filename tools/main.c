/* The ucxplain command. */
#include "tools/cli/all_commands.h"

int main(int argc, char **argv)
{
    return ux_cli_main(ux_all_commands, argc, argv);
}
