#!/bin/bash
# What the commands say of two containers on one node. Real UCX's tables are in test_live.sh.
# shellcheck disable=SC2016 # jq has variables too
. tests/harness.sh

readonly gpu_put=(--machine pcie-gpu-tcp --mem cuda --op put)

# Usage: expect_transport NAME OPTION...
# The largest messages go over this transport.
expect_transport() {
    run 0 ucxplain select "${@:2}" --json
    expect_json --arg name "$1" '.tables[0].ranges[-1].lanes[0].transport == $name'
}

test_what_cannot_exist_is_refused_by_name() {
    run 2 ucxplain select --machine laptop --apart ipc --peer self
    expect_err "--apart is for another process of the same node, and the peer is self"
    run 2 ucxplain select --machine laptop --apart pod --peer inter
    expect_err "the peer is inter"
    run 2 ucxplain select --machine dgx-h100 --apart gpus --remote-gpu 0
    expect_err "both have GPU 0"
    run 2 ucxplain select --machine dgx-h100 --apart gpus --visible-gpus all
    expect_err "--visible-gpus is all"
    run 2 ucxplain select --machine laptop --apart uts
    expect_err "choose from ipc, pid, net, gpus, pod"
}

test_options_for_absent_gpus_get_a_warning() {
    run 0 ucxplain select --machine laptop --apart gpus --allocation vmm --remote-allocation async
    local option
    for option in "apart gpus" allocation remote-allocation; do
        expect_err "warning: --$option changes nothing, since machine 'laptop' has no GPU"
    done
    run 0 ucxplain select --machine laptop --apart pod
    expect_absent "changes nothing"
    run 0 ucxplain select --machine cpu-ib --remote-machine gh200 --allocation vmm
    expect_absent "changes nothing"
}

test_unlike_kernel_facts_are_apart_too() {
    expect_transport cma --machine laptop --op tag_send --set kernel.pid_namespace=true
    expect_transport tcp --machine laptop --op tag_send --remote-set kernel.ipc_namespace=true
}

test_kernel_modules() {
    local machine=(--machine laptop --op get --set kernel.knem=true)
    expect_transport knem "${machine[@]}" --apart pid UCX_TLS=knem,tcp
    expect_transport tcp "${machine[@]}" --apart ipc
    run 1 ucxplain select --machine laptop --set kernel.xpmem=true --apart pid UCX_TLS=xpmem
    expect_err "UCX chooses xpmem"
}

test_a_hidden_gpu_is_not_an_absent_one() {
    expect_transport cuda_ipc "${gpu_put[@]}" --visible-gpus own
    expect_err "unconfirmed on hardware"
    expect_transport tcp "${gpu_put[@]}" --apart pod
    expect_err "unconfirmed on hardware"
    expect_transport cuda_ipc "${gpu_put[@]}" --apart ipc,pid,net
    expect_absent "unconfirmed on hardware"
    expect_transport cuda_ipc --machine gb200-nvl --mem cuda --op put --apart pod \
        --allocation vmm-fabric --ucx 1.23-dev
}

test_explain_names_the_namespace() {
    run 0 ucxplain explain --machine laptop --op tag_send --size 1M --apart ipc --why-not cma
    expect_out "another IPC namespace"
    run 0 ucxplain explain "${gpu_put[@]}" --size 1M --apart ipc,pid --ucx 1.23-dev
    expect_out "another PID namespace"
}

test_diff_names_the_namespace() {
    run 1 ucxplain diff --machine laptop --op tag_send --to-apart ipc
    expect_out "--apart"
    run 1 ucxplain diff "${gpu_put[@]}" --apart ipc,pid --ucx 1.22 --to-ucx 1.23-dev
    expect_out "cuda_ipc needs a shared PID namespace"
}

test_a_stored_run_keeps_it() {
    run 0 ucxplain select "${gpu_put[@]}" --apart pod --db runs.db --save pods
    run 0 ucxplain show pods --db runs.db
    grep -qx "apart  *pod" "$out" || fail "the run does not say so"
}

# Real UCX then parses stray bytes: it often fails, and sometimes connects.
test_unified_addresses_of_two_lengths_are_not_predicted() {
    run 2 ucxplain select --machine laptop --apart ipc,pid UCX_UNIFIED_MODE=y
    expect_err "may or may not connect"
}

run_tests "$@"
