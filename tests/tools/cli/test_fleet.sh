#!/bin/bash
# shellcheck disable=SC2016 # jq has variables too
. tests/harness.sh

# Usage: make_nodes MACHINE COUNT
make_nodes() {
    local text number
    text=$(ucxplain machines "$1" --json)
    mkdir nodes
    for ((number = 1; number <= $2; number++)); do
        echo "${text/\"$1\"/\"node$number\"}" >"nodes/node$number.json"
    done
}

# Usage: spoil NUMBER FACT=VALUE
spoil() {
    ucxplain machines "nodes/node$1.json" --set "$2" -o changed >/dev/null
    mv changed "nodes/node$1.json"
}

test_a_node_that_is_odd_because_its_dump_is_cut_says_so() {
    head -n 30 "$root/tests/fuzz/inputs/machine/dump.txt" >b.txt
    run 1 ucxplain fleet cpu-ib ./b.txt --json
    expect_err "b.txt: the dump is cut off"
    expect_json '([.groups[].nodes[]] | sort) == ["b.txt", "cpu-ib"]'
}

test_lists_what_was_assumed_of_dumps() {
    cp "$root/tests/tools/formats/machine/samples/dump.txt" a.txt
    cp a.txt b.txt
    ucxplain select --machine a.txt --set cma=true --json >one.json
    run 1 ucxplain fleet a.txt b.txt laptop --set cma=true --json
    expect_json --slurpfile one one.json '.assumed != [] and
        .assumed == ($one[0].assumed | map(.machines = ["a.txt", "b.txt"]))'
    run 0 ucxplain fleet a.txt b.txt
    expect_out "Assumed of a.txt, b.txt: --set "
}

test_a_thousand_nodes_have_their_odd_ones_named() {
    make_nodes gh200 1000
    spoil 1 nics.mlx5_0.active=false
    spoil 20 nics.mlx5_0.speed=edr
    spoil 300 nics.mlx5_0.speed=edr
    spoil 999 gpudirect=false
    run 1 ucxplain fleet nodes --op tag_send --json
    expect_json '.nodes == 1000 and (.groups | map(.count)) == [996, 1, 2, 1]'
    expect_json '[.groups[] | select(.odd) | [.nodes, (.variants[0].facts[0] | .fact, .value)]] ==
        [[["node1"], "nics.mlx5_0.active", "false"],
         [["node20", "node300"], "nics.mlx5_0.speed", "edr"], [["node999"], "nics.mlx5_0.gpudirect", "none"]]'
}

test_a_port_that_only_the_last_gpu_uses_is_noticed() {
    make_nodes dgx-h100 3
    run 0 ucxplain fleet nodes
    expect_out "3 nodes in 1 group"
    spoil 2 nics.mlx5_11.active=false
    run 1 ucxplain fleet nodes
    expect_out "nics.mlx5_11.active is false, not true"
    expect_out "inter-node, GPU 7"
    run 0 ucxplain fleet nodes --mem host
    expect_out "The usual tables, with other devices"
    expect_out "nics.mlx5_11.active is false, not true"
}

test_a_node_that_cannot_be_predicted_is_odd() {
    make_nodes cpu-ib 3
    spoil 1 ucx=1.9.0
    run 1 ucxplain fleet nodes --json
    expect_json '.groups[1] | .nodes == ["node1"] and (.problem | contains("not modelled"))'
    run 0 ucxplain fleet nodes --ucx 1.22
}

test_an_unreadable_file_does_not_hide_the_rest() {
    make_nodes cpu-ib 3
    head -c 100 nodes/node1.json >nodes/node4.json
    touch nodes/node5.json.aB3xYz
    run 2 ucxplain fleet nodes --json
    expect_json '.nodes == 3 and (.unreadable | length) == 1'
    expect_err nodes/node4.json
}

test_copies_of_one_file_are_told_apart() {
    ucxplain machines cpu-ib --json | tee a.json >b.json
    ucxplain machines cpu-ib --set speed=sdr --json >c.json
    run 1 ucxplain fleet a.json b.json c.json --json
    expect_json '.groups[1].nodes == ["cpu-ib (c.json)"]'
}

# Usage: add_nodes MACHINE NAME...
add_nodes() {
    local name
    mkdir -p nodes
    for name in "${@:2}"; do
        ucxplain machines "$1" --set "name=$name" -o "nodes/$name.json" >/dev/null
    done
}

