#!/bin/bash
# Expected rows are those that real UCX prints for shared memory and CMA.
. tests/harness.sh

rows='[.tables[0].ranges[] | [.min, .max, .protocol, .estimate, .description, .config]]'

test_json_has_ucxs_rows() {
    run 0 ucxplain select --machine laptop --op tag_send --json
    expect_json '.ucx == "1.22.0" and .basis == "modelled" and (.tables | length) == 1 and
        .tables[0].title == "tagged message by ucp_tag_send* from host memory" and
        .tables[0].gaps == [] and .scenario.peer == "intra"'
    expect_json "$rows"' == [
        [0, 92, "egr/short", false, "eager short", "sysv/memory"],
        [93, 5028, "egr/single/bcopy", false, "eager copy-in copy-out", "sysv/memory"],
        [5029, null, "tag/rndv", true, "rendezvous zero-copy read from remote", "cma/memory"]]'
}

test_describes_this_machine_by_itself() {
    run 0 ucxplain select --peer self
    expect_out "tag_send, self: tagged message"
    expect_out "get, self: remote memory read"
    expect_out "self/memory"
}

test_loads_neither_ucx_nor_cuda_nor_what_few_commands_need() {
    LD_DEBUG=files run 0 ucxplain select --machine dgx-h100 --mem cuda
    expect_err "file=libc.so"
    ! grep -E 'file=lib(uc[mpst]|cuda|nvidia|dw)' "$err" || fail "it loads too much"
}

test_prints_ucxs_layout_for_each_release() {
    run 0 ucxplain select --machine laptop --op tag_send --format ucx
    expect_out "| 5029..inf | (?) rendezvous zero-copy read from remote | cma/memory  |"
    expect_out "Description"
    run 0 ucxplain select --machine laptop --op tag_send --format ucx --ucx 1.18
    expect_out "5423..inf | (?) rendezvous"
    expect_absent "Description"
}

test_shows_gaps() {
    run 0 ucxplain select --machine laptop --op tag_send --json UCX_PROTOS=egr/short,reconfig
    expect_json '.tables[0].gaps == [{min: 93, max: null}]'
    run 0 ucxplain select --machine laptop --op tag_send UCX_PROTOS=egr/short,reconfig
    expect_out "no protocol"
}

test_arguments_beat_a_file_which_beats_the_environment() {
    local -a select=(ucxplain select --machine laptop --op tag_send --json)
    local threshold='first(.tables[0].ranges[] | select(.protocol == "tag/rndv")).min'
    export UCX_RNDV_THRESH=1000
    echo UCX_RNDV_THRESH=2000 >job.env
    run 0 "${select[@]}"
    expect_json "$threshold == 1000"
    run 0 "${select[@]}" --settings job.env
    expect_json "$threshold == 2000"
    run 0 "${select[@]}" UCX_RNDV_THRESH=3000 --settings job.env
    expect_json "$threshold == 3000"
}

test_warns_of_settings_that_ucx_ignores_or_crashes_on() {
    run 0 ucxplain select --machine laptop --op put --json UCX_RNDV_TRESH=8k 'UCX_PROTOS=nosuch*'
    expect_err "UCX_RNDV_TRESH: UCX has no such variable, and ignores it; did you mean UCX_RNDV_THRESH?"
    expect_json 'any(.warnings[]; startswith("UCX_PROTOS") and contains("crashes"))'
    expect_json '(.warnings | length) == (.warnings | unique | length)'
    run 0 ucxplain select --machine laptop --op put --json UCX_RNDV_THRESH=8k
    expect_json '.warnings == []'
}

test_warns_of_a_prefix_that_the_caller_does_not_have() {
    run 0 ucxplain select --machine laptop --op put MPI_UCX_TLS=tcp
    expect_err '--env-prefix MPI'
    run 0 ucxplain select --machine laptop --op put MPI_UCX_TLS=tcp --env-prefix MPI --json
    expect_json '.warnings == []'
}

