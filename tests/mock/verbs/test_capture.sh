#!/bin/bash
# `capture`, on a node of the verbs double, recovers the machine that the node was made from.
. tests/harness.sh
. tests/mock/verbs/need.sh

# Usage: capture_on MACHINE [OPTION...]
capture_on() {
    need_ucx "${release:-1.22.0}"
    need_verbs_double
    [[ -e $build/cuda-double ]] || skip "the CUDA double was not built"
    run 0 ucxplain mock --oracle verbs-double --ucx-prefix "$ucx" --machine "$@" -- \
        ucxplain capture --ucx-prefix "$ucx" -o node.json --json
    expect_json '.differences == []'
}

# Adapters keep their order. Left out are facts of UCX's build, names that the doubles choose, what
# they lack, and what a machine may leave unsaid. So are abilities that an adapter's model or UCX
# can hide; where those show, a wrong one is a difference from the model.
facts() {
    local all unseen='toolkit|pidfd|gdrcopy|odp|dc|devx|device_memory|tag_matching|atomics'
    unseen+='|adaptive_routing|forced_ordering|peermem_listed'
    [[ $(ucxplain machines "$given" --facts) != *vendor=amd* ]] || unseen+='|gpudirect|gpus.*'
    [[ $given != random:* ]] || unseen+='|numa\..*|^numa'
    all=$(ucxplain machines "$1" --facts | tr -d "'" |
        grep -vE "(^|\.)($unseen|gpus\.[0-9]+\.(fabric|island))=")
    grep -E '^(nics|gpus|numa)' <<<"$all"
    grep '^netdevs' <<<"$all" | sort
}

expect_recovered() {
    local given
    for given; do
        capture_on "$given"
        diff <(facts "$given") <(facts node.json) || fail "$given was not recovered"
    done
}

test_the_catalogue_is_recovered() {
    # shellcheck disable=SC2046 # a list of names
    expect_recovered $(ucxplain machines --json | jq -r '.machines[].name')
}

test_random_machines_are_recovered() {
    # The fifth has an adapter without atomics, on which UCX crashes as it starts.
    expect_recovered random:{1..4} random:{6,7}
}

port_of() {
    ucxplain machines "$1" --facts | grep -E '^nics\.nic\.(model|link|speed|width|mtu)='
}

# tests/policies/transports/test_rdma_published.c holds the model of these ports, on this release,
# against dumps of real adapters. So the double cannot drift from those dumps either.
test_the_published_adapters_report_what_the_model_does() {
    local port release=1.17.0
    for port in '{model: "connectx-6", speed: "hdr"}' '{model: "connectx-6", speed: "edr"}' \
        '{model: "connectx-4-lx", link: "roce", speed: "edr", width: 1, mtu: 1024}' '{link: "roce"}' \
        '{model: "connectx-3-pro", link: "roce", speed: "qdr", width: 1}'; do
        jq -n "{version: 1, nics: [{name: \"nic\"} + $port]}" >given.json
        capture_on given.json
        port_of given.json >given.facts || fail "$port has no facts"
        port_of node.json | diff given.facts - || fail "$port was not recovered"
        run 0 jq . node.json
        expect_json 'any(.observed.uct.ifaces[]; .transport == "rc_verbs" and .device == "nic:1")'
    done
}

# A context takes only the first 16, but UCX_NET_DEVICES can name any.
test_every_adapter_is_observed() {
    capture_on efa-h100
    run 0 jq '[.observed.uct.ifaces[] | select(.transport == "srd")] | length' node.json
    expect_equal "$(<"$out")" 32
}

test_facts_that_only_firmware_knows_are_recovered() {
    local fact
    for fact in odp=v2 devx=false dc=false atomics=pci device_memory=false peermem_listed=false \
        port_mbps=200000 adaptive_routing=none adaptive_routing=all forced_ordering=false tag_matching=false; do
        ucxplain machines gh200 --set nics.odp=none --set "nics.$fact" --json >given.json
        expect_recovered given.json
        expect_equal "$(ucxplain machines node.json --facts | grep "\.$fact$")" "nics.mlx5_0.$fact"
    done
}

test_a_capture_serves_every_gpu() {
    local view tables='[.tables[] | .title, (.ranges[] | [.min, .max, .description, .config])]'
    local -a asked
    capture_on dgx-h100 --set nics=5 --set gpus=3
    for view in all own; do
        asked=(--machine node.json --json --op 'tag_send,get' --mem cuda --peer inter --gpu 2
            --remote-gpu 1 --visible-gpus "$view")
        run 0 ucxplain select "${asked[@]}" --oracle verbs-double --ucx-prefix "$ucx"
        jq -c "$tables" "$out" >real
        run 0 ucxplain select "${asked[@]}"
        expect_json ".basis == \"captured\" and $tables == $(<real)"
        expect_out rc_mlx5/mlx5_4:1
    done
    jq '.gpus |= (if type == "array" then . else .items end | .[2].nvlinks_down = 1)' node.json >odd.json
    run 0 ucxplain select "${asked[@]/node.json/odd.json}"
    expect_json '.basis == "modelled"'
}

# The second machine has two GPUs and two Data Direct adapters behind one bridge.
test_a_capture_of_direct_paths_answers_as_real_ucx_does() {
    local gpu machine release tables='[.tables[].ranges[] | [.min, .max, .description, .config]]'
    local -a asked
    ucxplain machines gb300-nvl --json --set gpus.1.pci.path=pci0008:00/port/switch/gpu2/0008:07:00.0 \
        --set nics.0.direct_pci.path=pci0008:00/port/switch/nic2/0008:04:00.0 >shared.json
    for machine in 1.22.0:gb300-nvl 1.22.0:shared.json 1.20.1:shared.json; do
        release=${machine%:*}
        capture_on "${machine#*:}"
        for gpu in 0 2; do
            asked=(--machine node.json --json --op 'tag_send,rndv_recv' --mem cuda --peer inter
                --gpu "$gpu" --remote-gpu 1 UCX_MAX_RNDV_RAILS=4)
            run 0 ucxplain select "${asked[@]}" --oracle verbs-double --ucx-prefix "$ucx"
            jq -c "$tables" "$out" >real
            run 0 ucxplain select "${asked[@]}"
            expect_json ".basis == \"captured\" and $tables == $(<real)"
        done
    done
}

# Both are of gb300-nvl on the double. The first release made one. For the other, libmlx5 told
# ucxplain of the direct paths and did not tell UCX, as if UCX had been built without them.
test_captures_that_know_of_direct_paths_only_in_part() {
    gzip -dc "$root/tests/mock/verbs/captures/gb300-first-release.json.gz" >first.json
    run 0 ucxplain select --machine first.json --op get --mem cuda --json
    expect_json '.basis == "captured" and .tables[0].ranges[-1].config == "cuda_ipc/cuda"'
    gzip -dc "$root/tests/mock/verbs/captures/gb300-no-direct-paths.json.gz" >unpaired.json
    run 0 ucxplain select --machine unpaired.json --peer inter --op get --mem cuda --json
    expect_json '.basis == "captured" and (.tables[0].ranges[-1].config | startswith("rc_mlx5/ibp3s0"))'
}

test_a_capture_keeps_the_warnings_of_its_facts() {
    capture_on dgx-h100 --set nics=1 --set gpus=1 --set gpudirect=dmabuf
    run 0 ucxplain select --machine node.json --peer inter --mem cuda --allocation vmm-host --json
    expect_json '.basis == "captured" and any(.warnings[]; contains("cannot register cuda memory"))'
}

run_tests "$@"
