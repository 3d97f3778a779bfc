#!/bin/bash
# The directions that docs/architecture.md gives.
. tests/harness.sh

readonly layers=(engine policies db mock tools/formats tools/live tools/lib tools/cli tests)

test_a_layer_uses_only_those_before_it() {
    local i later
    cd "$root"
    for ((i = 0; i + 1 < ${#layers[@]}; i++)); do
        later=$(IFS='|' && echo "${layers[*]:i+1}")
        run 1 grep -rnE "^#include \"($later)/" "${layers[i]}"
    done
}

# Usage: expect_no_circle LAYER FOLDER, where the folder is one that the layer is known to have.
expect_no_circle() {
    cd "$root"
    grep -rE "^#include \"$1/" "$1"/*/ | sed -E "s|^$1/([^/]*)/.*\"$1/([^/]*)/.*|\1 \2|" >"$HOME/uses"
    run 0 tsort "$HOME/uses"
    expect_out "$2"
}

test_no_folders_of_a_layer_use_each_other_in_a_circle() {
    expect_no_circle engine lanes
    expect_no_circle tools/formats yaml
    expect_no_circle tools/live validate
}

test_the_engine_keeps_to_itself() {
    cd "$root"
    run 1 grep -rnE '\b(getenv|exit|f?printf|f?puts|fopen)\(|"1\.[0-9]{2}|"(egr|rndv|put|get|amo[0-9]*)/' \
        --include="*.c" engine
}

test_tools_has_only_the_layers_and_the_build() {
    cd "$root/tools"
    expect_equal "$(echo *)" "build cli formats lib live"
}

# The probe, ucxplain-node, the tracer and the mocks are programs of their own, or run in another.
test_only_the_command_line_knows_of_arguments_and_standard_streams() {
    local pattern='\b(ux_arguments_t|ux_call_t|ux_argument\w*\(|getopt\w*\(|ux_warn\(|stdout[,)]|stderr[,)]|(printf|puts|putchar|perror)\()'
    cd "$root"
    run 0 grep -rlE "$pattern" tools/cli
    run 1 grep -rnE "$pattern" --include='*.[ch]' --exclude-dir=probe --exclude-dir=preload \
        --exclude=verbs_enter.c engine policies db tools/formats tools/live tools/lib
}

test_judgements_touch_no_file_and_no_environment() {
    cd "$root"
    run 1 grep -rnE '\b(getenv|fopen|open|stat|access|scandir|exit) ?\("?[a-z]*[,)"]|\benviron\b[,)]|\bFILE \*' \
        --include='*.[ch]' policies
}

test_no_type_name_means_two_things() {
    cd "$root"
    grep -rhoE '^\} \w+_t;' engine policies db mock tools | sort >"$HOME/types"
    grep -qF ux_table_t "$HOME/types"
    expect_equal "$(uniq -d "$HOME/types")" ""
}

run_tests "$@"
