#!/bin/bash
# Whole tables over RDMA. docs/rdma.md names the logs that the published rows come from.
. tests/harness.sh

# Usage: expect_rows ROWS SELECT-ARGUMENT...
expect_rows() {
    local rows=$1
    shift
    run 0 ucxplain select --json "$@"
    expect_equal "$(jq -r '[.tables[0].ranges[] | "\(.min)..\(.max // "inf") \(.description)"] |
        join("; ")' "$out")" "$rows"
}

expect_published_puts() {
    expect_rows '0..2048 short; 2049..inf zero-copy' --op put "$@"
    expect_rows '0..2048 short; 2049..8256 copy-in; 8257..inf zero-copy' \
        --op put --flags fast-completion "$@"
    expect_rows '0..587 short; 588..inf zero-copy' --op put --flags multi "$@"
}

test_published_roce_rows_with_cuda() {
    local -a host=(--machine dgx-a100 --set nics=1 --set nics.0.link=roce --ucx 1.17.0
        --peer inter --remote-mem cuda)
    expect_published_puts "${host[@]}"
    expect_rows '0..0 short; 1..inf zero-copy' "${host[@]}" --op put --flags multi --mem cuda
    expect_json '.tables[0].ranges | all(.config == "rc_mlx5/mlx5_0:1")'
}

test_published_roce_rows_with_rocm() {
    local -a host=(--machine mi250x --set nics=1 --set nics.0.link=roce --set nics.0.speed=ndr
        --set nics.0.model=connectx-7 --ucx 1.17.0 --peer inter --remote-mem rocm)
    expect_published_puts "${host[@]}"
    expect_rows '0..0 copy-out; 1..64 software emulation; 65..inf zero-copy' \
        "${host[@]}" --op get --flags multi --mem rocm
    expect_json '.tables[0].ranges | all(.config == "rc_mlx5/mlx5_0:1/path0")'
}

test_short_gets_into_gpu_memory_need_a_copy() {
    local -a get=(--machine dgx-h100 --peer inter --op get --mem cuda UCX_MEMTYPE_COPY_ENABLE=n)
    expect_rows '0..0 copy-out; 65..inf zero-copy' "${get[@]}"
    expect_json '.tables[0].gaps | map([.min, .max]) == [[1, 64]]'
    expect_json '.tables[0].ranges[1].config | startswith("rc_mlx5/")'
    expect_rows '0..0 copy-out; 1..inf zero-copy' "${get[@]}" UCX_IB_TX_INLINE_RESP=0
}

run_tests "$@"
