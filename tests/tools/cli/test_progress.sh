#!/bin/bash
# Long work shows how far it is, on standard error alone. UCXPLAIN_PROGRESS=0 makes all work long.
. tests/harness.sh

# Usage: expect_progress STATUS UNIT COMMAND ARGUMENT...
expect_progress() {
    run "$1" ucxplain "${@:3}"
    expect_absent "$3: ["
    cp "$out" quiet
    UCXPLAIN_PROGRESS=0 run "$1" ucxplain "${@:3}"
    grep -qE "^$3: (\[[#.]{30}\] [0-9]+ of )?[0-9]+ $2\$" "$err" || fail "no progress in $2"
    cmp "$out" quiet
}

test_each_long_command_shows_progress() {
    expect_progress 0 scenarios check --machine dgx-h100 --policy gpu-zero-copy
    expect_progress 1 "pairs of GPUs" diff --machine pcie-gpu-tcp --op get --all --to UCX_TLS=tcp,cuda_copy
    expect_progress 1 nodes fleet cpu-ib laptop
    expect_progress 0 "scenarios tried" fix --machine cpu-ib --peer inter --policy no-tcp-fallback UCX_TLS=tcp
    expect_progress 0 scenarios sweep --machine laptop --op tag_send --jobs 1 --vary 'UCX_TCP_KEEPCNT=1..2000'
    expect_progress 0 protocols protocols 'put/*'
    head -n 4 "$root/tests/recordings/mock-uct-1.22.0.jsonl" >few.jsonl
    expect_progress 0 scenarios validate --replay few.jsonl
    ucxplain select --machine laptop --format ucx >job.log
    seq 500000 >>job.log
    expect_progress 0 "MiB read" import job.log
}

test_a_terminal_is_left_without_the_bar() {
    UCXPLAIN_PROGRESS=0 run 0 script -qec "ucxplain check --machine dgx-h100 --policy gpu-zero-copy" /dev/null
    expect_out $'\rcheck: [#'
    expect_out $'\r\e[KPolicy gpu-zero-copy'
}

test_short_work_shows_none() {
    UCXPLAIN_PROGRESS=3600 run 1 ucxplain fleet cpu-ib laptop
    expect_absent "fleet: "
    UCXPLAIN_PROGRESS=soon run 2 ucxplain fleet cpu-ib laptop
    expect_err "give the seconds to wait, or 'never'"
}

run_tests "$@"
