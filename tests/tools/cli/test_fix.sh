#!/bin/bash
. tests/harness.sh

expect_changes() {
    expect_equal "$(jq -r '.changes[].text' "$out" | sort)" "$(printf '%s\n' "$@" | sort)"
}

test_the_fix_passes_the_check_that_failed() {
    local scenario=(--policy gpu-zero-copy --machine pcie-gpu-tcp --peer intra)
    run 0 ucxplain fix "${scenario[@]}" --json
    expect_changes UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on
    expect_json '.outcome == "fixed" and (.violations | length) == 1 and .remaining == []'
    local setting
    for setting in $(jq -r '(., .alternatives[]).changes[].text' "$out"); do
        run 0 ucxplain check "${scenario[@]}" "$setting"
    done
    run 0 ucxplain fix "${scenario[@]}" UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on --json
    expect_json '.outcome == "holds" and .changes == []'
}

test_a_setting_comes_before_a_change_to_the_application() {
    run 0 ucxplain fix --policy no-tcp-fallback --machine laptop --preset nixl --peer intra --json
    expect_changes UCX_MM_ERROR_HANDLING=y
    expect_json 'any(.alternatives[].changes[]; .text == "--err-mode none")'
}

test_only_the_application_can_export_its_memory() {
    local scenario=(--want cuda_ipc --machine pcie-gpu-tcp --op put --allocation vmm)
    run 0 ucxplain fix "${scenario[@]}"
    expect_out 'No setting helps'
    expect_out '--allocation vmm-posix'
    run 1 ucxplain fix "${scenario[@]}" --settings-only
    expect_out 'no exportable handle'
}

test_it_names_the_hardware_that_is_in_the_way() {
    run 1 ucxplain fix --policy gpu-zero-copy --machine dgx-h100 --set gpudirect=false \
        --peer inter --op put --gpu 0 --effort 1 --json
    expect_json '.outcome == "none" and
        (.obstacles[0] | .cause == "machine" and (.reason | contains("no GPUDirect")))'
}

test_a_part_is_mended_where_the_whole_cannot_be() {
    run 1 ucxplain fix --policy gpu-zero-copy --machine pcie-gpu-tcp --op get --json
    expect_changes UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on
    expect_json '.outcome == "partial" and ([.remaining[].peer] | unique) == ["inter"]'
}

test_traffic_between_nodes_keeps_working() {
    run 0 ucxplain fix --avoid ib --machine cpu-ib --op tag_send --json
    expect_json '.harm == null and all(.effects[]; .peer == "intra")'
}

test_emptying_a_table_is_no_fix() {
    run 1 ucxplain fix --policy no-memtype-copy --machine pcie-gpu-tcp --op put \
        --mem cuda --json --peer intra
    expect_json '(.rejected.harm | contains("no protocol")) and
        any(.obstacles[]; .reason | contains("no RDMA adapter"))'
}

test_a_second_change_closes_the_gap_that_the_first_opens() {
    run 0 ucxplain fix --policy no-memtype-copy --machine dgx-h100 --op tag_send,get --mem cuda \
        --effort 300 --json
    expect_changes UCX_MEMTYPE_COPY_ENABLE=n UCX_IB_TX_INLINE_RESP=0
}

test_settings_that_hide_each_other_are_unset_and_the_others_kept() {
    run 0 ucxplain fix --policy gpu-zero-copy --machine gh200 --peer inter --op put --json \
        UCX_TLS=tcp,cuda UCX_NET_DEVICES=lo UCX_IB_GPU_DIRECT_RDMA=n UCX_MAX_RNDV_RAILS=1
    expect_changes 'unset UCX_TLS' 'unset UCX_NET_DEVICES' 'unset UCX_IB_GPU_DIRECT_RDMA'
}

test_a_fix_holds_in_every_case_not_only_the_first_that_fails() {
    cat >p.yaml <<'END'
when: {machine: cpu-ib, op: tag_send, size: 1M..inf}
rules:
  - {name: near, when: {peer: intra}, forbid: {trait: zero-copy}}
  - {name: far, when: {peer: inter}, require: {protocol: tag/rndv}}
END
    run 0 ucxplain fix --policy p.yaml --json
    local -a settings
    mapfile -t settings < <(jq -r '.changes[].text' "$out")
    run 0 ucxplain check --policy p.yaml "${settings[@]}"
}

test_a_fix_for_one_pair_of_gpus_is_held_against_the_others() {
    local scenario=(--policy gpu-zero-copy --machine dgx-h100 --set nics=1 --peer inter --op tag_send)
    run 0 ucxplain fix "${scenario[@]}" --json
    expect_json 'any(.effects[]; .max == null and (.before.traits | index("staged")))'
    local -a settings
    mapfile -t settings < <(jq -r '.changes[].text' "$out")
    run 0 ucxplain check "${scenario[@]}" "${settings[@]}"
}

test_a_wanted_protocol_and_its_side_effects() {
    run 0 ucxplain fix --want rndv/put/zcopy --machine cpu-ib --peer inter --json
    expect_changes UCX_RNDV_SCHEME=put_zcopy
    expect_json 'any(.effects[]; .peer == "intra" and (.in_scope | not) and
        (.after.description | contains("write to remote")))'
    run 1 ucxplain fix --want egr/short --machine laptop --effort 1
    expect_out 'at most 92 bytes'
}

test_bad_usage() {
    run 2 ucxplain fix --machine laptop
    run 2 ucxplain fix --machine laptop --policy no-gaps --want cma
    run 2 ucxplain fix --machine laptop --want cuda_icp
    expect_err "did you mean 'cuda_ipc'"
    run 3 ucxplain fix --machine laptop --policy gpu-zero-copy
}

