#!/bin/bash
. tests/harness.sh

# Usage: one_rule LINE...
# Writes p.yaml with one rule, r, that has these lines.
one_rule() {
    printf 'rules:\n  - name: r\n' >p.yaml
    printf '    %s\n' "$@" >>p.yaml
}

# Usage: expect_spans 'op min max'...
expect_spans() {
    expect_equal "$(jq -r '.violations[] | "\(.op) \(.min) \(.max)"' "$out")" "$(printf '%s\n' "$@")"
}

test_a_healthy_machine_passes_on_every_pair_of_gpus() {
    run 0 ucxplain check --policy gpu-zero-copy --machine dgx-h100 --json
    expect_json '.passed and .violations == [] and .tables_checked == 4 * (8 * 7 + 8 * 8)'
    run 0 ucxplain check --policy no-gaps --policy no-tcp-fallback --machine dgx-h100 --op all
}

test_a_violation_has_its_range_and_its_reason() {
    run 1 ucxplain check --policy gpu-zero-copy --machine pcie-gpu-tcp --peer intra --json
    expect_spans 'get 1048576 null'
    expect_json '.violations[0] | .rule == "gpu-zero-copy" and (.gpu_pairs | length) == 2 and
        .row.description == "software emulation" and (.explanation | contains("no NVLink"))'
}

test_one_bad_gpu_is_found_among_the_pairs() {
    run 1 ucxplain check --policy gpu-zero-copy --machine pcie-gpu-tcp --set gpus.1.island=1 \
        --peer intra --op put --json
    expect_json '[.violations[].gpu_pairs[] | [.gpu, .remote_gpu]] == [[0, 1], [1, 0]]'
    run 0 ucxplain check --policy gpu-zero-copy --machine pcie-gpu-tcp --set gpus.1.island=1 \
        --peer intra --op put --gpu 1 --remote-gpu 1
}

test_the_copy_switch_trades_copies_for_a_gap() {
    local scenario=(--machine dgx-h100 --peer inter --op get --mem cuda --json)
    run 1 ucxplain check --policy no-memtype-copy "${scenario[@]}"
    expect_spans 'get 1 64'
    run 0 ucxplain check --policy no-memtype-copy "${scenario[@]}" UCX_MEMTYPE_COPY_ENABLE=n
    run 1 ucxplain check --policy no-gaps "${scenario[@]}" UCX_MEMTYPE_COPY_ENABLE=n
    expect_spans 'get 1 64'
    run 1 ucxplain check --policy no-memtype-copy --machine dgx-h100 --peer inter --op amo_fetch \
        --reply-mem cuda UCX_MEMTYPE_COPY_ENABLE=n
}

test_a_rendezvous_that_the_peer_cannot_answer_is_a_gap() {
    local scenario=(--policy no-gaps --machine pcie-gpu-tcp --peer intra --op tag_send --mem cuda)
    run 0 ucxplain check "${scenario[@]}"
    run 1 ucxplain check "${scenario[@]}" --remote-setting 'UCX_PROTOS=^rndv/*'
    expect_out 'no protocol for its next step'
}

test_no_connection_breaks_a_rule_that_only_forbids() {
    run 1 ucxplain check --policy no-tcp-fallback --machine laptop --peer inter --op put \
        UCX_TLS=sm --json
    expect_spans 'put 0 null'
    expect_json '.violations[0].explanation | contains("no active messages transport")'
}

test_a_rule_that_matches_no_table_is_reported() {
    run 3 ucxplain check --policy gpu-zero-copy --machine laptop
    expect_out 'matches no table, since laptop has no GPU memory'
    run 0 ucxplain check --policy gpu-zero-copy --machine dgx-h100 --mem host --json
    expect_json '.rules[0].outcome == "excluded"'
    expect_err 'matches no table'
    run 0 ucxplain check --policy gpu-zero-copy --policy no-gaps --machine laptop
    expect_out 'unmatched gpu-zero-copy'
    run 1 ucxplain check --policy gpu-zero-copy --policy no-gaps --machine laptop --strict
}

test_lists_of_machines_and_releases_are_gone_through_and_narrowed() {
    one_rule 'when: {machine: [laptop, cpu-ib], ucx: [1.20, 1.22.0], peer: inter, op: put, size: 8}' \
        'forbid: {transport: tcp}'
    run 1 ucxplain check --policy p.yaml --json
    expect_json '.tables_checked == 4 and
        [.violations[] | [.machine, .ucx]] == [["laptop", "1.20.1"], ["laptop", "1.22.0"]]'
    run 1 ucxplain check --policy p.yaml --ucx 1.22 --json
    expect_json '.tables_checked == 2'
    local narrowing
    for narrowing in --machine=cpu-ib --machine=dgx-h100 --ucx=1.18 --peer=intra --op=get --size=9..; do
        run 0 ucxplain check --policy p.yaml "$narrowing"
    done
}

