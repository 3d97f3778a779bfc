#!/bin/bash
. tests/harness.sh

commands() {
    basename -s .c "$root"/tools/cli/commands/*.c
}

test_the_overview_leads_with_five_commands_and_has_each_once() {
    run 0 ucxplain --help
    expect_equal "$(sed -n '/^Start with/,/^$/s/^  \(\w*\) .*/\1/p' "$out" | xargs)" \
        "diagnose select explain diff check"
    expect_equal "$(sed -n '/^Example:/q; s/^  \(\w\+\) .*/\1/p' "$out" | sort)" "$(commands | sort)"
}

test_a_commands_help_fits_a_screen() {
    local command
    for command in $(commands); do
        run 0 ucxplain "$command" --help
        (($(wc -l <"$out") <= 42)) || fail "it has $(wc -l <"$out") lines"
    done
}

test_rare_options_are_behind_help_all() {
    run 0 ucxplain select --help
    expect_out "--machine MACHINE"
    expect_out --help-all
    expect_absent --worker-id
    run 0 ucxplain select --help-all
    expect_out --worker-id
    run 0 ucxplain list -h
    expect_absent --help-all
    run 0 ucxplain help diff
    expect_out "--to-ucx 1.22"
    expect_absent --to-ppn
}

test_a_command_can_overrule_a_shared_option() {
    run 0 ucxplain tune --help
    expect_out "--launcher COMMAND"
    expect_absent "--machine MACHINE"
    run 0 ucxplain select --help
    expect_absent --launcher
}

test_help_all_has_every_released_option() {
    local command options option help
    while read -r command options; do
        help=$(ucxplain "$command" --help-all)
        for option in $options; do
            [[ $help == *" ${option%=}"[\ ,]* ]] || fail "$command lacks $option"
        done
    done <"$root/tests/compatibility/0.1.0/options.txt"
}

test_a_mistyped_command_gets_the_nearest_one() {
    run 2 ucxplain selct
    expect_err "did you mean 'select'"
}

run_tests "$@"
