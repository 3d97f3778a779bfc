#!/bin/bash
# Questions that a command could answer otherwise than select does, if it had a way of its own.
# shellcheck disable=SC2016 # jq has variables too
. tests/harness.sh

files=$root/tests/policies/spec/files
client=$build/tests/policies/spec/client

test_a_run_keeps_the_settings_of_each_side() {
    run 0 ucxplain select --machine dgx-h100 --op get --mem cuda \
        --remote-setting 'UCX_TLS=^cuda_ipc' --save x
    run 0 ucxplain diff x
    run 1 ucxplain diff x --to-unset UCX_TLS
    expect_out cuda_ipc
}

test_a_run_keeps_the_machine_of_a_peer_that_sees_no_adapter() {
    ucxplain select --machine dgx-h100 --set gpus=1 --op get --remote-visible-nics none --save x
    run 0 ucxplain diff x --json
    expect_json '.inputs + .warnings == []'
}

test_json_keeps_its_machine() {
    ucxplain select --machine dgx-h100 --json >a.json
    run 0 ucxplain diff a.json
    expect_out "No change"
    ucxplain select --machine dgx-h100 --save a
    ucxplain show a --json >shown.json
    run 0 ucxplain diff shown.json
    jq 'del(.spec)' a.json >older.json
    run 0 ucxplain diff older.json
    expect_err "does not hold its machine 'dgx-h100'"
}

test_a_damaged_spec_is_refused_by_name() {
    ucxplain select --machine laptop --ppn 2 --json >a.json
    local edit cause
    while IFS='|' read -r edit cause; do
        jq "$edit" a.json >b.json
        run 2 ucxplain diff b.json
        expect_err "$cause"
    done <<'END'
.spec.version = 2|a newer ucxplain
.spec.colour = []|'colour' is no field
.spec.launcher = [{value: "true"}]|'launcher' is no field
.spec.ppn[0].value = "many"|spec: ppn: value takes a whole number
.spec.machine[0].content = 5|spec: machine
END
}

test_a_run_keeps_its_overlay_and_its_preset() {
    echo 'rules: [{protocols: egr/short, disable: true}]' >o.yaml
    echo 'defaults: [{when: ucx >= 1.20, set: {UCX_RNDV_THRESH: 1k}}]' >p.yaml
    local -a job=(--machine laptop --op tag_send --ucx 1.18 --overlay o.yaml --preset p.yaml)
    run 0 ucxplain select "${job[@]}" --save x
    run 1 ucxplain diff "${job[@]}" --to-ucx 1.22 --json
    cp "$out" direct.json
    rm o.yaml p.yaml
    run 0 ucxplain diff x
    run 1 ucxplain diff x --to-ucx 1.22 --json
    expect_json --slurpfile direct direct.json '.changes == $direct[0].changes and (.inputs | any(test("1k")))'
}

test_a_change_beats_what_a_run_remembers() {
    run 0 ucxplain select --machine dgx-h100 --op get --mem cuda UCX_RNDV_THRESH=1k --save x
    run 1 ucxplain diff x --to-mem host
    run 0 ucxplain select --machine laptop --op tag_send UCX_RNDV_THRESH=1k --save y
    echo UCX_RNDV_THRESH=64k >job.env
    run 1 ucxplain diff y --to-settings job.env
    expect_out "1k -> 64k"
}

test_a_run_changes_as_its_options_do() {
    local job change
    while IFS='|' read -r job change; do
        # shellcheck disable=SC2086
        {
            ucxplain select $job --json >run.json
            ucxplain diff $job $change --json >direct.json || true
            run 1 ucxplain diff run.json $change --json
        }
        expect_json --slurpfile direct direct.json '.changes == $direct[0].changes'
    done <<'END'
--machine laptop --op tag_send|--to-preset openmpi
--machine laptop --table tag_send --preset openmpi|--to-preset none
--machine laptop --op tag_send --flags multi|--to-preset openmpi --to UCX_RNDV_THRESH=1k
--machine dgx-h100 --op get --mem cuda|--to-remote-machine dgx-a100
--machine dgx-h100 --op get --mem cuda --remote-mem cuda|--to-mem host
END
    ucxplain select --machine dgx-h100 --op get --mem cuda --peer intra --save near
    run 0 ucxplain diff near --to-remote-machine dgx-a100
}

