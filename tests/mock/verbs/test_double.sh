#!/bin/bash
# The verbs double, under a client of our own and under real UCX's RDMA transports.
. tests/harness.sh
. tests/mock/verbs/need.sh

need_double() {
    need_ucx "${1:-1.22.0}"
    need_verbs_double
    double=(--oracle verbs-double --ucx-prefix "$ucx")
}

# Usage: expect_ending CASE ENDING [MOCK-ARGUMENT...]
expect_ending() {
    run 0 ucxplain mock "${double[@]}" --machine dgx-a100 --set nics=2 "${@:3}" -- verbs-client "$1"
    expect_equal "$1: $(<"$out")" "$1: $2"
}

# Usage: expect_lane LANE SCENARIO-ARGUMENT...
# Real UCX moves checked data between two nodes, and uses the lane. The model has tests of its own.
expect_lane() {
    last_command="validate ${double[*]} ${*:2}"
    ucxplain validate "${double[@]}" --peer inter --json "${@:2}" >"$out" 2>"$err" || true
    expect_json '.oracle == "verbs-double" and .transfers > 0 and .failures == [] and .errors == []'
    # shellcheck disable=SC2016 # jq's variable
    expect_json --arg lane "$1" 'any(.live_tables[].ranges[].config; contains($lane))'
}

# Prints a failing command's output and status, and then 0 if no process still holds that output.
read_to_the_end() {
    "$@" 2>&1 | timeout 30 cat || echo "${PIPESTATUS[*]}"
}

test_good_requests_arrive() {
    need_double
    expect_ending write "success success arrived"
    expect_ending send "success success arrived"
    expect_ending add "success success arrived"
    expect_ending write "success success arrived" --set nics.link=roce
}

test_a_bad_key_or_length_fails_the_request_and_flushes_the_next() {
    need_double
    expect_ending bad-remote-key "remote-access flushed untouched"
    expect_ending past-remote-end "remote-access flushed untouched"
    expect_ending forbidden-read "remote-access flushed untouched"
    expect_ending bad-local-key "local-protection flushed untouched"
    expect_ending past-local-end "local-protection flushed untouched"
    expect_ending long-send "invalid-request flushed untouched"
    expect_ending unaligned-add "invalid-request flushed untouched"
    expect_ending no-receive "not-ready flushed untouched"
}

test_a_dead_or_unreachable_peer_gives_no_answer() {
    need_double
    expect_ending dead-peer "no-answer flushed untouched"
    local fact
    for fact in fabric=other active=false; do
        expect_ending write "no-answer flushed untouched" --set "nics.1.$fact"
    done
    expect_ending write "no-answer flushed untouched" --set nics.link=roce --set nics.1.fabric=other
}

test_a_death_in_the_middle_of_a_request_is_like_any_other() {
    need_double
    expect_ending dying-receiver "0 faults"
    expect_ending dying-sender "0 faults"
}

test_every_release_moves_data_on_rc_dc_and_ud() {
    local release transport
    for release in $(validated_releases); do
        need_double "$release"
        for transport in rc_mlx5 dc_mlx5 ud_mlx5 rc_verbs; do
            expect_lane "$transport/mlx5_0:1" --machine cpu-ib "UCX_TLS=$transport,ud_verbs:aux"
        done
    done
}

test_every_kind_of_adapter_moves_data() {
    need_double
    local fact
    for fact in model=generic model=connectx-3-pro model=connectx-4 model=connectx-8 devx=false port=2 link=roce; do
        expect_lane /mlx5_0: --machine cpu-ib --op all --set "nics.$fact" UCX_TLS=ib
    done
    expect_lane rc_mlx5/ --machine cpu-ib --set nics.link=roce --set nics.lag=2 UCX_TLS=rc
    expect_lane tcp/ib0 --machine cpu-ib UCX_TLS=tcp
}

test_srd_moves_data_on_every_release_that_can_flush_it() {
    local release
    for release in 1.20.0 1.20.1 1.22.0; do
        need_double "$release"
        expect_lane srd/ --machine efa-h100 --set nics=2 UCX_TLS=srd
    done
}

test_ucx_notices_a_dead_peer() {
    need_double
    cat >job.sh <<'END'
$UCXPLAIN_LAUNCHER "$1" >/dev/null &
server=$!
until $UCXPLAIN_LAUNCHER ss -Hltn 'sport = 13337' | grep -q .; do sleep 0.02; done
stdbuf -oL "$1" 10.0.0.2 -t ucp_put_bw -e -s 4096 -n 1000000000 2>&1 | while read -r line; do
    echo "$line"
    [[ $line != "[thread 0]"* ]] || kill -KILL "$server"
    [[ $line != *"Endpoint timeout"* ]] || pkill -KILL -P $$
done
END
    local transport
    for transport in rc_x dc; do
        last_command="ucx_perftest on $transport"
        timeout 60 ucxplain mock "${double[@]}" --machine cpu-ib "UCX_TLS=$transport" \
            UCX_RC_TIMEOUT=50ms -- bash job.sh "$ucx/bin/ucx_perftest" >"$out" 2>"$err" || true
        expect_out "Endpoint timeout"
    done
}

# Had the late side answered the request first, it would have taken the asker's lanes and connected.
test_a_late_process_still_chooses_its_own_lanes() {
    need_double 1.18.1
    LD_PRELOAD=$build/tests/tools/live/faults.so FAULT=late run 1 ucxplain validate "${double[@]}" \
        --machine random:2219709456 --peer inter --remote-gpu 1 --features as --json \
        --table amo_cswap:mem=cuda:remote-mem=host
    expect_json '.scenarios_refused == 1 and .mismatches == 0'
}

