#!/bin/bash
. tests/harness.sh

# Usage: expect_like_real_ucx RULE SETTING
# The overlay changes the tables, and just as that setting changes those of real UCX.
expect_like_real_ucx() {
    local scenario=(--op 'tag_send,am_send,put,get,amo_fetch' --json UCX_NET_DEVICES=lo)
    local rows='[.tables[].ranges[] | [.min, .max, .protocol, .description, .config]]'
    printf 'format: 1\nrules:\n  - %s\n' "$1" >patch.yaml
    run 0 ucxplain select "${scenario[@]}" --machine here.json --overlay patch.yaml
    jq -c "$rows" "$out" >patched
    run 0 ucxplain select "${scenario[@]}" --ucx-prefix "$ucx" "$2"
    expect_equal "$(cat patched)" "$(jq -c "$rows" "$out")"
    run 0 ucxplain select "${scenario[@]}" --machine here.json
    [[ $(jq -c "$rows" "$out") != "$(cat patched)" ]] || fail "$1 changes nothing"
}

test_overlays_equal_real_ucx_where_a_setting_can_say_the_same() {
    need_ucx 1.22.0
    UCX_NET_DEVICES=lo run 0 ucxplain capture --ucx-prefix "$ucx" -o here.json
    expect_like_real_ucx '{protocols: egr/short, disable: true}' 'UCX_PROTOS=^egr/short'
    expect_like_real_ucx '{protocols: [rndv/get/*, rndv/put/*], disable: true}' 'UCX_PROTOS=^rndv/get/*,rndv/put/*'
    expect_like_real_ucx '{protocols: "*/rndv", overhead: 2us}' \
        UCX_PROTO_OVERHEAD=single:5ns,multi:10ns,rndv_offload:40ns,rndv_rtr:40ns,rndv_rts:2us,sw:40ns,rkey_ptr:0
}

# Through cuda_ipc, even a zero-copy protocol copies with the driver.
test_a_trait_selects_by_memory_and_by_lane() {
    local scenario=(--machine dgx-h100 --op 'tag_send,put,get' --json) peer
    local rows='[.tables[].ranges[]]'
    printf 'format: 1\nrules: [{trait: [local-progress-copy, remote-progress-copy], disable: true}]\n' >patch.yaml
    for peer in intra inter; do
        run 1 ucxplain check --policy no-memtype-copy "${scenario[@]}" --peer $peer
        run 0 ucxplain check --policy no-memtype-copy "${scenario[@]}" --peer $peer --overlay patch.yaml
    done
    run 0 ucxplain select "${scenario[@]}" --mem cuda --peer intra --overlay patch.yaml
    expect_json "$rows | all(.max == 0)"
    run 0 ucxplain select "${scenario[@]}" --mem cuda --peer inter --overlay patch.yaml
    expect_json "$rows | any(.protocol == \"get/zcopy\")"
    run 0 ucxplain select "${scenario[@]}" --overlay patch.yaml
    expect_equal "$(jq -c "$rows" "$out")" "$(ucxplain select "${scenario[@]}" | jq -c "$rows")"
}

test_a_trait_narrows_a_glob_and_a_wrong_one_is_named() {
    printf 'format: 1\nrules: [{protocols: "put/*", trait: zero-copy, disable: true}]\n' >patch.yaml
    run 0 ucxplain select --machine cpu-ib --peer inter --op put,get --overlay patch.yaml --json
    expect_json '[.tables[].ranges[-1].protocol] == ["put/offload/bcopy", "get/zcopy"]'
    sed -i s/zero-copy/zerocopy/ patch.yaml
    run 2 ucxplain select --machine cpu-ib --overlay patch.yaml
    expect_err patch.yaml:2
    expect_err zerocopy
}

test_the_example_drops_only_atomics_on_gpu_memory() {
    local scenario=(--machine dgx-h100 --peer inter --json --table amo_fetch --table put:mem=cuda
        --table amo_fetch:remote-mem=cuda --table amo_fetch:reply-mem=cuda)
    run 0 ucxplain select "${scenario[@]}"
    expect_json '[.tables[].ranges != []] == [true, true, true, true]'
    run 0 ucxplain select "${scenario[@]}" --overlay host-only-atomics
    expect_json '[.tables[].ranges != []] == [true, true, false, false]'
    run 0 ucxplain explain --machine dgx-h100 --op amo_post --mem cuda --size 8 --overlay host-only-atomics
    expect_out "atomics are for host memory only"
    expect_out "[disabled by an overlay]"
}

test_conditions_and_size_limits() {
    printf 'format: 1\nrules:\n  - {protocols: egr/short, max-size: 10, when: {peer: intra}}\n' >patch.yaml
    run 0 ucxplain select --machine laptop --op tag_send --json --overlay patch.yaml
    expect_json '.tables[0].ranges[0].max == 10'
    run 0 ucxplain select --machine laptop --op tag_send --json --overlay patch.yaml --peer self
    expect_json '.tables[0].ranges[0].max > 10'
}

test_a_mistake_names_its_line() {
    local rule
    for rule in 'protocols: egr/shrot, disable: true' 'protocols: egr/short' 'protocols: "*", overhead: 5' \
        'protocols: "*", disabled: true' 'protocols: "*", disable: true, when: {mem: gpu0}' \
        'protocols: rndv/get/zcopy, disable: true, when: {op: tag_send}'; do
        printf 'format: 1\nrules:\n  - {%s}\n' "$rule" >patch.yaml
        run 2 ucxplain select --machine laptop --overlay patch.yaml
        expect_err patch.yaml:3
    done
    printf 'format: 2\nrules: []\n' >patch.yaml
    run 2 ucxplain select --machine laptop --overlay patch.yaml
    expect_err format
}

run_tests "$@"