test_warns_of_gpu_memory_on_a_peer_without_a_gpu() {
    local send=(ucxplain select --machine dgx-h100 --remote-machine cpu-ib --op tag_send --mem cuda)
    run 0 "${send[@]}"
    expect_err '--remote-mem host'
    run 0 "${send[@]}" --remote-mem host --json
    expect_json 'all(.warnings[]; contains("no GPU") | not)'
}

test_colours_only_a_terminal() {
    local command="ucxplain select --machine laptop --op tag_send"
    export TERM=xterm
    run 0 script -qec "$command" /dev/null
    expect_out $'\e['
    NO_COLOR=1 run 0 script -qec "$command" /dev/null
    expect_absent $'\e['
    run 0 sh -c "$command"
    expect_absent $'\e['
}

test_folds_a_table_to_fit_a_terminal() {
    local command="ucxplain select --machine dgx-h100 --peer inter --mem cuda --op tag_send"
    export NO_COLOR=1
    $command | grep '^ ' >wide
    script -qec "stty cols 100; $command" /dev/null | tr -d '\r' | grep '^ ' >narrow
    (($(wc -L <wide) > 100 && $(wc -L <narrow) <= 100)) || fail "the widths are wrong: $(cat wide narrow)"
    expect_equal "$(xargs -n 1 <narrow | sort)" "$(xargs -n 1 <wide | sort)"
}

test_keeps_control_characters_off_the_terminal() {
    run 0 ucxplain select --machine laptop --op put $'UCX_LOG_FILE=\e[2J'
    expect_absent $'\e'
    run 2 ucxplain select --op $'\e[2J'
    expect_absent $'\e'
}

test_gives_ucxs_verdict_with_a_reason_for_each_transport() {
    run 1 ucxplain select --machine laptop --op tag_send UCX_TLS=cma,self
    expect_err "no active messages transport"
    expect_err "sysv/memory: UCX_TLS=cma,self excludes it"
    expect_err "self/memory: it cannot reach another process"
    run 1 ucxplain select --machine laptop --json UCX_RNDV_SCHEME=sideways
    expect_json '.status == 1 and (.error | contains("sideways"))'
}

test_refuses_what_is_outside_the_model_by_name() {
    run 2 ucxplain select --machine laptop UCX_PROTO_ENABLE=n
    expect_err UCX_PROTO_ENABLE
    run 2 ucxplain select --machine laptop --ucx 1.99
    expect_err "--ucx-prefix"
    run 2 ucxplain select --machine laptop --op get --features t
    expect_err "get needs feature 'r'"
    run 2 ucxplain select --machine laptop --op put --flags eager
    expect_err "apply only to am_send"
    run 2 ucxplain select --machine dgx-h100 --gpu 8
    expect_err "has no GPU 8"
    run 2 ucxplain select --oracle mock-uct
    expect_err "--oracle needs --ucx-prefix"
}

test_saves_what_it_prints() {
    run 0 ucxplain select --machine laptop --op all --json --db runs.db --save first
    cp "$out" selected.json
    run 0 ucxplain show first --db runs.db --json
    # shellcheck disable=SC2016 # jq's variable
    expect_json --slurpfile selected selected.json '.tables == $selected[0].tables'
}

test_takes_tables_from_a_real_install() {
    need_ucx 1.18.1
    run 0 ucxplain select --ucx-prefix "$ucx" --op tag_send --json UCX_NET_DEVICES=lo
    expect_json '.ucx == "1.18.1" and .basis == "live" and .oracle == "host" and
        .tables[0].ranges[0].description == "eager short"'
    run 0 ucxplain select --ucx-prefix "$ucx" --machine cpu-ib --peer inter --op put
    expect_out "on mock UCT, not hardware"
    expect_out "rc_mlx5/mlx5_0:1"
    run 3 ucxplain select --ucx-prefix "$HOME"
}