test_kinds_are_not_odd_to_each_other() {
    add_nodes gh200 gpu1 gpu2 gpu3 gpu4
    add_nodes cpu-ib cpu1 cpu2 cpu3 cpu4
    run 0 ucxplain fleet nodes --json
    expect_json '(.kinds | map(.count)) == [4, 4] and all(.groups[]; .odd | not)'
    ucxplain machines gh200 --set name=gpu5 --set nics.0.speed=edr --set nics.0.active=false -o nodes/gpu5.json
    run 1 ucxplain fleet nodes --json
    expect_json '[.groups[] | select(.odd) | [.nodes, .variants[0].facts[0].fact]] ==
        [[["gpu5"], "nics.mlx5_0.active"]]'
}

test_nodes_that_lost_their_adapters_are_no_kind_of_their_own() {
    make_nodes cpu-ib 5
    spoil 2 nics=0
    spoil 4 nics=0
    run 1 ucxplain fleet nodes --json
    expect_json '(.kinds | length) == 1 and .groups[1].nodes == ["node2", "node4"]'
}

test_only_the_host_part_of_an_address_is_overlooked() {
    make_nodes laptop 3
    spoil 1 netdevs.wlan0.ipv4=10.1.0.1/24
    spoil 2 netdevs.wlan0.ipv4=10.1.0.2/24
    spoil 3 netdevs.wlan0.ipv4=10.2.0.3/24
    ucxplain machines nodes/node1.json --set netdevs.wlan0.ipv4=10.1.0.9/24 -o peer.json
    run 1 ucxplain fleet nodes --remote-machine peer.json --set netdevs.wlan0.default_route=false --json
    expect_json '.groups[1].nodes == ["node3"]'
}

test_an_upgrade_covers_each_kind_and_the_ways_between_them() {
    run 1 ucxplain fleet gh200 cpu-ib --ucx 1.18 --to-ucx 1.22 --preset openmpi --op put --json
    expect_json '(.upgrade | map([.from_kind, .to_kind])) == [[0, 0], [1, 1], [0, 1], [1, 0]]'
    cp "$out" fleet.json
    run 1 ucxplain diff --machine cpu-ib --remote-machine gh200 --ucx 1.18 --to-ucx 1.22 \
        --preset openmpi --op put --all --json
    expect_json --slurpfile fleet fleet.json '.changes != [] and .changes == $fleet[0].upgrade[2].changes'
    run 0 ucxplain fleet gh200 cpu-ib --ucx 1.22 --to-ucx 1.22 --op put -o ucx.conf
    expect_out "needs no new line"
    [[ ! -e ucx.conf ]] || fail "an empty ucx.conf was written"
}

test_a_change_is_predicted_for_a_node_that_only_looks_usual() {
    local -a change=(--op tag_send --peer inter --to UCX_TLS=tcp --to UCX_NET_DEVICES=ib0 --fail-on lost)
    make_nodes cpu-ib 3
    run 0 ucxplain fleet nodes "${change[@]}"
    spoil 3 netdevs.ib0.name=ibp1
    run 0 ucxplain fleet nodes --op tag_send --peer inter
    run 1 ucxplain fleet nodes "${change[@]}"
    expect_out "on node3"
}

test_nodes_that_a_change_leaves_out_are_counted() {
    local number
    make_nodes laptop 53
    for ((number = 1; number <= 53; number++)); do
        sed -i "s/wlan0/wlan$number/" "nodes/node$number.json"
    done
    run 0 ucxplain fleet nodes --op put --peer self --flags multi --to UCX_RNDV_THRESH=1k
    expect_err "not predicted for 2 nodes of kind 1"
}

test_a_move_to_a_slower_device_is_a_loss() {
    run 1 ucxplain fleet cpu-ib --op put --peer inter UCX_TLS=tcp --json \
        --conf-line UCX_NET_DEVICES=ib0 --to-conf-line UCX_NET_DEVICES=eth0
    expect_json '.site_conf | .lines == ["UCX_NET_DEVICES=ib0"] and .remaining == []'
}

test_a_loss_is_not_folded_into_a_change_that_is_none() {
    make_nodes cpu-ib 3
    spoil 1 netdevs.eth0.mbps=200000
    spoil 2 netdevs.eth0.mbps=200000
    run 1 ucxplain fleet nodes --op put --peer inter UCX_TLS=tcp --json \
        --conf-line UCX_NET_DEVICES=ib0 --to-conf-line UCX_NET_DEVICES=eth0
    expect_json '.site_conf.lines == ["UCX_NET_DEVICES=ib0"]'
}

