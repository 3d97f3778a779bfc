#!/bin/bash
# Advice must name what decided, and do what it says.
. tests/harness.sh
. tests/draw.sh

test_a_transport_in_the_peers_half_of_a_rendezvous_is_recognised() {
    run 0 ucxplain explain --machine cpu-ib --set knem=true --set xpmem=true --ucx 1.17 \
        --preset openmpi --ppn 2 --op tag_send --size 1M --why-not xpmem
    expect_out 'the winner is on knem/memory'
    expect_out ', against '
    expect_absent 'xpmem/memory goes first'
}

test_the_figure_for_an_unknown_gpu_is_named() {
    local ask=(explain --machine pcie-gpu-tcp --mem cuda --op tag_send --flags multi --size 100M
        --why-not cuda_ipc)
    run 0 ucxplain "${ask[@]}" --set compute_major=12
    expect_out 'fallback figure of 6911 MB/s'
    grep -A1 '^Why not' "$out" | grep -q 'against .* 6911 MB/s' || fail 'the estimate is not first'
    run 0 ucxplain "${ask[@]}"
    expect_absent 6911
    run 0 ucxplain config --machine pcie-gpu-tcp UCX_CUDA_IPC_BW=50GBs
    expect_out 'protocol estimates ignore it'
}

test_a_penalty_is_no_time_and_does_not_hide_a_relief() {
    zcat "$root/tests/gpu/h100/machines/lo-1.22.0.json.gz" >m.json
    run 0 ucxplain explain --machine m.json --mem cuda --op get --size 8M UCX_RMA_PPLN_ENABLE=y
    expect_out 'a penalty of 1 ms'
    expect_absent 'estimate is 1.03 ms'
    run 1 ucxplain fix --machine m.json --mem cuda-managed --op get --peer intra \
        --policy gpu-zero-copy --json
    expect_json '.outcome == "none" and .relief.changes[0].text == "UCX_RMA_PPLN_ENABLE=y"'
}

test_an_upgrade_is_the_oldest_release_that_passes() {
    local job=(--machine efa-h100 --preset nixl --policy gpu-zero-copy --peer inter --gpu 0
        --remote-gpu 0)
    run 0 ucxplain fix "${job[@]}" --ucx 1.19 --json
    expect_json '.upgrade == "1.20.0" and [.changes[] | .kind, .text] == ["release", "--ucx 1.20.0"]'
    run 0 ucxplain check "${job[@]}" --ucx 1.20.0
}

test_a_fix_says_which_process_to_change() {
    local job=(fix --machine laptop --peer intra --policy no-tcp-fallback)
    run 0 ucxplain "${job[@]}" --remote-setting UCX_TLS=tcp
    expect_out 'unset UCX_TLS (on the peer)'
    run 0 ucxplain "${job[@]}" UCX_TLS=tcp
    expect_absent 'the peer)'
}

test_a_policy_that_holds_by_a_crash_needs_a_fix() {
    run 0 ucxplain fix --machine pcie-gpu-tcp --mem cuda --policy no-gaps UCX_TLS=tcp,self
    expect_out 'only seems to hold'
    expect_out 'cuda_copy'
    expect_absent 'will crash'
    expect_absent 'would take'
    expect_absent UCX_RMA_PPLN_ENABLE
}

test_each_kind_of_loss_names_its_number() {
    run 0 ucxplain explain --machine cpu-ib --set knem=true --size 1M --why-not cma
    expect_out 'knem/memory ranks higher: UCX scores it 20.1 us for 256K, against 24.5 us'
    run 0 ucxplain explain --machine laptop --size 8 --why-not posix
    expect_out 'both score 100 ns for a message, and it comes first'
    local gpu=(explain --machine dgx-h100 --mem cuda)
    run 0 ucxplain "${gpu[@]}" --op put --size 1M --why-not rc
    expect_out 'cuda_ipc/cuda goes first: UCX reckons it at 400000 MB/s for this memory, against'
    expect_out "below the fastest lane's: 220 MB/s, against 400000"
    run 0 ucxplain "${gpu[@]}" --op get --size 32 --peer inter
    expect_out 'at least 65 bytes, since the NIC answers shorter reads inline'
    run 0 ucxplain explain --machine pcie-gpu-tcp --mem cuda --op get --size 1k --why-not get/rndv \
        UCX_RMA_PPLN_ENABLE=y UCX_PREFER_OFFLOAD=n
    expect_out 'and adds a penalty of 1 ms to it'
    expect_absent '1.01 ms'
}

# SPECS=300 SEED=7 draws others.
test_whatever_lost_on_cost_is_given_a_figure() {
    local i job
    RANDOM=${SEED:-1}
    for ((i = 0; i < ${SPECS:-20}; i++)); do
        pick cpu-ib dgx-h100 pcie-gpu-tcp efa-h100 "random:$RANDOM" "random:$RANDOM"
        job=(--machine "$picked")
        pick tag_send am_send put get amo_fetch && job+=(--op "$picked")
        pick intra inter && job+=(--peer "$picked")
        pick host cuda && job+=(--mem "$picked")
        pick 8 1k 64k 8M && job+=(--size "$picked")
        pick 1.16 1.18 1.20 1.22 && job+=(--ucx "$picked")
        pick UCX_RC_TM_ENABLE=y UCX_MAX_RNDV_RAILS=8 UCX_RMA_PPLN_ENABLE=y UCX_MAX_EAGER_RAILS=2
        ucxplain explain "${job[@]}" "$picked" --json 2>/dev/null |
            jq -r '.. | objects | select(.cause == "cost" and .verdict != "selected").reason' || true
    done >reasons
    (($(wc -l <reasons) > 100)) || fail 'few lost on cost'
    expect_equal "$(grep -Ev '[0-9] (ns|us|ms|s|MB/s)|wrapper is not used|no (lane|path) left' reasons)" ''
}

test_a_violation_is_not_blamed_on_loopback() {
    echo 'rules: [{name: d, forbid: {device: mlx5_0}}, {name: t, forbid: {transport: rc}}]' >p.yaml
    run 1 ucxplain check --machine cpu-ib --policy p.yaml --peer inter --op put
    expect_out 'devices: UCX chooses among those of UCX_NET_DEVICES=all'
    expect_absent 'cannot reach another node'
}

test_a_build_without_cuda_is_named_as_such() {
    need_ucx 1.22.0
    mkdir -p plain/lib
    cp -a "$ucx"/lib/libuc[mpst].so* plain/lib
    run 3 ucxplain validate --ucx-prefix plain --oracle cuda-double
    expect_err 'built without CUDA'
}

test_the_summary_of_a_changed_build_is_not_the_models() {
    need_ucx 1.22.0
    mkdir -p changed/lib
    cp -a "$ucx"/lib/libuc[mpst].so* changed/lib
    LC_ALL=C sed -i --follow-symlinks 's/atomic %s/ATOMIC %s/g' changed/lib/libucp.so.0
    run 1 ucxplain protocols --ucx-prefix changed --mem cuda amo64/fetch/mtype
    expect_out '! amo64/fetch/mtype, cuda, switch n: a mismatch of rows'
    expect_out "this build's own answer"
}

run_tests "$@"
