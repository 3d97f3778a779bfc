#!/bin/bash
# Each way in which select says that UCX will fail, beside a near scenario in which it does not.
. tests/harness.sh
. tests/tools/cli/hazards.sh

test_a_receiver_with_no_protocol() {
    expect_hazard "finds no protocol" "cannot find remote protocol" \
        '--remote-setting=UCX_PROTOS=*' '--remote-setting=UCX_PROTOS=^rndv/*' \
        --machine laptop --op tag_send
}

test_a_copy_with_no_registration_cache() {
    expect_hazard "no registration cache" "libucp.so.0:ucp_mem_type_pack" \
        UCX_RCACHE_ENABLE=n UCX_RCACHE_ENABLE=try \
        --machine mi250x --peer inter --op tag_send --mem rocm UCX_TLS=tcp,rocm UCX_MEM_EVENTS=n
}

test_a_single_nic_among_devices_on_no_bus() {
    expect_hazard "no PCI address" "failed to get device bus id" \
        UCX_SINGLE_NET_DEVICE=n UCX_SINGLE_NET_DEVICE=y \
        --machine random:624897501 --peer inter --op rndv_recv --datatype generic \
        --remote-allocated UCX_ADDRESS_VERSION=v2
}

test_a_pipeline_to_attached_memory() {
    expect_hazard "copies to attached memory" "libucp.so.0:ucp_ep_peer_mem_get" \
        UCX_RNDV_PIPELINE_SHM_ENABLE=n UCX_RNDV_PIPELINE_SHM_ENABLE=y \
        --machine random:253317479 --peer self --op am_send --mem cuda --remote-mem host \
        UCX_MAX_RNDV_RAILS=5 UCX_RNDV_SCHEME=get_ppln UCX_ALLOC_PRIO=thp,md:posix,heap
}

test_a_segment_too_long_for_its_queue() {
    oracle=host expect_hazard "cuts short" "UCX " UCX_MM_SEG_SIZE=65535 UCX_MM_SEG_SIZE=128K \
        --op am_send --flags eager UCX_NET_DEVICES=lo
}

test_long_segments_that_no_message_fills() {
    need_ucx 1.22.0
    run 0 ucxplain validate --ucx-prefix "$ucx" --op tag_send --json \
        UCX_MM_SEG_SIZE=128K UCX_NET_DEVICES=lo
    expect_json '.scenarios_warned == 0'
}

# Mock UCT delivers such a message, so only the warning can be checked.
test_a_peer_with_shorter_segments() {
    local send=(ucxplain select --machine cpu-ib --peer inter --op tag_send --json
        --remote-setting UCX_IB_SEG_SIZE=2K)
    run 0 "${send[@]}"
    expect_err "but the peer takes at most"
    run 0 "${send[@]}" UCX_ADDRESS_VERSION=v2
    expect_json '.warnings == []'
}

run_tests "$@"
