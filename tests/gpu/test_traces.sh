#!/bin/bash
# Traces of transfers on a real GPU, against what UCX logged in the same runs.
. tests/harness.sh
. tests/gpu/fixtures.sh

unpack() {
    tar -xzf "$gpu_fixtures/h100-again/traces.tar.gz"
    gzip -dc "$gpu_fixtures/h100-again/machines/lo-1.22.0.json.gz" >machine.json
}

test_each_trace_gives_the_row_that_was_logged() {
    local trace checked=0
    unpack
    for trace in traces/*/; do
        run 0 ucxplain workload "$trace" --machine machine.json --json
        expect_json '.protocols | length == 1'
        grep -qF -- "$(jq -r '.protocols[0].description' "$out") " "${trace%/}.log.init" ||
            fail "$trace: UCX logged no such row"
        checked=$((checked + 1))
    done
    expect_equal "$checked" 26
}

# With VMM memory the sender's row looks healthy, and only the receiver's shows the staging.
test_a_trace_of_messages_gets_the_verdict_of_its_logs() {
    local trace logged problems='[.findings[] | select(.severity != "note").summary]'
    unpack
    for trace in traces/tag_*/; do
        cat "${trace%/}".log.{init,target} >both.log
        logged=$(ucxplain diagnose both.log --json | jq -c "$problems" || true)
        ucxplain diagnose "$trace" machine.json --json >"$out" || true
        expect_json "$problems == $logged"
    done
    run 1 ucxplain diagnose traces/tag_torch-expandable machine.json --json
    expect_json '.findings[0].causes[0].key == "allocation"'
    run 0 ucxplain workload traces/tag_torch-expandable --machine machine.json
    expect_err 'the peer will not use it'
    run 0 ucxplain workload traces/tag_torch --machine machine.json
    expect_absent 'the peer will not use it'
}

run_tests "$@"