test_a_config_dir_is_read_whatever_names_it() {
    local -a job=(--machine laptop --op tag_send)
    local axis
    mkdir site
    echo UCX_RNDV_THRESH=2k >site/ucx.conf
    echo UCX_CONFIG_DIR=site >job.env
    for axis in 'UCX_CONFIG_DIR=none|site' 'settings=|job.env' 'base-setting=|UCX_CONFIG_DIR=site'; do
        run 0 ucxplain sweep "${job[@]}" --vary "$axis" --json
        expect_json '.warnings == [] and ([.groups[].tables[].ranges[-1].min] | sort) == [2048, 5029]'
    done
    ucxplain select "${job[@]}" --save x
    run 1 ucxplain diff x UCX_CONFIG_DIR=site

    run 0 ucxplain sweep "${job[@]}" --vary 'UCX_CONFIG_DIR=none|site' --save s
    echo UCX_RNDV_THRESH=1k >site/ucx.conf
    run 0 ucxplain sweep "${job[@]}" --vary 'UCX_CONFIG_DIR=none|site' --save s
    expect_err "starts again"
}

test_gpu_pairs_are_those_of_the_machine_as_it_was_changed() {
    run 0 ucxplain sweep --machine "$files/dump_one_nic.txt" --topology "$files/topo_one_nic.txt" \
        --gpu-pairs --peer inter --mem cuda --op tag_send --json
    expect_json '.scenarios == 16 and .outcomes == 4'
    run 0 ucxplain sweep --machine dgx-h100 --set gpus=4 --gpu-pairs --mem cuda --op get --count
    expect_equal "$(<"$out")" 16
    run 0 ucxplain sweep --machine dgx-h100 --remote-set gpus=2 --peer inter --gpu-pairs --count
    expect_equal "$(<"$out")" 16
}

test_every_command_gives_the_warnings_of_select() {
    head -c 4000 "$root/tests/tools/formats/machine/samples/dump.txt" >cut.txt
    echo 'operations: [{op: tag_send, size: 8}]' >load.yaml
    echo UCX_RNDV_TRESH=8k >job.env
    local command
    for command in "select --machine" "sweep --vary ppn=1|2 --machine" "workload load.yaml --machine" \
        fleet "check --policy no-gaps --peer intra --machine" "explain --size 8 --machine"; do
        # shellcheck disable=SC2086
        run 0 ucxplain $command cut.txt UCX_RNDV_TRESH=8k --json
        expect_err "the dump is cut off"
        expect_err "did you mean UCX_RNDV_THRESH"
        expect_json '.warnings | any(test("cut off")) and any(test("UCX_RNDV_TRESH"))'
    done
    run 0 "$client" cut.txt tag_send settings job.env
    expect_out "the dump is cut off"
    expect_out "did you mean UCX_RNDV_THRESH"
}

test_a_sweep_says_which_value_brings_a_warning() {
    run 0 ucxplain sweep --machine pcie-gpu-tcp --mem cuda --op put --vary 'UCX_TLS=all|tcp,self'
    expect_err "with UCX_TLS=tcp,self: UCX takes cuda memory for host memory"
}

test_a_sweep_does_not_vary_what_a_workload_settles() {
    echo 'operations: [{op: tag_send, size: 8}]' >load.yaml
    local varied
    for varied in 'mem=host|cuda' 'peer=intra|inter'; do
        run 0 ucxplain sweep --machine dgx-h100 --workload load.yaml --vary "$varied" --json
        expect_err "the values of ${varied%=*} are ignored"
        expect_json '.scenarios == 2 and (.groups | length) == 1'
    done
}

