#!/bin/bash
# The campaign's own judgements: what is slow, and what counts as found.
. tests/harness.sh

# Usage: expect_slow_paths KINDS WORD...
expect_slow_paths() {
    run 0 "$build/tests/diagnosis/write_log" --oracle=mock-uct "--ucx-prefix=$ucx" \
        --machine=dgx-h100 --mem=cuda UCX_PROTO_INFO=y "${@:2}"
    expect_equal "$(awk -v from=1048576 -f "$root/tests/diagnosis/slow_paths.awk" "$out" | xargs)" "$1"
}

test_tells_each_slow_path_in_both_layouts_of_a_table() {
    local release
    for release in 1.19.1 1.22.0; do
        need_ucx "$release"
        expect_slow_paths "" --preset=nixl --op=get --set=nics=0 # its host tables have TCP
        expect_slow_paths nic --op=get --apart=gpus
        expect_slow_paths "emulation tcp" --op=put --peer=inter --set=nics=0
        expect_slow_paths staging --op=tag_send --peer=inter --set=gpudirect=false
        expect_slow_paths copy --op=tag_send --peer=inter UCX_RNDV_THRESH=inf
        expect_slow_paths error --op=put UCX_TLS=cuda_ipc,cuda_copy
    done
}

# Usage: score STATUS CHANGE
# Scores 50 jobs whose answers are right, after a jq filter has changed the list.
score() {
    jq -n 'def finding($severity; $keys): {$severity, causes: [{key: $keys[], exact: true}]};
        [range(50) | {kind: "pods", key: "apart", log: "job\(.)", seconds: 1, peak: 2048} |
            . + {faulty: true, status: 1, findings: [finding("error"; ["mem", "ucx"]),
                finding("note"; ["cma"]), finding("warning"; ["ucx", "apart"])]},
            . + {faulty: false, status: 0, findings: []}] | '"$2" >answers
    run "$1" jq --raw-output --from-file "$root/tests/diagnosis/score.jq" answers
}

test_passes_with_the_cause_third_among_distinct_keys() {
    score 0 '.[range(0; 10; 2)].key = "nics"'
    expect_out "90.0%"
    expect_out "job4  pods: nics is not among [mem, ucx, apart]"
}

test_fails_at_each_goal() {
    score 1 '.[range(0; 12; 2)].findings[1].severity = "warning"'
    expect_err "among the first three in 90%"
    score 1 '.[0].status = 0'
    expect_err "no all-clear"
    score 1 '.[1].status = 1'
    expect_err "under 2%"
    score 1 '.[1].status = 139'
    expect_err "an answer for every log"
}

run_tests "$@"