test_the_setting_made_for_the_purpose_is_proposed() {
    run 0 ucxplain fix --machine laptop --want tag/rndv --size 1k --json
    expect_json '[.changes[].name] == ["UCX_RNDV_THRESH"]'
    run 0 ucxplain fix --machine laptop --want egr/short --size 1k --json
    expect_json '[.changes[].name] == ["UCX_MM_FIFO_ELEM_SIZE"]'
    run 0 ucxplain fix --machine laptop --want sm --op tag_send --size 1k --err-mode peer --json
    expect_json '[.changes[].name] == ["UCX_MM_ERROR_HANDLING"]'
}

test_rendezvous_is_moved_or_ended_by_its_threshold() {
    run 0 ucxplain fix --machine laptop --want rndv --size 1k --json
    expect_json '[.changes[].name] == ["UCX_RNDV_THRESH"]'
    run 0 ucxplain fix --machine laptop --avoid cma --op tag_send --size 1..inf --features t
    expect_equal "$(grep -A1 '^Fix:' "$out" | grep -o 'UCX_[A-Z_]*')" UCX_RNDV_THRESH
    expect_out "times as slow by UCX's estimate"
}

test_a_ruinous_change_loses_to_two_mild_ones_and_comes_with_a_warning() {
    run 0 ucxplain fix --machine laptop --want zcopy --size 1k --json
    expect_json '.harm == null and all(.changes[]; .name != "UCX_TLS")'
    run 0 ucxplain fix --machine laptop --want tcp --op tag_send
    expect_out 'Beware: large intra-node tag_send would take'
}

test_a_setting_of_the_peer_is_called_so_and_simply_unset() {
    run 0 ucxplain fix --machine pcie-gpu-tcp --remote-setting 'UCX_TLS=^cuda' --mem cuda-managed \
        --op tag_send --policy no-gaps --peer intra
    expect_out "On the peer only: UCX_TLS='^cuda'"
    expect_out 'unset UCX_TLS'
    expect_absent 'These work too'
}

test_containers_share_no_more_than_they_must() {
    local job=(--machine laptop --peer intra --policy no-tcp-fallback)
    run 0 ucxplain fix "${job[@]}" --apart pod
    expect_out 'Fix, in the deployment:'
    expect_out '--apart net,gpus  let the containers share the IPC namespace (hostIPC'
    run 1 ucxplain check "${job[@]}" --apart pid,net,gpus
    run 1 ucxplain check "${job[@]}" --apart ipc,net,gpus
    run 1 ucxplain fix "${job[@]}" --apart pod --settings-only
}

test_pods_get_changes_that_would_be_enough_in_a_real_deployment() {
    cat >pod.yaml <<'END'
apiVersion: v1
kind: Pod
metadata: {name: vllm}
spec:
  containers:
    - name: vllm
      args: ["--kv-transfer-config", '{"kv_connector":"NixlConnector"}']
      env:
        - {name: PYTORCH_CUDA_ALLOC_CONF, value: "expandable_segments:True"}
        - {name: CUDA_VISIBLE_DEVICES, value: "0"}
      resources: {limits: {nvidia.com/gpu: 1}}
END
    local job=(--machine dgx-h100 --settings pod.yaml --policy gpu-zero-copy --op get --remote-gpu 1)
    run 0 ucxplain fix "${job[@]}" --peer inter --json
    expect_changes '--visible-nics all'
    run 0 ucxplain fix "${job[@]}" --peer intra --set nics=0 --json
    expect_changes '--apart ipc,pid,net' '--allocation torch'
    expect_absent '"--visible-gpus all"'
    expect_json 'all(.alternatives[]; any(.changes[]; .text | contains("allocation")))'
}

test_the_process_with_the_allocator_or_the_release_at_fault_is_named() {
    local job=(--machine pcie-gpu-tcp --want cuda_ipc --op put --json)
    run 0 ucxplain fix "${job[@]}" --ucx 1.21 --remote-allocation torch-expandable
    expect_json '.changes | map([.kind, .text, .side]) ==
        [["deployment", "--remote-allocation torch", "peer"]]'
    run 0 ucxplain fix "${job[@]}" --local-setting UCX_TLS=sm,cuda --remote-setting UCX_TLS=sm,cuda_copy
    expect_json '.changes | map([.name, .side]) == [["UCX_TLS", "peer"]]'
}

test_leaving_the_scope_of_a_rule_or_entering_that_of_another_is_no_fix() {
    echo 'rules: [{name: r, when: {ucx: 1.19, op: put, mem: host}, forbid: {protocol: "*"}}]' >old.yaml
    run 1 ucxplain fix --machine laptop --policy old.yaml --effort 1
    echo 'rules: [{name: r, forbid: {transport: tcp}},
        {name: s, when: {err-mode: none}, forbid: {protocol: "*"}}]' >other.yaml
    run 0 ucxplain fix --machine laptop --policy other.yaml --peer intra --op put --err-mode peer
    expect_absent '--err-mode none'
}

test_a_setting_that_the_caller_forces_is_not_proposed() {
    echo '{format: 2, defaults: [{forced: true, set: {UCX_RNDV_THRESH: inf}}]}' >caller.yaml
    ucxplain fix --machine laptop --preset caller.yaml --want tag/rndv --json >fix.json || true
    run 0 jq -c '[.outcome, (., .alternatives[]).changes[].name]' fix.json
    expect_absent UCX_RNDV_THRESH
    grep -q '"none"\|"fixed"' "$out" || fail 'there is no answer'
}

run_tests "$@"
