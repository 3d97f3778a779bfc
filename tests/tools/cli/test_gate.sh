#!/bin/bash
# A gate must not pass what is wrong, or what it could not judge.
. tests/harness.sh

# Usage: log_of TITLE ROW...
log_of() {
    local border='+----------+--------------------+--------------------+'
    printf '%s\n' "$border" '| ucp_context_0 intra-node cfg#0 |' "| $1 |" "$border"
    printf '| %s |\n' "${@:2}"
    echo "$border"
}

test_a_logged_failure_is_no_pass() {
    local error='[1.0] proto_reconfig.c:60   UCX  ERROR cannot find remote protocol for:'
    log_of 'remote memory write by ucp_put* from cuda/GPU0 to cuda/dev[1]' \
        '0..inf | zero-copy | cuda_ipc/cuda' >good.log
    run 0 ucxplain check --log good.log --policy no-gaps --policy gpu-zero-copy
    cp good.log bad.log
    echo "$error ucp_context_0 inter-node cfg#2 | get(multi) into cuda/GPU0 from cuda/dev[0]" >>bad.log
    run 1 ucxplain check --log bad.log --policy no-gaps --json
    expect_json '[.violations[] | [.op, .peer]] == [["get", "inter"]]'
    run 3 ucxplain check --log bad.log --policy gpu-zero-copy
    expect_out 'UCX logged an error'
    run 0 ucxplain check --log bad.log --policy no-gaps --op put
    run 0 ucxplain diff good.log bad.log
    expect_err 'bad.log:7: UCX logged: cannot find remote protocol'
    cp good.log odd.log
    echo "$error something new" >>odd.log
    run 1 ucxplain check --log odd.log --policy no-gaps --op put --json
}

test_a_peer_that_could_not_be_reached_is_no_pass() {
    log_of 'tagged message by ucp_tag_send* from host memory' '0..inf | eager short | sysv/memory' >a.log
    run 0 ucxplain check --log a.log --policy no-gaps --strict
    echo '[1.0] select.c:634  UCX  ERROR   no active messages transport to <no debug data>: self/memory - Destination is unreachable' >>a.log
    run 1 ucxplain check --log a.log --policy no-gaps
}

test_tables_that_are_not_what_will_happen_are_no_strict_pass() {
    local crash=(--machine pcie-gpu-tcp --mem cuda --policy no-gaps 'UCX_TLS=tcp,self')
    local guess=(--machine pcie-gpu-tcp --mem cuda --op tag_send --peer intra --policy no-tcp-fallback)
    run 0 ucxplain check "${crash[@]}"
    expect_out 'takes GPU memory for host memory'
    run 3 ucxplain check "${crash[@]}" --strict
    run 0 ucxplain check "${guess[@]}" --strict
    run 3 ucxplain check "${guess[@]}" --strict --set gpus.0.island=1
    expect_out "the peer's real choice"
    run 3 ucxplain check "${guess[@]}" --strict --allocation torch-expandable
    expect_out 'spans VMM allocations'
}

test_what_files_leave_unsaid_of_a_job_is_named_and_options_alone_assume_nothing() {
    local job=(check --machine dgx-h100 --policy gpu-zero-copy --gpu 0 --remote-gpu 1 --strict)
    run 0 ucxplain "${job[@]}"
    expect_absent 'assumed'
    echo 'UCX_RNDV_THRESH=8k' >job.env
    run 3 ucxplain "${job[@]}" --settings job.env --ucx 1.22 --json
    expect_json '.turns_with == ["--allocation torch-expandable"]'
    run 0 ucxplain "${job[@]}" --settings job.env --ucx 1.22 --allocation plain
}

test_the_unknown_places_of_a_dump_are_named() {
    local files=$root/tests/policies/spec/files
    local job=(check --machine "$files/dump_one_nic.txt" --policy gpu-zero-copy)
    run 0 ucxplain "${job[@]}"
    expect_out '--topology FILE, if it has a GPU on another socket'
    run 1 ucxplain "${job[@]}" --topology "$files/topo_one_nic.txt"
}

test_a_description_matches_in_any_letter_case() {
    echo 'rules: [{name: r, forbid: {description: Software emulation}}]' >p.yaml
    run 1 ucxplain check --machine pcie-gpu-tcp --policy p.yaml
    echo 'rules: [{name: r, forbid: {device: MLX5_0}}]' >p.yaml
    run 1 ucxplain check --machine cpu-ib --policy p.yaml
}