test_an_option_that_cannot_apply_is_named_and_changes_nothing() {
    local managed=(select --machine dgx-h100 --op get --mem cuda-managed --format ucx)
    ucxplain "${managed[@]}" >expected
    run 0 ucxplain "${managed[@]}" --allocation vmm
    expect_err '--allocation vmm cannot make cuda-managed memory, and is ignored'
    cmp expected "$out"

    ucxplain select --machine laptop --op get --format ucx --save near --db s.db >near.log
    run 0 ucxplain validate --log near.log --machine laptop --remote-allocated
    expect_err '--remote-allocated is ignored'
    run 0 ucxplain diff near --db s.db --remote-machine cpu-ib
    expect_err '--remote-machine is ignored, since the peer is intra'
    run 0 ucxplain diff near --db s.db --remote-ucx 1.22
    expect_absent ignored
    echo 'operations: [{op: get, size: 8, peers: inter}]' >far.yaml
    run 0 ucxplain workload far.yaml --machine laptop --apart pod
    expect_err '--apart is ignored, since the peer is inter'

    run 0 ucxplain sweep --machine dgx-h100 --table get:mem=host --vary 'mem=host|cuda'
    expect_err '--mem is ignored, since every --table has its own'
    run 0 ucxplain sweep --machine dgx-h100 --table get:mem=host --table put --vary 'mem=host|cuda'
    expect_absent ignored
    run 0 ucxplain select --machine dgx-h100 --table get:mem=host --mem cuda
    expect_err '--mem is ignored, since every --table has its own'
    run 0 ucxplain check --policy no-gaps --machine dgx-h100 --table get:mem=host --mem cuda
    expect_err '--mem is ignored, since every --table has its own'
    run 0 ucxplain select --machine dgx-h100 --table get:mem=host --mem cuda --op put
    expect_absent ignored

    run 0 ucxplain sweep --machine laptop --workload far.yaml --vary 'apart=ipc|pid'
    expect_err '--apart is ignored, since the peer is inter'
    run 0 ucxplain diff --machine laptop --workload far.yaml --to-apart pod
    expect_err '--apart is ignored, since the peer is inter'

    run 0 ucxplain diagnose --machine cpu-ib --peer inter --apart pod
    expect_err '--apart is ignored, since the peer is inter'
    ucxplain select --machine cpu-ib --op tag_send --format ucx >near.log
    run 0 ucxplain diagnose near.log --remote-machine laptop --op put
    expect_err '--remote-machine is ignored, since the peer is intra'
    expect_err '--op is ignored, since the log says'
}

# Usage: expect_same_verdict STATUS POLICY OPTION...
# A check or a report of the run x must end as one with these options does.
expect_same_verdict() {
    local verdict='[.rules[] | .outcome, (.message | sub("^[^;]*"; ""))], ([.violations[] | [.min, .max]] | unique), .turns_with'
    run "$1" ucxplain check --policy "$2" --strict --json "${@:3}"
    jq -c "$verdict" "$out" >expected
    run "$1" ucxplain check --policy "$2" --strict --json --run x
    jq -c "$verdict" "$out" | diff expected -
    run 0 ucxplain report x --policy "$2" --json
    jq -c ".checks[0] | $verdict" "$out" | sed -n 1,2p | diff <(head -n 2 expected) -
    run 0 ucxplain diff x x --json
    expect_json '.changes + .inputs == []'
}

test_options_exclude_a_rule_for_a_machine_file_from_a_run() {
    ucxplain machines cpu-ib --json >node.json
    echo '{format: 1, when: {machine: [node.json]}, rules: [{name: a, when: {op: put}, forbid: {transport: tcp}}]}' >policy.yaml
    run 0 ucxplain select --machine gh200 --peer inter --op put --save x
    ucxplain check --policy policy.yaml --run x --peer self --json >"$out" || true
    expect_json '.rules[0].outcome == "excluded"'
}