test_refuses_settings_under_which_ucx_is_undefined() {
    run 2 ucxplain select --machine laptop UCX_MULTI_LANE_MAX_RATIO=0.5
    expect_err 'UCX_MULTI_LANE_MAX_RATIO=0.5 is not modelled'
    run 2 ucxplain select --machine laptop --ucx 1.18.1 UCX_MAX_EAGER_LANES=0
    expect_err 'UCX_MAX_EAGER_RAILS=0 is not modelled'
    run 0 ucxplain select --machine laptop --ucx 1.19.0 UCX_MAX_EAGER_LANES=0
    run 2 ucxplain select --machine laptop UCX_CMA_BW=auto
    expect_err 'cma/memory has a negative bandwidth'
    run 2 ucxplain select --machine laptop UCX_CMA_BW=auto UCX_ADDRESS_VERSION=v2
    run 0 ucxplain select --machine laptop UCX_CMA_BW=auto UCX_TLS=^cma
}

test_reads_conf_lines_by_section() {
    run 0 ucxplain select --machine laptop --op tag_send --json --conf-line '[a]' \
        --conf-line 'CPU vendor=intel' --conf-line UCX_RNDV_THRESH=3000 --conf-line '[b]' \
        --conf-line 'CPU vendor=AMD' --conf-line UCX_RNDV_THRESH=4000
    expect_json '.tables[0].ranges[-1].min == 3000'
}

test_others_variables_are_not_taken_for_settings() {
    HPCX_UCX_DIR=/opt OMPI_MCA_pml_ucx_tls=any MPI_UCX_TLS=tcp run 0 ucxplain select --machine laptop --env-prefix MPI
    expect_out "Settings: MPI_UCX_TLS=tcp"
    expect_absent HPCX
    expect_absent OMPI
}

test_the_users_conf_files_apply_to_any_machine() {
    local select=(ucxplain select --machine laptop --op tag_send --json
        --set ucx_conf=UCX_RNDV_THRESH=500)
    mkdir home chosen
    HOME=$PWD/home run 0 "${select[@]}"
    expect_json '.tables[0].ranges[2].min == 500'
    echo UCX_RNDV_THRESH=1000 >home/ucx.conf
    echo UCX_RNDV_THRESH=2000 >chosen/ucx.conf
    HOME=$PWD/home run 0 "${select[@]}"
    expect_json '.tables[0].ranges[2].min == 1000'
    HOME=$PWD/home run 0 "${select[@]}" UCX_CONFIG_DIR=chosen
    expect_json '.tables[0].ranges[2].min == 2000'
    echo UCX_RNDV_THRESH=3000 >ucx.conf
    HOME=$PWD/home run 0 "${select[@]}" UCX_CONFIG_DIR=chosen
    expect_json '.tables[0].ranges[2].min == 3000'
}

# Usage: expect_heading FACTS OPTION...
expect_heading() {
    run 0 ucxplain select --machine pcie-gpu-tcp "${@:2}"
    expect_equal "$(grep ^Machine: "$out")" "Machine: pcie-gpu-tcp, $1"
}

test_the_heading_has_only_what_bears_on_the_tables() {
    expect_heading "peer intra"
    expect_heading "peer intra, gpu 0, remote_gpu 1" --mem cuda
    expect_heading "peer intra, remote_gpu 1" --op put --remote-mem cuda
    expect_heading "peer inter, ppn 1, gpu 1" --peer inter --ppn 1 --gpu 1
    expect_heading "peer intra, features tr" --op put --features tr
    run 0 ucxplain select --machine pcie-gpu-tcp --op put --preset nixl
    expect_out "peer intra, err_mode peer, features "
    run 0 ucxplain select --machine pcie-gpu-tcp --op put --json
    expect_json '.scenario | [.err_mode, .features, .ppn, .remote_gpu, .allocation] == ["none", "r", "1", "1", "plain"]'
}

run_tests "$@"
