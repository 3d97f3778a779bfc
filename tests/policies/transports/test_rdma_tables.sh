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

# The log is of two Open MPI ranks on one node, and UCX divides rocm_copy's bandwidth between them.
test_published_mi250x_rows() {
    local -a host=(--machine mi250x --set nics=0 --set kernel.xpmem=true --ucx 1.18.0 --ppn 2)
    local mapped='rendezvous copy from mapped remote memory' eager='eager copy-in copy-out'
    local read='zero-copy read from remote'
    host+=(--op tag_send --peer self)
    expect_rows "0..2312 eager short; 2313..inf $mapped" "${host[@]}"
    expect_rows "0..2459 eager short; 2460..inf $mapped" "${host[@]}" --flags multi
    expect_rows "0..8184 eager short; 8185..262143 multi-frag $eager; 262144..inf $mapped" \
        "${host[@]}" --flags fast-completion
    host+=(--peer intra)
    expect_rows "0..92 eager short; 93..2863 $eager; 2864..inf $mapped" "${host[@]}"
    expect_json '.tables[0].ranges | map(.config) == ["sysv/memory", "sysv/memory", "xpmem/memory"]'
    expect_rows "0..92 eager short; 93..2422 $eager; 2423..inf $mapped" "${host[@]}" --flags multi
    expect_rows "0..92 eager short; 93..8248 $eager; 8249..262143 multi-frag $eager;\
 262144..inf $mapped" "${host[@]}" --flags fast-completion
    expect_rows "0..0 eager short; 1..241 $eager; 242..inf rendezvous $read" \
        "${host[@]}" --mem rocm --flags multi
    expect_rows "0..0 eager short; 1..901 $eager; 902..inf rendezvous $read" \
        "${host[@]}" --mem rocm --flags fast-completion
    expect_json '.tables[0].ranges[2].config == "rocm_ipc/rocm_ipc"'
    expect_rows "0..0 no data fetch;\
 1..127 rocm_copy, copy to attached, frag host, rocm_copy, frag hos; 128..inf $read" \
        --machine mi250x --set nics=0 --set kernel.xpmem=true --ucx 1.18.0 --ppn 2 --peer intra \
        --op rndv_recv --mem rocm --flags multi
}

test_published_get_rows_on_two_paths() {
    expect_rows '0..0 copy-out; 1..64 software emulation; 65..inf zero-copy' --machine dgx-h100 \
        --ucx 1.22.0 --peer inter --op get --flags multi --mem cuda --gpu 3 \
        UCX_MAX_RMA_RAILS=2 UCX_NET_DEVICES=mlx5_3:1
    expect_json '.tables[0].ranges[2].config == "rc_mlx5/mlx5_3:1 50% on path0 and 50% on path1"'
}

# The host is unknown. Two sockets of four sub-NUMA clusters each give this mean distance.
test_published_put_rows_on_an_h100() {
    local -a host=(--machine dgx-h100 --set nics=1 --set gpus=1 --set numa=8
        --set 'numa.0.distances=10,12,12,12,21,21,21,21')
    local node
    for node in {1..7}; do
        host+=(--set "numa.$node.distances=")
    done
    expect_rows '0..2048 short; 2049..9383 copy-in; 9384..inf zero-copy' "${host[@]}" --ucx 1.19.0 \
        --preset nixl --peer intra --remote-gpu 0 --op put --flags fast-completion \
        --remote-mem cuda UCX_TLS=rc,cuda_copy
}

test_published_emulated_put_on_efa() {
    expect_rows '0..inf software emulation' --machine efa-h100 --ucx 1.19.1 --peer inter --op put \
        --remote-mem cuda UCX_TLS=srd,cuda_copy
    expect_json '.tables[0].ranges[0].config | startswith("srd/")'
}

test_published_put_on_four_efa_rails() {
    expect_rows '0..1651 copy-in; 1652..inf zero-copy' --machine efa-h100 --set nics.speed=hdr \
        --set nics.pci.width=16 --ucx 1.20.0 --peer inter --op put --remote-mem cuda UCX_MAX_RMA_RAILS=4
}

test_short_gets_into_gpu_memory_need_a_copy() {
    local -a get=(--machine dgx-h100 --peer inter --op get --mem cuda UCX_MEMTYPE_COPY_ENABLE=n)
    expect_rows '0..0 copy-out; 65..inf zero-copy' "${get[@]}"
    expect_json '.tables[0].gaps | map([.min, .max]) == [[1, 64]]'
    expect_json '.tables[0].ranges[1].config | startswith("rc_mlx5/")'
    expect_rows '0..0 copy-out; 1..inf zero-copy' "${get[@]}" UCX_IB_TX_INLINE_RESP=0
}

run_tests "$@"