test_a_run_keeps_the_reservations_of_its_job() {
    local status policy job
    echo 'export UCX_RNDV_THRESH=$(cat x)' >job.sh
    while read -r status policy job; do
        # shellcheck disable=SC2086
        {
            ucxplain select --machine dgx-h100 --peer intra $job --save x >/dev/null 2>&1
            expect_same_verdict "$status" "$policy" --machine dgx-h100 --peer intra $job
        }
    done <<'END'
3 no-gaps --op get --mem host --settings job.sh
0 no-gaps --op get --mem host --settings job.sh UCX_RNDV_THRESH=1k
3 no-gaps --op tag_send --mem cuda --remote-mem cuda UCX_TLS=sm
1 gpu-zero-copy --op get --mem cuda --remote-mem cuda --peer inter UCX_TLS=rc
3 no-gaps --op put --mem cuda --remote-mem cuda --allocation torch-expandable
1 gpu-zero-copy --op put --mem cuda --remote-mem cuda --allocation torch-expandable
END
    run 1 ucxplain check --policy gpu-zero-copy --run x
    expect_err "spans several VMM allocations"

    local -a guessed=(--machine "$files/dump_one_nic.txt" --peer intra --op get --mem cuda --remote-mem cuda)
    ucxplain select "${guessed[@]}" --save x
    echo 'rules: [{name: direct, when: {size: 1M..inf}, require: {transport: cuda_ipc}}]' >p.yaml
    expect_same_verdict 3 p.yaml "${guessed[@]}"
    expect_json '.turns_with != []'
}

test_a_run_keeps_the_reservations_of_its_log() {
    local status policy line
    ucxplain select --machine cpu-ib --op tag_send --format ucx >whole.log
    while IFS='~' read -r status policy line; do
        printf '%s\n' "$line" | cat whole.log - >job.log
        ucxplain import job.log --save x >/dev/null
        expect_same_verdict "$status" "$policy" --log job.log
    done <<'END'
0~no-tcp-fallback~the job ends
3~no-tcp-fallback~|     0..8 | eager sho
3~no-tcp-fallback~[1.2] [b:7:0] ucp_worker.c:1 UCX  INFO  ucp_context_0 inter-node cfg#1 tag(tcp/eth0)
1~no-gaps~[1.2] [b:7:0] select.c:1 UCX  ERROR no active messages transport to b:8: self/memory - no peer
END
}

test_a_check_takes_operations_beside_tables() {
    run 1 ucxplain check --machine pcie-gpu-tcp --policy gpu-zero-copy --peer intra --op get \
        --table put:mem=cuda --json
    expect_json '.scope.ops == ["get", "put"] and ([.violations[].op] | unique) == ["get"]'
}

test_a_check_goes_through_every_value_given() {
    local -a check=(ucxplain check --machine pcie-gpu-tcp --policy gpu-zero-copy --peer intra --op get)
    run 1 "${check[@]}" --mem cuda --mem host
    run 1 "${check[@]}" --mem host,cuda
    run 1 "${check[@]}" UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on --allocation vmm --allocation plain
    run 0 "${check[@]}" UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on --allocation plain
}

test_elsewhere_a_replaced_value_is_named_and_a_list_refused() {
    run 0 ucxplain select --machine dgx-h100 --op get --mem cuda --mem host
    expect_err "--mem was given again, so 'host' replaces 'cuda'"
    run 2 ucxplain select --machine dgx-h100 --op get --mem cuda,host
    expect_err "--mem takes one value here"
}

test_a_replaced_value_of_any_other_option_is_named_too() {
    local -a check=(ucxplain check --machine pcie-gpu-tcp --peer intra --policy no-gaps)
    run 0 "${check[@]}" --size 1M --size 8
    expect_err "--size was given again, so '8' replaces '1M'"
    run 0 ucxplain sweep --machine laptop --vary 'ppn=1|2' --csv a.csv --csv b.csv
    expect_err "'b.csv' replaces 'a.csv'"
    run 1 "${check[@]}" --policy gpu-zero-copy --mem cuda --mem host --size 1M --size 1M
    expect_absent "given again"
}