test_a_description_that_no_row_can_have_is_no_strict_pass() {
    local text
    for text in 'softwar emulation' 'software  emulation' 'zero copy-in copyout'; do
        echo "rules: [{name: r, forbid: {description: '$text'}}]" >p.yaml
        run 0 ucxplain check --machine laptop --policy p.yaml
        expect_out 'no release of UCX has'
        run 3 ucxplain check --machine laptop --policy p.yaml --strict
    done
    for text in 'cuda_copy, flushed write to remote, frag host' 'ipeline cuda_c' 'copy from cuda, atomic'; do
        echo "rules: [{name: r, forbid: {description: '$text'}}]" >p.yaml
        run 0 ucxplain check --machine laptop --policy p.yaml --strict
    done
}

test_strict_passes_nothing_that_was_not_judged() {
    local nothing=(check --machine pcie-gpu-tcp --policy gpu-zero-copy --mem host --strict)
    run 3 ucxplain "${nothing[@]}"
    run 3 ucxplain "${nothing[@]}" --format junit
    expect_out '<error'
    {
        log_of 'tagged message by ucp_tag_send* from host memory' '0..99 | eager short | sysv/memory' |
            sed '$d'
    } >cut.log
    run 0 ucxplain check --log cut.log --policy no-tcp-fallback
    expect_out 'do not show the rows that were lost'
    run 3 ucxplain check --log cut.log --policy no-tcp-fallback --strict
}

test_live_tables_have_the_traits_that_they_print() {
    need_ucx 1.22.0
    run 0 ucxplain select --ucx-prefix "$ucx" --machine dgx-h100 --mem cuda --op get \
        --save b --db s.db
    run 0 ucxplain check --run b --db s.db --policy gpu-zero-copy
}

test_the_allocator_is_read_and_an_option_wins() {
    local job=(--machine dgx-h100 --set nics=0 --preset nixl --peer intra --gpu 0 --remote-gpu 1
        --ucx 1.21)
    echo 'UCX_TLS=cuda_ipc,cuda_copy,tcp PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True vllm' >a.sh
    printf 'env:\n  UCX_TLS: all\n  PYTORCH_ALLOC_CONF: expandable_segments:True\n' >b.yaml
    for file in a.sh b.yaml; do
        run 1 ucxplain check "${job[@]}" --policy gpu-zero-copy --settings "$file"
        run 0 ucxplain check "${job[@]}" --policy gpu-zero-copy --settings "$file" --allocation plain
    done
    run 1 ucxplain check --machine dgx-h100 --set nics=0 --preset nixl --peer intra \
        --policy gpu-zero-copy --settings a.sh --json
    expect_json '[.violations[].min] | unique == [20 * 1024 * 1024 + 1]'
    run 0 ucxplain select "${job[@]}" --mem cuda --op get --settings a.sh --save a --db s.db
    expect_out 'allocation torch-expandable'
    run 0 ucxplain diff a --db s.db
    expect_absent 'emulation'
}

test_gpus_of_one_node_that_meet_through_the_nic_are_noted() {
    local title='remote memory read by ucp_get* into cuda/GPU3 from cuda/dev[0]'
    log_of "$title" '0..inf | zero-copy | rc_mlx5/mlx5_0:1' >nic.log
    run 0 ucxplain import nic.log
    expect_out 'over the NIC, between GPUs of one node'
    sed 's/intra-node/inter-node/' nic.log >far.log
    run 0 ucxplain import far.log
    expect_absent 'over the NIC'
}

test_a_fleet_names_what_it_skips() {
    mkdir nodes
    ucxplain machines laptop --json | tee nodes/a.JSON >nodes/b.out
    run 0 ucxplain fleet nodes
    expect_err 'unless named: nodes/b.out'
}

test_an_edited_capture_is_noticed() {
    zcat "$root/tests/gpu/h100/machines/lo-1.22.0.json.gz" >whole.json
    jq '.kernel.cma = false' whole.json >edited.json
    run 0 ucxplain select --machine whole.json --op tag_send UCX_NET_DEVICES=lo
    expect_absent 'disagrees'
    run 0 ucxplain select --machine edited.json --op tag_send UCX_NET_DEVICES=lo
    expect_err 'disagrees with the facts, which rule out cma/memory'
}

test_a_fact_that_would_change_nothing_is_refused() {
    run 2 ucxplain select --machine cpu-ib --set rdma_read=false --peer inter --op get
    expect_err 'only an EFA adapter'
    run 0 ucxplain select --machine efa-h100 --set rdma_write=false --peer inter --op put
}

test_a_row_with_gaps_for_bars_is_read() {
    printf '%s\n' 'remote memory read by ucp_get*(multi) into cuda/GPU0 from cuda/dev[0]' \
        '0  copy-out  rc_mlx5/mlx5_1:1' '1..inf  zero-copy  rc_mlx5/mlx5_1:1' >paste.log
    run 0 ucxplain import paste.log --json
    expect_json '[.tables[0].ranges[] | [.min, .description, .config]] ==
        [[0, "copy-out", "rc_mlx5/mlx5_1:1"], [1, "zero-copy", "rc_mlx5/mlx5_1:1"]]'
}

run_tests "$@"
