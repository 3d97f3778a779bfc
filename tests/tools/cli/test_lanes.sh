#!/bin/bash
# Rows hold all their lanes, though UCX cuts their text at 127 characters.
. tests/harness.sh

inputs=$root/tests/tools/cli/lanes
log=$inputs/log_cut_lanes.log
eight_rails=(--machine dgx-h100 --preset nixl --peer inter --op put UCX_MAX_RMA_RAILS=8)
# The log and the stored run are of such a node whose rails are numbered in a row.
eight_rails+=(--set=nics.mlx5_{1,2,7,8}"=absent")
for rail in {1..7}; do
    eight_rails+=(--set "nics.$rail.name=mlx5_$rail")
done

# Usage: judge_log STATUS LINE... [-- OPTION...]
# Checks the log, whose last row shows four lanes of eight, against one rule with these lines.
judge_log() {
    local status=$1
    printf 'rules:\n  - name: r\n' >p.yaml
    shift
    while (($# > 0)) && [[ $1 != -- ]]; do
        printf '    %s\n' "$1" >>p.yaml
        shift
    done
    run "$status" ucxplain check --policy p.yaml --log "$log" "${@:2}"
}

test_json_has_the_lanes_beyond_the_cut() {
    run 0 ucxplain select "${eight_rails[@]}" --json
    expect_json '.tables[0].ranges[-1] | (.config | length) == 127 and (has("lanes_cut") | not) and
        (.lanes | length) == 8 and ([.lanes[].share] | add) == 100'
    local predicted
    predicted=$(jq -c '.tables[0].ranges[-1].lanes[:4]' "$out")
    run 0 ucxplain import "$log" --json
    expect_json ".tables[0].ranges[-1] | .lanes_cut and .lanes == $predicted"
    expect_json '.tables[0].ranges[0] | (has("lanes_cut") | not) and
        .lanes == [{transport: "rc_mlx5", device: "mlx5_0:1", path: 0, share: 100}]'
}

test_the_engine_and_the_text_give_the_same_lanes() {
    local machine peer lanes='[.tables[].ranges[] | [.config, .lanes]] | unique'
    for machine in laptop dgx-h100 efa-h100 'cpu-ib --set xpmem=true'; do
        for peer in self intra inter; do
            # shellcheck disable=SC2086
            set -- --machine $machine --peer "$peer" --op tag_send,put,get,amo_post,rndv_recv
            ucxplain select "$@" --format ucx >a.log
            expect_equal "$(ucxplain import a.log --json | jq -c "$lanes")" \
                "$(ucxplain select "$@" --json | jq -c "$lanes")"
        done
    done
}

test_a_live_table_has_lanes() {
    need_ucx 1.22.0
    run 0 ucxplain select --ucx-prefix "$ucx" "${eight_rails[@]}" --json
    expect_json '.tables[0].ranges | .[0].lanes[0].device == "mlx5_0:1" and .[-1].lanes_cut and
        (.[-1].lanes | length) == 4'
}

test_a_prediction_is_judged_by_all_its_lanes() {
    run 1 ucxplain check --policy "$inputs/policy_not_mlx5_3.yaml" "${eight_rails[@]}"
    expect_out 'uses mlx5_3:1'
    run 0 ucxplain check --policy "$inputs/policy_eight_rails.yaml" "${eight_rails[@]}"
}

test_cut_lanes_give_no_verdict() {
    run 3 ucxplain check --policy "$inputs/policy_eight_rails.yaml" --log "$log"
    expect_out 'cannot be judged'
    expect_absent 'rails,'
    judge_log 3 'forbid: {device: mlx5_3}' -- --json
    expect_json '(.passed | not) and .violations == [] and .rules[0].outcome == "undecided"'
    judge_log 3 'require: {transport: rc}' -- --strict
    expect_out 'Undecided'
    judge_log 3 'require: {rails: 1..6}' -- --format junit
    expect_out '<error'
    judge_log 0 'forbid: {device: mlx5_3}' 'severity: warning'
    expect_out 'undecided r'
    judge_log 3 'forbid: {device: mlx5_3}' 'severity: warning' -- --strict
}

test_cut_lanes_give_the_verdicts_that_they_prove() {
    judge_log 1 'forbid: {device: mlx5_2}'
    judge_log 1 'require: {rails: 1..4}'
    expect_out 'uses at least 5 rails, more than 4'
    judge_log 0 'when: {size: 1M..inf}' 'require: {rails: 5..}'
    judge_log 3 'when: {size: 1M..inf}' 'require: {rails: 6..}'
    judge_log 0 'when: {size: 1M..inf}' 'forbid: {rails: 1..4}'
    judge_log 0 'forbid: {trait: emulated}'
    judge_log 0 'forbid: {device: mlx5_3}' 'except: [{when: {size: 4k..inf}, reason: known}]'
    judge_log 3 'forbid: {device: mlx5_3}' 'except: [{when: {size: 1M..inf}, reason: known}]'
}

test_diff_sees_a_change_beyond_the_cut() {
    local job=(--machine efa-h100 --preset nixl --peer inter --op put UCX_MAX_RMA_RAILS=8)
    local change=UCX_NET_DEVICES=^rdmap99s0:1
    local beyond='.changes | length == 1 and (.[0] | .severity == "lanes" and
        .before.config == .after.config and .before.lanes[7].device == "rdmap99s0:1" and
        .after.lanes[7].device == "rdmap113s0:1")'
    run 1 ucxplain diff "${job[@]}" --to "$change" --json
    expect_json "$beyond"
    ucxplain select "${job[@]}" --json --save a >a.json
    ucxplain select "${job[@]}" "$change" --json --save b >b.json
    run 1 ucxplain diff a b --json
    expect_json "$beyond"
    run 1 ucxplain diff a.json b.json --json
    expect_json "$beyond"

    jq 'del(.spec, .tables[].ranges[].lanes)' a.json >text_only.json
    run 0 ucxplain diff text_only.json b.json
    jq '.tables[0].ranges[0].lanes[0].share = 101' a.json >bad.json
    run 2 ucxplain diff bad.json b.json
    expect_err 'lanes[0]: "share"'
}

test_the_store_keeps_lanes_and_reads_those_of_old_runs() {
    local policy=$inputs/policy_eight_rails.yaml
    cp "$root/tests/db/fixtures/version2.db" old.db
    run 0 ucxplain check --policy "$policy" --run rails --db old.db # its job is predicted again
    ucxplain select "${eight_rails[@]}" --save new --db old.db
    ucxplain merge old.db --db merged.db
    run 0 ucxplain check --policy "$policy" --run new --db merged.db
    run 0 ucxplain show rails --db merged.db --json
    expect_json '.tables[0].ranges[-1] | .lanes_cut and (.lanes | length) == 4'
    run 0 ucxplain diff rails new --db merged.db
}

run_tests "$@"