test_a_run_can_leave_its_folder_of_settings() {
    mkdir site
    echo UCX_RNDV_THRESH=1k >site/ucx.conf
    run 0 ucxplain select --machine laptop --op tag_send UCX_CONFIG_DIR=site --save site
    run 1 ucxplain diff site --to-unset UCX_CONFIG_DIR
    expect_out "UCX_RNDV_THRESH: 1k -> (unset)"
}

test_no_part_of_a_table_is_dropped_in_silence() {
    run 0 ucxplain select --machine gh200 --table am_send:mem=cuda:flags=multi:mem=host:flags=rndv
    expect_err "a table's mem was given again, so 'host' replaces 'cuda'"
    expect_err "flags was given again, so 'rndv' replaces 'multi'"
    expect_out "ucp_am_send*(rndv) from host memory"
    ucxplain select --machine gh200 --table put >plain.txt
    run 0 ucxplain select --machine gh200 --table put:flags=eager
    expect_err "warning: --table put: that flag is left out, since eager and rndv apply only to am_send"
    cmp "$out" plain.txt
    run 0 ucxplain sweep --machine gh200 --vary 'table=put:flags=rndv|get'
    expect_err "table put: that flag is left out"
    run 0 ucxplain check --machine gh200 --policy no-gaps --table put:flags=rndv
    expect_err "table put: that flag is left out"
}

test_unset_leaves_the_arguments_alone() {
    UCX_TLS=sm run 0 ucxplain select --machine laptop --op tag_send --unset UCX_TLS UCX_TLS=tcp --json
    expect_json '[.tables[].ranges[].lanes[].transport] | unique == ["tcp"]'
}

test_a_policy_can_name_any_field_of_a_scenario() {
    cat >p.yaml <<'END'
rules:
  - name: direct
    when: {mem: cuda, op: put, peer: intra, size: 1M..inf, allocation: [plain, vmm]}
    require: {transport: cuda_ipc}
END
    run 1 ucxplain check --machine dgx-h100 --policy p.yaml
    run 0 ucxplain check --machine dgx-h100 --policy p.yaml --allocation plain
    sed -i 's/vmm/wmm/' p.yaml
    run 2 ucxplain check --machine dgx-h100 --policy p.yaml
    expect_err "p.yaml:3: allocation: unknown value 'wmm'"
}

test_installs_beat_the_release_that_a_workload_names() {
    need_ucx 1.18.1
    local old=$ucx
    need_ucx 1.22.0
    printf '%s\n' 'ucx: 1.20.1' 'operations: [{op: tag_send, size: 1..1M, count: 1000000}]' >load.yaml
    run 0 ucxplain diff --ucx-prefix "$old" --to-ucx-prefix "$ucx" --workload load.yaml \
        UCX_NET_DEVICES=lo --fail-on never --json
    expect_json '.before.ucx == "1.18.1" and .after.ucx == "1.22.0"'
}

test_the_library_reads_a_file_once() {
    echo UCX_RNDV_THRESH=32k >job.env
    run 0 "$client" laptop tag_send settings job.env 'then' 'echo UCX_RNDV_THRESH=1k >job.env'
    expect_equal "$(grep -c '^32768 tag/rndv' "$out")" 2
    run 0 "$client" laptop tag_send settings - 'then' true <<<UCX_RNDV_THRESH=32k
    expect_equal "$(grep -c '^32768 tag/rndv' "$out")" 2
}

test_the_library_does_not_speak_of_options() {
    run 2 "$client" laptop put peer far
    expect_err "peer: unknown value 'far'"
    expect_absent --
    run 2 "$client" laptop put ucx 1.9
    expect_absent --
}

run_tests "$@"
