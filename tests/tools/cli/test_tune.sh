#!/bin/bash
# No test here depends on what turns out to be faster; tests/tools/live/tune checks the verdicts.
. tests/harness.sh

export_loopback() {
    need_ucx 1.22.0
    export UCX_NET_DEVICES=lo
}

test_measures_both_sides_of_a_threshold_and_stores_the_times() {
    export_loopback
    UCXPLAIN_PROGRESS=0 run 0 ucxplain tune --ucx-prefix "$ucx" --sizes 4K,6000 --rounds 6 --min-gain 1000 --json
    expect_json '.basis == "live" and .rounds == 6'
    expect_json '[.comparisons[] | [.size, .usual.protocol, .rival.protocol]] |
        index([[4096, "egr/single/bcopy", "tag/rndv"]]) != null and
        index([[6000, "tag/rndv", "egr/single/bcopy"]]) != null'
    expect_json 'all(.comparisons[] | .speedup, .usual.seconds, .rival.seconds;
        0 < .low and .low <= .median and .median <= .high)'
    expect_err '] 1 of '
    local count
    count=$(jq '2 * (.comparisons + .confirmation | length)' "$out")
    expect_equal "$(sqlite3 .local/share/ucxplain/store.db \
        "SELECT count(*) FROM v_measurements WHERE run = 'tune' AND samples = 6")" "$count"
}

test_times_each_kind_of_operation() {
    export_loopback
    run 0 ucxplain tune --ucx-prefix "$ucx" --sizes 64,8K --rounds 6 --db own.db --save first \
        --table am_send:flags=multi --table put:remote-allocated UCX_TLS=posix,cma \
        UCX_PROTOS='^*rndv'
    expect_out 'active message by ucp_am_send*(multi) from host memory (burst)'
    expect_equal "$(sqlite3 own.db "SELECT group_concat(op, ' ') FROM
        (SELECT DISTINCT op FROM v_measurements WHERE run = 'first' ORDER BY op)")" \
        'am_send put'
}

test_reports_settings_that_ucx_refuses() {
    export_loopback
    run 1 ucxplain tune --ucx-prefix "$ucx" UCX_RNDV_THRESH=soon
    expect_err "Invalid value for RNDV_THRESH: 'soon'"
}

test_refuses_what_it_cannot_measure() {
    run 3 ucxplain tune --ucx-prefix nowhere
    run 2 ucxplain tune --rounds 5
    run 2 ucxplain tune --sizes 8K,0
    expect_err "'0' is no size"
    run 2 ucxplain tune --machine dgx-h100
    expect_err '--machine does not apply'
    run 2 ucxplain tune --oracle mock-uct
    expect_err 'a time on a mock'
    export_loopback
    run 2 ucxplain tune --ucx-prefix "$ucx" --op amo_post
    expect_err 'cannot tune amo_post'
    run 2 ucxplain tune --ucx-prefix "$ucx" --op put --features t
    [[ ! -e .local ]] || fail "a refused run made a store"
}

run_tests "$@"
