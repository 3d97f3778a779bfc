#!/bin/bash
# Each kind of CUDA memory, and the loss of UCX's hooks, under real UCX on the CUDA double.
. tests/harness.sh

on_double() {
    need_ucx "$1"
    [[ -e $build/cuda-double ]] || skip "the CUDA double was not built"
    export UCX_NET_DEVICES=lo
    validate=(ucxplain validate --oracle cuda-double --ucx-prefix "$ucx" --set gpus=2 --json)
}

# Usage: expect_put KIND TAKEN-FOR LANE ARGUMENT...
expect_put() {
    run 0 "${validate[@]}" --op put,tag_send --mem cuda --allocation "$1" "${@:4}"
    expect_json '.mismatches == 0 and .transfers > 0'
    expect_json ".live_tables[0] | (.title | contains(\"from $2 to\")) and .ranges[-1].config == \"$3\""
}

test_what_the_newest_release_takes_each_kind_for() {
    on_double 1.22.0
    local kind as_cuda=UCX_CUDA_COPY_ASYNC_MEM_TYPE=cuda
    for kind in torch cupy; do
        expect_put $kind cuda/GPU0 cuda_ipc/cuda
    done
    for kind in vmm-host torch-expandable jax; do
        expect_put $kind cuda/GPU0 sysv/memory
    done
    for kind in async torch-async pool-posix pool-fabric; do
        expect_put $kind cuda-managed/GPU0 sysv/memory
    done
    expect_put pool-posix cuda/GPU0 sysv/memory $as_cuda
    expect_put pool-fabric cuda/GPU0 cuda_ipc/cuda $as_cuda
    expect_put managed-on-gpu cuda-managed/GPU0 sysv/memory --mem cuda-managed
}

test_older_releases_lose_the_gpu() {
    on_double 1.18.1
    expect_put async 'cuda-managed memory' sysv/memory
    on_double 1.17.0
    expect_put jax 'cuda-managed memory' sysv/memory
}

test_grace_takes_pools_for_cuda() {
    run 0 ucxplain select --machine gh200 --op put --mem cuda --allocation torch-async
    expect_out 'from cuda/GPU0 to cuda'
    run 0 ucxplain select --machine gh200 --op put --mem cuda --allocation torch-async --ucx 1.17
    expect_out 'from cuda-managed memory'
}

test_warns_of_a_kind_that_cannot_make_the_memory() {
    local select=(ucxplain select --machine dgx-h100 --op put)
    run 0 "${select[@]}" --mem cuda --allocation managed-on-gpu
    expect_err '--allocation managed-on-gpu cannot make cuda memory'
    run 0 "${select[@]}" --mem cuda-managed --allocation async
    expect_err '--allocation async cannot make cuda-managed memory'
    run 0 "${select[@]}" --mem cuda --remote-mem cuda-managed --remote-allocation jax
    expect_err '--remote-allocation jax'
    run 0 ucxplain select --machine mi250x --mem rocm --allocation torch
    run 0 "${select[@]}" --mem cuda --remote-mem cuda-managed --allocation jax
}

test_warns_of_pieces_only_where_the_peer_maps_them() {
    local select=(ucxplain select --machine dgx-h100 --op put --mem cuda)
    run 0 "${select[@]}" --allocation torch-expandable --set pidfd=true
    expect_err 'spans several VMM allocations'
    expect_err '20 MiB'
    run 0 "${select[@]}" --allocation torch-expandable --set pidfd=false
    expect_absent 'spans several'
    run 0 "${select[@]}" --allocation torch-expandable --set pidfd=true --remote-allocation jax
    expect_absent 'spans several'
}

test_one_process_without_hooks_has_other_tables() {
    on_double 1.17.0
    run 0 "${validate[@]}" --op tag_send --mem cuda --flags fast-completion \
        --remote-cuda-hooks lost --record recording.jsonl
    expect_json '[.live_tables, .remote_live_tables | .[0].ranges[-1].min] | .[0] > .[1]'
    expect_json '.without_hooks == [{scenario: 0, lost_hooks: "remote", inferred: false}]'
    run 0 ucxplain validate --replay recording.jsonl --json
    expect_json '.without_hooks == [{scenario: 0, lost_hooks: "remote", inferred: false}]'
}

test_an_unannounced_loss_spoils_neither_a_check_nor_a_capture() {
    on_double 1.17.0
    local asked=(--machine machine.json --op tag_send --mem cuda --flags fast-completion --json)
    local select=(ucxplain select "${asked[@]}") usual
    export LD_LIBRARY_PATH=$build/cuda-double UCXPLAIN_DOUBLE_GPUS=compute_major=9,nvlinks=18
    run 0 ucxplain capture --ucx-prefix "$ucx" -o machine.json
    run 0 "${select[@]}"
    expect_err 'lose the registration cache'
    usual=$(jq -c .tables "$out")

    export UCXPLAIN_DOUBLE_NO_HOOKS=1
    run 0 ucxplain validate --ucx-prefix "$ucx" "${asked[@]}"
    expect_json '.without_hooks[0].lost_hooks == "both" and .tables_compared == 2'
    rm machine.json
    run 0 ucxplain capture --ucx-prefix "$ucx" -o machine.json
    run 0 "${select[@]}"
    expect_json ".basis == \"captured\" and .tables == $usual"
    run 0 "${select[@]}" --cuda-hooks lost
    expect_json ".tables[0].ranges != ($usual)[0].ranges"
    run 0 "${select[@]}" --ucx 1.18.1
    expect_absent 'registration cache'
}

test_fragments_from_huge_pages() {
    on_double 1.22.0
    local staged=(--op tag_send --mem cuda 'UCX_TLS=sm,cuda_copy')
    run 0 "${validate[@]}" "${staged[@]}" UCX_ALLOC_PRIO=md:sysv,thp,heap
    expect_json '.scenarios_warned == 0'
    run 0 ucxplain select --machine dgx-h100 "${staged[@]}" UCX_ALLOC_PRIO=thp,md:sysv,heap
    expect_err 'takes the fragment from huge pages'
}

run_tests "$@"
