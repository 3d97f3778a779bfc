#!/bin/bash
# Advice must name what decided, and do what it says.
. tests/harness.sh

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
}

# Each fix and alternative is typed back into `check`, as its reader would.
test_a_fix_applied_as_printed_passes_the_check() {
    local machines=(pcie-gpu-tcp dgx-a100 cpu-ib) policies=(gpu-zero-copy no-tcp-fallback no-gaps)
    local faults=('UCX_TLS=tcp,cuda_copy' 'UCX_TLS=^cuda_ipc' UCX_RNDV_THRESH=inf 'UCX_TLS=tcp,self'
        UCX_MEMTYPE_COPY_ENABLE=n UCX_ZCOPY_THRESH=inf 'UCX_PROTOS=^*zcopy*' UCX_RNDV_SCHEME=am)
    local job fault fix words typed applied=0
    RANDOM=15
    for _ in {1..16}; do
        job=(--machine "${machines[RANDOM % 3]}" --policy "${policies[RANDOM % 3]}" --peer intra)
        fault=${faults[RANDOM % ${#faults[@]}]}
        env "$fault" ucxplain fix "${job[@]}" --effort 50 --json >fix.json 2>/dev/null || continue
        while read -r fix; do
            typed=$(jq -r '[.[].text | sub("^unset "; "--unset ")] | join(" ")' <<<"$fix")
            eval "words=($typed)"
            run 0 env "$fault" ucxplain check "${job[@]}" "${words[@]}"
            applied=$((applied + 1))
        done < <(jq -c '.changes, .alternatives[].changes | select(. != [])' fix.json)
    done
    ((applied >= 5)) || fail "only $applied fixes were tried"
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
    expect_out 'not vouched for: amo64/fetch/mtype'
    expect_absent 'Still copying'
}

run_tests "$@"