test_the_site_conf_does_what_it_says() {
    local -a change=(--op get --peer inter --to-conf-line UCX_MAX_RMA_RAILS=1 --conf-line UCX_MAX_RMA_RAILS=2)
    run 1 ucxplain fleet dgx-a100 "${change[@]}" --mem host --json -o ucx.conf
    expect_json '.site_conf | .needed and .lines == ["UCX_MAX_RMA_RAILS=2"] and .remaining == []'
    mkdir site && mv ucx.conf site
    run 0 ucxplain select --machine dgx-a100 --op get --peer inter UCX_CONFIG_DIR=site --json
    expect_json '.tables[0].ranges[-1].lanes | length == 2'
}

test_a_loss_that_no_ucx_conf_can_mend_is_named() {
    run 1 ucxplain fleet cpu-ib --op get --to UCX_TLS=tcp --fail-on emulation --json
    expect_json '.site_conf | .needed and .lines == [] and
        any(.remaining[]; .severity == "emulation" and (.cause | contains("UCX_TLS")))'
    run 2 ucxplain fleet cpu-ib -o ucx.conf
    expect_err "needs a change"
}

test_a_changed_fact_holds_where_its_device_is() {
    run 1 ucxplain fleet gh200 laptop --op get --peer inter --to-set gpudirect=false --json
    expect_err "gpudirect=false does not apply to laptop, of kind 2, which has no such device"
    expect_json '[.upgrade[] | select(.changes != []) | [.from_kind, .to_kind]] | index([[0, 0]]) != null and
        index([[1, 1]]) == null'
    run 1 ucxplain fleet gh200 cpu-ib --op get --peer inter --to-set gpus.0.pci.numa=-1 --to UCX_TLS=tcp,cuda
    expect_err "does not apply to cpu-ib"
    run 2 ucxplain fleet gh200 laptop --to-set nics.mlx5_77.active=false
    expect_err "no node has such a device"
    run 2 ucxplain fleet gh200 laptop --to-set gpudirect=maybe
    expect_err maybe
}

test_a_site_conf_never_hides_the_gpus() {
    run 1 ucxplain diff --machine dgx-h100 --mem cuda --op tag_send --to 'UCX_TLS=^cuda' --fail-on lost
    run 1 ucxplain fleet cpu-ib dgx-h100 --ucx 1.18.1 --to-ucx 1.22 --preset openmpi --op tag_send
    expect_absent 'UCX_TLS=^cuda'
    expect_out 'The worst change is [lost]. From kind 2 to kind 1'
    run 1 ucxplain diff --machine dgx-h100 --remote-machine cpu-ib --ucx 1.18.1 --to-ucx 1.22 --json \
        --preset openmpi --op tag_send --mem cuda-managed --remote-mem host
    expect_json '.changes | map(select(.severity == "lost")) | length == 1 and
        (tostring | contains("characters in a description") | not)'
}

test_bad_usage_is_refused() {
    mkdir empty
    run 2 ucxplain fleet empty
    expect_err "capture -o empty/"
    run 2 ucxplain fleet cpu-ib laptop --op nosuch
    expect_err nosuch
    run 1 ucxplain fleet cpu-ib laptop UCX_RNDV_SCHEME=nosuch
    expect_err "on every node"
}

test_captures_under_mpirun_make_a_fleet() {
    need_ucx 1.22.0
    [[ -x $installs/openmpi/bin/mpirun ]] || skip "no Open MPI; 'make ucx' installs it"
    run 0 "$installs/openmpi/bin/mpirun" --allow-run-as-root --oversubscribe -n 3 \
        "$build/ucxplain" capture --ucx-prefix "$ucx" -o 'rank%r.json' UCX_NET_DEVICES=lo
    ucxplain machines rank2.json --set cma=false -o rank3.json >/dev/null
    run 1 ucxplain fleet . UCX_NET_DEVICES=lo UCX_RCACHE_OVERHEAD=auto --json
    expect_json '.basis == "captured" and (.groups | map(.count)) == [3, 1] and
        (.groups[1].variants[0].facts | map(.fact) | index("kernel.cma")) != null'
    expect_equal "$(find . -name '*.db*')" ""
}

run_tests "$@"
