#!/bin/bash
# Each way in which select says that UCX's RDMA transports will fail, on the verbs double.
. tests/harness.sh
. tests/mock/verbs/need.sh
. tests/tools/cli/hazards.sh

# Takes the arguments of expect_hazard.
expect_on_double() {
    need_verbs_double
    oracle=verbs-double expect_hazard "$@" --peer inter UCX_IB_RX_QUEUE_LEN=256
}

test_a_request_to_the_wrong_port() {
    expect_on_double "cannot connect: wireup's request" "while connecting" \
        UCX_NET_DEVICES=mlx5_0:1 UCX_NET_DEVICES=mlx5_0:1,mlx5_0:2 --machine dgx-a100 --set gpus=0 \
        --set nics=2 --set nics.1.name=mlx5_0 --set nics.1.port=2 --op tag_send
    expect_json '.scenarios_cut_off == 1'
}

test_a_queue_with_no_place_to_spare() {
    local variable
    for variable in UCX_RC_TX_CQ_LEN UCX_RC_TX_QUEUE_LEN; do
        expect_on_double "can never send" "hung while connecting" $variable=3 $variable=2K \
            --machine cpu-ib --op put UCX_TLS=rc_x
        expect_json '.scenarios_cut_off == 1'
    done
}

test_a_greeting_that_does_not_fit_inline() {
    expect_on_double "greeting of 23 bytes" Aborted UCX_IB_TX_MIN_INLINE=23 UCX_IB_TX_MIN_INLINE=22 \
        --machine efa-h100 --set nics=1 --set gpus=0 --op tag_send UCX_TLS=srd
}