test_protocols_and_diff_take_the_oracle() {
    need_double
    run 0 ucxplain protocols "${double[@]}" --mem host --json get/zcopy rndv/rkey_ptr
    expect_json '.oracle == "verbs-double"'
    run 1 ucxplain diff "${double[@]}" --machine cpu-ib --peer inter --op tag_send --to-set nics.device_memory=false
    expect_out rc_mlx5
}

test_says_what_a_node_lacks_of_the_machine() {
    need_double
    run 0 ucxplain select "${double[@]}" --machine mi250x --set kernel.xpmem=true --op tag_send
    expect_err "xpmem, its AMD GPUs"
    run 0 ucxplain validate "${double[@]}" --machine mi250x --set nics=1 --op tag_send
    run 3 ucxplain validate "${double[@]}" --machine mi250x --op tag_send --mem rocm
    expect_err "cannot present AMD GPUs"
}

test_ucx_cannot_reach_another_fabric() {
    need_double
    local link
    for link in infiniband roce; do
        run 1 ucxplain select "${double[@]}" --machine cpu-ib --peer inter --set "nics.link=$link" \
            --remote-set nics.fabric=other UCX_TLS=ib
        expect_err "nreachable"
    done
}

test_gpu_memory_moves_by_peer_memory_and_by_dmabuf() {
    need_double
    [[ -e $build/cuda-double ]] || skip "the CUDA double was not built"
    local way
    for way in peermem dmabuf; do
        expect_lane rc_mlx5/mlx5_3:1 --machine dgx-h100 --set nics=4 --set gpus=2 --gpu 1 --mem cuda \
            --op put --set "nics.gpudirect=$way" UCX_TLS=rc_x,cuda_copy
        expect_json '.live_tables[0].ranges[-1].protocol == "put/offload/zcopy"'
    done
}

test_the_two_nodes_differ_and_show_the_machine() {
    need_double
    # shellcheck disable=SC2016 # for the shell on the node
    run 0 ucxplain mock "${double[@]}" --machine cpu-ib -- bash -c 'show() {
            "$@" cat /proc/sys/kernel/{hostname,random/boot_id} /sys/class/infiniband/mlx5_0/ports/1/gids/0
        }; show && show $UCXPLAIN_LAUNCHER'
    expect_equal "$(sort -u "$out" | wc -l)" 6
    run 0 ucxplain mock "${double[@]}" --machine cpu-ib -- ls /sys/class/net
    expect_equal "$(xargs <"$out")" "eth0 ib0 lo"
}

test_works_without_root_or_says_why_not() {
    need_double
    local -a command=(ucxplain validate "${double[@]}" --machine cpu-ib --peer inter)
    unshare --user true || skip "no user namespaces"
    run 0 unshare --map-user=1000 --map-group=1000 "${command[@]}"
    # shellcheck disable=SC2016 # for the inner shell
    run 3 unshare --map-root-user sh -c 'echo 1 >/proc/sys/user/max_user_namespaces &&
        exec unshare --map-user=1000 --map-group=1000 "$@"' - "${command[@]}"
    expect_err "needs root or user namespaces"
}

test_refuses_a_device_outside_its_own_sysfs() {
    need_double
    run 2 ucxplain mock "${double[@]}" --machine cpu-ib --set nics.0.name=a/b -- true
    expect_err "a/b"
    run 2 ucxplain mock "${double[@]}" --machine cpu-ib --set nics.0.pci.path=pci0000:20/../0000:21:00.0 -- true
    expect_err "/../"
}

test_nothing_that_a_program_started_outlives_it() {
    need_double
    unshare --user true || skip "no user namespaces"
    cat >job.sh <<'END'
setsid unshare --uts sleep 100 &
$UCXPLAIN_LAUNCHER sh -c 'echo started >fifo; sleep 100 & wait' &
cat fifo
eval "$1"
END
    mkfifo fifo
    local -a mock=(ucxplain mock "${double[@]}" --machine cpu-ib)
    run 0 read_to_the_end "${mock[@]}" -- bash job.sh 'exit 7'
    expect_equal "$(tail -n 2 "$out")" $'started\n7 0'
    run 0 read_to_the_end "${mock[@]}" --json -- bash job.sh 'exit 7'
    expect_equal "$(tail -n 1 "$out")" "1 0"
    # shellcheck disable=SC2016 # for the job
    run 0 read_to_the_end unshare --map-user=1000 --map-group=1000 "${mock[@]}" -- \
        bash job.sh 'kill -KILL $$'
    expect_equal "$(tail -n 2 "$out")" $'started\n137 0'
}

test_the_watch_for_leftovers_does_not_disturb_the_program() {
    need_double
    local -a mock=(ucxplain mock "${double[@]}" --machine cpu-ib --)
    run 0 "${mock[@]}" sleep 1.5 <&-
    # A filter that is slower than its source still gets to write.
    expect_equal "$("${mock[@]}" bash -c 'exec > >(sleep 0.05; cat); echo result')" result
    # The program ends only if closing its descriptor 3 is seen by the reader.
    mkfifo said heard
    (cat said && echo heard >heard) &
    "${mock[@]}" bash -c 'exec 3>&-; timeout 30 cat heard' 3>said >"$out"
    expect_out heard
}

test_nothing_outlives_a_killed_command() {
    need_double
    local command probes
    ucxplain validate "${double[@]}" --machine efa-h100 --peer inter --op all >/dev/null &
    command=$!
    until probes=$(pgrep -d, -P "$command") && [[ $probes == *,* ]]; do
        kill -0 "$command"
    done
    kill -KILL "$command"
    for _ in {1..100}; do
        pgrep --runstates D,R,S,T | grep -xE "${probes//,/|}" || return 0
        sleep 0.05
    done
    fail "still running: $probes"
}

run_tests "$@"
