#!/bin/bash
# A real install in place of the model: the traits of its tables, and policies held against it.
# shellcheck disable=SC2016 # the filters are jq's
. tests/harness.sh

rows='[.tables[].ranges[] | [.min, .description, .traits]]'

test_live_rows_have_the_traits_that_are_predicted() {
    need_ucx 1.22.0
    local job
    for job in 'dgx-h100 --peer intra --mem cuda' 'pcie-gpu-tcp --peer inter --mem cuda' \
        'gh200 --peer inter --remote-mem cuda' 'cpu-ib --peer inter'; do
        read -ra job <<<"--machine $job --json"
        run 0 ucxplain select "${job[@]}" --ucx-prefix "$ucx"
        expect_json '.basis == "live" and all(.tables[].ranges[]; .copies_watched)'
        expect_equal "$(jq -c "$rows" "$out")" "$(ucxplain select "${job[@]}" --ucx 1.22 | jq -c "$rows")"
    done
}

test_a_build_breaks_the_rules_that_the_model_breaks_and_for_its_reasons() {
    need_ucx 1.22.0
    local check=(ucxplain check --policy gpu-zero-copy --machine pcie-gpu-tcp --op get --json)
    local facts='[.violations[] | [.rule, .peer, .min, .max, .explanation]]'
    run 1 "${check[@]}" --ucx-prefix "$ucx"
    expect_json '.basis == "live" and .oracle == "mock-uct" and (.violations | length) > 0'
    expect_equal "$(jq -c "$facts" "$out")" "$("${check[@]}" --ucx 1.22 | jq -c "$facts")"
}

# An overlay moves the model away from the install, as a patch would move the install.
test_a_build_that_differs_from_the_model_is_judged_by_its_own_rows() {
    need_ucx 1.22.0
    printf 'format: 1\nrules: [{protocols: "amo*/mtype", disable: true}]\n' >patch.yaml
    local check=(ucxplain check --policy no-memtype-copy --machine dgx-h100 --peer inter --op amo_fetch
        --mem host --reply-mem cuda --overlay patch.yaml UCX_MEMTYPE_COPY_ENABLE=n)
    run 0 "${check[@]}"
    run 1 "${check[@]}" --ucx-prefix "$ucx"
    expect_out 'on mock UCT, not hardware'
    expect_out 'amo64/fetch/mtype'
    expect_out "this build's table differs from the model's"
}

test_a_copy_that_no_transfer_could_show_leaves_the_rule_undecided() {
    need_ucx 1.18.1
    local check=(ucxplain check --policy no-memtype-copy --machine dgx-h100 --peer inter --op tag_send
        --mem cuda --size 64k..inf)
    run 1 "${check[@]}" --ucx 1.18.1
    run 3 "${check[@]}" --ucx-prefix "$ucx"
    expect_out 'do not show every copy under progress'
}

# cuda_ipc copies under progress when a get has to wait, which on the double it does not.
test_only_mock_uct_can_vouch_for_no_copy() {
    need_ucx 1.22.0
    local check=(ucxplain check --policy no-memtype-copy --machine dgx-h100 --peer intra --mem cuda
        --ucx-prefix "$ucx" --size 1..inf)
    run 1 "${check[@]}" --op get
    run 3 "${check[@]}" --op get --oracle cuda-double UCX_NET_DEVICES=lo
    run 1 "${check[@]}" --op tag_send --oracle cuda-double UCX_NET_DEVICES=lo
}

test_a_rules_own_machine_is_presented_by_the_mock() {
    need_ucx 1.22.0
    printf 'format: 1\nrules:\n  - {name: r, when: {machine: cpu-ib, peer: inter, op: get}, require: {transport: rc_mlx5}}\n' >policy.yaml
    run 0 ucxplain check --policy policy.yaml --ucx-prefix "$ucx" --size 1M --json
    expect_json '.oracle == "mock-uct" and .scope.machines == ["cpu-ib"] and .tables_checked > 0'
}

test_this_host_is_checked_on_its_own_hardware() {
    need_ucx 1.22.0
    run 0 ucxplain check --policy no-gaps --ucx-prefix "$ucx" --mem host --json UCX_NET_DEVICES=lo
    expect_json '.oracle == "host" and .scope.peers == ["intra"] and .tables_checked > 0'
}

test_bad_usage() {
    run 2 ucxplain check --policy no-gaps --oracle mock-uct
    expect_err '--oracle needs --ucx-prefix'
    run 3 ucxplain check --policy no-gaps --machine laptop --ucx-prefix nowhere
    expect_err 'no UCX at nowhere'
}

run_tests "$@"