test_an_adapter_that_lacks_reads_or_writes() {
    local row op fact
    # In a rendezvous it is the receiver that reads, so there the sender's adapter counts.
    for row in put:remote-set=rdma_write get:remote-set=rdma_read tag_send:set=rdma_read; do
        op=${row%:*} fact=--${row#*:}
        expect_on_double "lacks that kind of RDMA" "Connection reset" "$fact=true" "$fact=false" \
            --op "$op" --machine efa-h100 --set nics=1 --set gpus=0 \
            --remote-machine efa-h100 --remote-set nics=1 --remote-set gpus=0
    done
}

# The adapter's domain comes after those of the transports that a side adds.
test_an_offloaded_rendezvous_between_unlike_sides() {
    local send=(--machine cpu-ib --op tag_send UCX_RC_TM_ENABLE=y)
    expect_on_double "key is cut short" "Connection reset" \
        --remote-setting=UCX_TLS=rc_x,sysv --remote-setting=UCX_TLS=rc_x \
        "${send[@]}" --local-setting UCX_TLS=rc_x,tcp
    expect_on_double "key is cut short" "Connection reset" \
        --remote-setting=UCX_TLS=rc_x,dc_x --remote-setting=UCX_TLS=rc_x,tcp \
        "${send[@]}" --local-setting UCX_TLS=rc_x
    # A receiver that has the data written to it needs no key.
    expect_on_double "key is cut short" "Connection reset" \
        UCX_RNDV_SCHEME=put_zcopy UCX_RNDV_SCHEME=auto \
        "${send[@]}" --local-setting UCX_TLS=rc_x --remote-setting UCX_TLS=rc_x,tcp
}

# The adapter is slow, so that the receiver prefers cma.
test_an_offloaded_rendezvous_of_gpu_memory_within_a_node() {
    need_verbs_double
    oracle=verbs-double expect_hazard "take GPU memory for host memory" "Connection reset" \
        UCX_TLS=rc_x,cuda_copy UCX_TLS=rc_x,cuda_copy,cma --table tag_send:mem=cuda:remote-mem=host \
        --machine dgx-a100 --set gpus=1 --set nics=1 --set nics.0.speed=sdr UCX_RC_TM_ENABLE=y
}

test_an_atomic_on_a_direct_path() {
    expect_on_double "lands at the wrong address" "wrong data" \
        UCX_IB_PCI_RELAXED_ORDERING=n UCX_IB_PCI_RELAXED_ORDERING=try \
        --machine gb300-nvl --op amo_post --mem cuda
}

test_a_fenced_write_on_a_direct_path() {
    release=1.20.1 expect_on_double "write after a fence" "wrong data" \
        UCX_RNDV_PUT_FORCE_FLUSH=y UCX_RNDV_PUT_FORCE_FLUSH=n --ucx 1.20.1 --machine gb300-nvl \
        --op tag_send,am_send --mem cuda UCX_TLS=rc,cuda_copy UCX_RNDV_SCHEME=put_zcopy \
        UCX_IB_PCI_RELAXED_ORDERING=try
}

test_paging_that_is_claimed_and_not_used() {
    expect_on_double "because of UCX_IB_ODP_MEM_TYPES" "failed to register address" \
        UCX_REG_NONBLOCK_MEM_TYPES=cuda-managed UCX_REG_NONBLOCK_MEM_TYPES=host \
        --machine dgx-h100 --set gpus=1 --set nics=1 --set odp=v2 --op put --mem cuda-managed \
        UCX_IB_ODP_MEM_TYPES=host,cuda-managed
}

# Usage: expect_foreseen RELEASE WARNING...
# Each warning stands for one failure of real UCX in that release's recording.
expect_foreseen() {
    local warning
    run 0 ucxplain validate --replay "$root/tests/recordings/hazards-verbs-double-$1.jsonl" --json
    expect_json ".scenarios_failed == $# - 1 and .failures_foreseen == .scenarios_failed"
    for warning in "${@:2}"; do
        expect_json "[.failures[].foreseen | select(contains(\"$warning\"))] | length == 1"
    done
}

# They depend on the ids of workers or processes.
test_failures_that_do_not_come_every_time() {
    expect_foreseen 1.16.0 'give it the keys of'
    expect_foreseen 1.20.0 '32-bit atomics'
    expect_foreseen 1.20.1 'write after a fence' 'an atomic on GPU memory'
    expect_foreseen 1.22.0 'changes its lane for messages' 'lacks that kind of RDMA'
}

# The first scenario fills UCX's 24 places, and the second needs 25.
test_an_estimate_with_too_many_ranges() {
    expect_foreseen 1.17.0 'more size ranges'
    expect_json '.scenarios == 2 and .scenarios_warned == 1'
}

test_only_releases_before_1_18_limit_the_ranges() {
    local send=(ucxplain select --machine random:2288006118 --peer inter --op tag_send_sync --mem cuda
        --gpu 4 --cuda-hooks lost UCX_RNDV_FRAG_SIZE=host:1966K UCX_IB_SEG_SIZE=31K UCX_BCOPY_BW=1368MB/s
        UCX_TCP_MAX_BW=700MB/s UCX_TCP_TX_SEG_SIZE=46K UCX_CUDA_COPY_BW=28686MB/s UCX_IB_REG_OVERHEAD=12us)
    run 0 "${send[@]}" --ucx 1.16.0
    expect_err 'more size ranges'
    run 0 "${send[@]}" --ucx 1.18.0
    expect_absent 'more size ranges'
}

test_a_direct_path_has_its_key_in_1_20_0() {
    need_ucx 1.20.0
    need_verbs_double
    run 0 ucxplain validate --ucx-prefix "$ucx" --oracle verbs-double --machine gb300-nvl --json \
        --peer inter --op amo_post --mem cuda UCX_IB_PCI_RELAXED_ORDERING=try UCX_IB_RX_QUEUE_LEN=256
    expect_json '.scenarios_warned == 0 and .transfers > 0'
}

test_no_warning_where_a_write_needs_no_fence() {
    local send=(ucxplain select --machine cpu-ib --set atomics=pci --peer inter --op tag_send
        UCX_IB_MLX5_DEVX=n UCX_RNDV_SCHEME=put_zcopy)
    run 0 "${send[@]}" --ucx 1.20.1
    expect_err 'after a fence'
    run 0 "${send[@]}" --ucx 1.22.0
    expect_absent 'after a fence'
}

test_a_key_that_an_old_toolkit_cannot_make() {
    local send=(ucxplain select --machine gb300-nvl --ucx 1.18.0 --op tag_send --mem cuda
        --allocation vmm-fabric)
    run 0 "${send[@]}" --set toolkit=11
    expect_err 'failed to pack remote key'
    run 0 "${send[@]}" --set toolkit=11 UCX_TLS=^cuda_ipc
    expect_absent 'failed to pack'
    run 0 "${send[@]}" --set toolkit=12
    expect_absent 'failed to pack'
}

run_tests "$@"
