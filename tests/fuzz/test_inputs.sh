#!/bin/bash
. tests/harness.sh

test_no_kept_input_breaks_its_parser() {
    local target name
    for target in "$root"/tests/fuzz/fuzz_*.c; do
        name=$(basename "$target" .c)
        run 0 "$build/fuzz/replay-${name#fuzz_}" "$root/tests/fuzz/inputs/${name#fuzz_}"/*
    done
}

run_tests "$@"