test_a_machine_file_is_found_from_the_policy() {
    mkdir site
    cp "$root/mock/machines/laptop.json" site/node.json
    one_rule 'when: {machine: node.json, peer: intra}' 'forbid: gap'
    mv p.yaml site
    run 0 ucxplain check --policy site/p.yaml --machine ./site/../site/node.json --json
    expect_json '.rules[0].outcome == "passed"'
    run 0 ucxplain check --policy site/p.yaml
}

test_exceptions_cut_a_violation_to_the_byte() {
    one_rule 'when: {op: put, peer: inter, size: 10..1k}' 'forbid: {transport: tcp}' 'except:' \
        '  - {when: {size: 100..199}, reason: first}' \
        '  - {when: {size: 150..300}, reason: second}' \
        '  - {when: {size: 0..20, op: get}, reason: elsewhere}'
    run 1 ucxplain check --policy p.yaml --machine laptop --json
    expect_spans 'put 10 99' 'put 301 1024'
    expect_json '[.excused[] | [.min, .max, .reason]] == [[100, 199, "first"], [200, 300, "second"]]'
    run 0 ucxplain check --policy p.yaml --machine laptop --size 100..300
    expect_out 'excused: second'
}

test_each_kind_of_demand_can_pass_and_fail() {
    # The row: a rendezvous that reads with zero-copy, on rc_mlx5/mlx5_0:1 and cma/memory.
    local status demand
    while read -r status demand; do
        one_rule 'when: {op: tag_send, size: 1M}' "$demand"
        run "$status" ucxplain check --policy p.yaml --machine cpu-ib --peer intra
    done <<'END'
0 require: {protocol: tag/rndv}
0 require: {protocol: [rndv/get/*, egr/short]}
1 require: {protocol: rndv/put/zcopy}
1 forbid: {protocol: rndv/get/zcopy}
0 forbid: {protocol: egr/*}
0 require: {description: zero-copy read}
1 forbid: {description: zero-copy read}
0 require: {transport: [rc_*, cma]}
1 require: {transport: cma}
1 forbid: {transport: cma}
1 forbid: {device: "mlx5_0:1"}
0 forbid: {device: mlx5_1*}
0 require: {trait: zero-copy}
1 require: {trait: [zero-copy, staged]}
1 forbid: {trait: [zero-copy, staged]}
0 require: {rails: 2}
1 require: {rails: 3..}
1 forbid: {rails: 2..inf}
0 forbid: {rails: ..1}
0 forbid: gap
1 require: gap
END
}

test_a_warning_fails_only_when_strict() {
    one_rule 'severity: warning' 'forbid: {transport: tcp}'
    run 0 ucxplain check --policy p.yaml --machine laptop --json
    expect_json '.passed and .violations[0].severity == "warning"'
    run 1 ucxplain check --policy p.yaml --machine laptop --strict
}

test_each_context_of_a_preset_is_checked() {
    run 0 ucxplain check --policy no-gaps --machine cpu-ib --preset openmpi --json
    expect_json '.scope.ops == ["tag_send", "put", "get"]'
}

test_settings_from_a_pipe_reach_every_scenario() {
    run 1 ucxplain check --policy no-tcp-fallback --machine cpu-ib --op put --json \
        --settings <(echo export UCX_TLS=tcp)
    expect_json '[.violations[].peer] | unique == ["inter", "intra"]'
}

test_a_mistake_in_a_policy_names_its_line() {
    local line message
    while IFS='|' read -r line message; do
        one_rule 'require: {rails: 1..}' "$line"
        run 2 ucxplain check --policy p.yaml --machine laptop
        expect_err 'p.yaml:4: '
        expect_err "$message"
    done <<'END'
forbids: gap|'forbid'
forbid: {transport: tpc}|did you mean 'tcp'
forbid: {transport: rc_m}|did you mean 'rc_m*'
forbid: {protocol: rndv/gte/zcopy}|did you mean 'rndv/get/zcopy'
forbid: {trait: zerocopy}|'zero-copy'
forbid: {}|names nothing
forbid: {transport: []}|from 1 to
when: {size: 8k..1k}|no range
when: {op: []}|from 1 to
when: {mem: cdua}|'cuda'
when: {ucx: 1.2}|not modelled
when: {machine: dgx-h200}|dgx-h200
when: {facts: any nics.sped == ndr}|'speed'
severity: fatal|fatal
except: [{when: {op: get}}]|reason
END
}

test_junit_has_a_case_for_each_rule_and_keeps_text_as_text() {
    one_rule 'description: "<b>&\e[31m"' 'forbid: {transport: tcp}'
    run 1 ucxplain check --policy p.yaml --policy gpu-zero-copy --policy no-gaps --machine laptop \
        --format junit
    expect_out 'tests="3" failures="1" errors="0" skipped="1"'
    expect_out '&lt;b&gt;&amp;'
    expect_absent $'\e'
}

test_a_prediction_is_judged_by_its_whole_description() {
    local -a job=(--machine pcie-gpu-tcp --ucx 1.18 --peer intra --mem cuda --op tag_send 'UCX_TLS=sm,cuda_copy')
    one_rule 'forbid: {description: "frag host, cuda_copy, frag host"}'
    run 0 ucxplain select "${job[@]}"
    expect_absent "frag host, cuda_copy, frag host"
    run 1 ucxplain check --policy p.yaml "${job[@]}"
}

test_logs_and_stored_runs_are_checked() {
    ucxplain select --machine laptop --peer inter --op put,get --format ucx --db s.db --save a >a.log
    run 1 ucxplain check --policy no-tcp-fallback --log a.log --op get --json
    expect_spans 'get 0 null'
    run 1 ucxplain check --policy no-tcp-fallback --run a --db s.db --json
    expect_spans 'put 0 null' 'get 0 null'
    run 3 ucxplain check --policy gpu-zero-copy --log a.log
    run 2 ucxplain check --policy no-gaps --log a.log UCX_TLS=tcp

    one_rule 'forbid: {protocol: get/am/bcopy}'
    run 3 ucxplain check --policy p.yaml --log a.log
    expect_out "do not show protocols' names"
    run 1 ucxplain check --policy p.yaml --run a --db s.db
}

test_a_workload_weighs_violations_and_spares_what_it_never_uses() {
    cat >w.yaml <<'END'
operations:
  - {op: get, peers: inter, mem: cuda, size: 8, count: 3}
  - {op: get, peers: inter, mem: cuda, size: 1M, count: 1}
END
    run 1 ucxplain check --policy no-memtype-copy --machine dgx-h100 --workload w.yaml --json
    expect_json '[.violations[] | [.min, .max, .count, .bytes]] == [[1, 64, 3, 24]]'
    sed -i 's/size: 8,/size: 65,/' w.yaml
    run 0 ucxplain check --policy no-memtype-copy --machine dgx-h100 --workload w.yaml --json
    expect_json '.violations == [] and (.unused | length) == 1'
}

test_a_device_is_named_with_or_without_its_port() {
    local device scenario=(--policy p.yaml --machine cpu-ib --peer inter --op put)
    for device in mlx5_0 mlx5_0:1 'mlx5_?'; do
        one_rule "forbid: {device: '$device'}"
        run 1 ucxplain check "${scenario[@]}"
        one_rule "require: {device: '$device'}"
        run 0 ucxplain check "${scenario[@]}"
    done
    one_rule 'forbid: {device: mlx5_9}'
    run 0 ucxplain check "${scenario[@]}"
    expect_err "'mlx5_9', which is no device of cpu-ib"
}

test_a_transport_may_have_its_name_from_ucx_tls() {
    one_rule 'require: {transport: sm}'
    run 0 ucxplain check --policy p.yaml --machine laptop --peer intra
    run 1 ucxplain check --policy p.yaml --machine laptop --peer inter
    one_rule 'forbid: {transport: rc}'
    run 1 ucxplain check --policy p.yaml --machine cpu-ib --peer inter
    run 0 ucxplain check --policy p.yaml --machine cpu-ib --peer inter UCX_TLS=ud
}

test_gpu_memory_that_ucx_overlooks_is_not_zero_copy() {
    local scenario=(--machine dgx-h100 --gpu 0 --remote-gpu 1 'UCX_TLS=rc,sm')
    run 1 ucxplain check --policy gpu-zero-copy "${scenario[@]}"
    expect_out 'is taken for host memory'
    run 0 ucxplain check --policy no-tcp-fallback "${scenario[@]}"
}

test_a_rule_about_sizes_that_no_atomic_has_is_refused() {
    one_rule 'forbid: gap' 'when: {op: amo_fetch, size: 1M..inf}'
    run 2 ucxplain check --policy p.yaml --machine laptop
    expect_err p.yaml:2
}

test_the_command_line_may_list_releases() {
    run 0 ucxplain check --policy no-gaps --machine laptop --peer intra --op put --ucx 1.18,1.22 --json
    expect_json '.tables_checked == 2'
    one_rule 'forbid: gap' 'when: {ucx: [1.17, 1.20, 1.22]}'
    run 0 ucxplain check --policy p.yaml --machine laptop --peer intra --op put --ucx all --json
    expect_json '.tables_checked == 3'
}

test_no_machine_or_peer_of_a_list_is_passed_over() {
    run 1 ucxplain check --policy no-tcp-fallback --machine laptop --machine cpu-ib --json
    expect_json '.scope.machines == ["laptop", "cpu-ib"] and all(.violations[]; .machine == "laptop")'
    run 1 ucxplain check --policy no-tcp-fallback --machine cpu-ib,laptop --peer inter --peer self --json
    expect_json '.scope | .machines == ["cpu-ib", "laptop"] and .peers == ["inter", "self"]'
    run 0 ucxplain check --policy no-gaps --machine laptop --peer all --json
    expect_json '.scope.peers == ["self", "intra", "inter"]'
}

test_the_reason_is_not_a_transport_that_loses_to_another_unused_one() {
    run 1 ucxplain check --policy no-memtype-copy --machine dgx-h100 --op put
    expect_out '; rc_mlx5: '
}

run_tests "$@"
