#!/bin/bash
# From logs that real UCX wrote back to their known causes.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
. tests/harness.sh

readonly causes='[.findings[] | select(.severity != "note") | .causes[].key]'

unpack() {
    tar xzf "$root/tests/gpu/h100/$1.tar.gz"
}

test_finds_what_was_done_to_a_job_on_an_h100() {
    local log key
    unpack buffers && unpack containers && unpack frameworks
    while read -r log key; do
        run 1 ucxplain diagnose --json "$log.log"
        expect_json --arg key "$key" "${causes}[0] == \$key"
    done <<'EOF'
frameworks/1.22.0_get_torch nvlink
frameworks/1.22.0_tag_torch-expandable allocation
frameworks/1.22.0_tag_torch-async allocation
buffers/1.22.0_put_managed mem
buffers/1.22.0-pidfd_put_vmm-posix-pieces allocation
containers/master_put_plain_ipc-pid apart
containers/1.22.0_tag_host_ipc apart
EOF
}

test_passes_the_same_jobs_without_their_faults() {
    unpack buffers
    # The first has a table for an emulated put from host memory, which the program never makes.
    run 0 ucxplain diagnose buffers/1.22.0_put_plain.log
    expect_out 'No problem found in 1 table, apart from 1 note.'
    run 0 ucxplain diagnose buffers/1.16.0_tag_host.log
}

# A sample of tests/diagnosis/campaign.sh, with one job of each kind of fault.
test_finds_planted_faults_and_passes_their_twins() {
    local job
    tar xzf "$root/tests/diagnosis/planted.tar.gz"
    for job in planted/*; do
        run 0 ucxplain diagnose "$job/twin.log"
        ((10#${job##*-} % ${SAMPLE:-1} == 0)) || continue
        run 1 ucxplain diagnose --json "$job/faulty.log"
        expect_json --slurpfile truth "$job/truth.json" \
            "$causes | reduce .[] as \$k ([]; . + ([\$k] - .)) | .[:3] | index(\$truth[0].key) != null"
    done
}

test_gives_the_evidence_the_match_and_a_command_that_decides() {
    unpack frameworks
    run 1 ucxplain diagnose --json frameworks/1.22.0_get_torch-expandable.log
    expect_json '.findings[0] | .match == "exact" and (.causes | length > 1) and
        (.test | contains("ALLOC_CONF")) and .evidence[0].line == 11 and
        (.evidence[0].text | contains("software emulation"))'
    expect_json '.assumed | any(contains("stand-in"))'
    bash -n <(jq -r '.findings[0].test' "$out")
}

test_a_capture_and_an_option_rule_causes_out() {
    unpack frameworks
    gzip -dc "$root/tests/gpu/h100/machines/lo-1.22.0.json.gz" >node.json
    run 1 ucxplain diagnose --json frameworks/1.22.0_tag_torch-expandable.log node.json
    expect_json "$causes"' | .[0] == "allocation" and index("peer-access") == null'
    expect_json '.files | map(.kind) == ["log", "machine"]'
    run 1 ucxplain diagnose --json frameworks/1.22.0_tag_torch-expandable.log --allocation plain
    expect_json "$causes"' | index("allocation") == null'
}

test_turns_an_error_into_a_question() {
    run 1 ucxplain diagnose --json "$root/tests/tools/cli/diagnose/failed_job.log"
    expect_json '.findings[0] | .severity == "error" and (.causes | length > 0) and .match == "partial"'
    echo '[1.0] [n:1:0] select.c:644 UCX  ERROR no active messages transport to <no debug data>:' \
        'posix/memory - no peer failure handler, sysv/memory - no peer failure handler' >refused.log
    run 1 ucxplain diagnose --json refused.log
    expect_json "$causes"' | index("err-mode") != null and index("UCX_TLS") != null'
}

test_never_clears_what_it_could_not_judge() {
    echo '[1.0] [n:1:0] ib_md.c:1 UCX  ERROR something new went wrong' >error.log
    run 1 ucxplain diagnose error.log
    expect_out 'error.log:1: something new went wrong'
    unpack buffers
    head -n 4 buffers/1.22.0_put_vmm.log >cut.log
    run 3 ucxplain diagnose cut.log
    expect_out 'Nothing could be judged'
}

test_says_so_where_no_job_fits() {
    printf '%s\n' '| ucp_context_0 inter-node cfg#1 | remote memory read by ucp_get* into rdma memory from rdma |' \
        '| 0..inf | software emulation | cxi/cxi0 |' >strange.log
    run 1 ucxplain diagnose --json strange.log
    expect_json '.findings[0] | .match == "none" and .causes == [] and (.cause | contains("not known"))'
}

test_points_out_a_setting_that_the_log_contradicts() {
    unpack buffers
    printf '#!/bin/bash\nexport UCX_TLS=tcp\n./app\n' >job.sh
    run 1 ucxplain diagnose --json job.sh buffers/1.16.0_tag_host.log
    expect_json '.findings[0] | (.summary | contains("contradicts your setting of UCX_TLS")) and
        .evidence[0].file == "job.sh" and .evidence[0].line == 2'
    # With UCX's own list, no search is needed.
    { echo '[1.0] [vm:1:0] parser.c:1 UCX  INFO  UCX_* env variables: UCX_TLS=sm UCX_PROTO_INFO=y' &&
        cat buffers/1.16.0_tag_host.log; } >listed.log
    run 1 ucxplain diagnose listed.log job.sh
    expect_out 'listed.log:1: UCX_TLS=sm'
    sed -i s/tcp/sm/ job.sh
    run 0 ucxplain diagnose listed.log job.sh
}

test_sets_aside_files_of_another_job() {
    run 1 ucxplain diagnose --json "$root"/examples/diagnose/{vllm.yaml,h100.log}
    expect_json '.findings[0].summary | startswith("The log is not that of the job")'
    expect_json "${causes}[0]"' == "allocation"'
}

test_a_logged_eager_row_is_not_zero_copy() {
    ucxplain select --machine dgx-h100 --peer inter --mem cuda --op tag_send UCX_RNDV_THRESH=inf --format ucx >eager.log
    grep -qF 'eager zero-copy copy-out' eager.log
    run 1 ucxplain check --log eager.log --policy gpu-zero-copy
    run 1 ucxplain diagnose --json eager.log
    expect_json "${causes}[0]"' == "UCX_RNDV_THRESH"'
}

test_a_put_that_is_copied_over_an_adapter_is_slow() {
    ucxplain select --machine cpu-ib --peer inter --op put --format ucx UCX_ZCOPY_THRESH=inf >put.log
    run 1 ucxplain diagnose --json put.log
    expect_json "$causes"' | index("UCX_ZCOPY_THRESH") != null'
}

# Usage: rank NUMBER OPTION...
# The tables of one process, under UCX's own prefix and after its list of settings.
rank() {
    local prefix="[1.000000] [node:$1:0]" settings
    settings=$(printf '%s\n' "${@:2}" | grep ^UCX_ || true)
    echo "$prefix parser.c:1 UCX  INFO  UCX_* env variables: UCX_PROTO_INFO=y $settings"
    ucxplain select --machine dgx-h100 --format ucx "${@:2}" | sed "s/^/$prefix   /"
}

test_takes_the_settings_of_the_rank_that_is_slow() {
    rank 1 --peer inter --op tag_send UCX_MAX_RNDV_RAILS=2 >a.log
    rank 2 --peer inter --op tag_send UCX_NET_DEVICES=eth0 >b.log
    run 1 ucxplain diagnose --json a.log b.log
    expect_json '.findings[0].causes[0] | .key == "UCX_NET_DEVICES" and (.guessed | not)'
}

test_blames_the_peer_if_the_process_is_fast_with_another() {
    { rank 1 --peer inter --mem cuda --op get &&
        rank 1 --peer inter --mem cuda --op get --remote-setting=UCX_NET_DEVICES=eth0; } |
        grep -v 'env variables' >two.log
    run 1 ucxplain diagnose --json two.log
    expect_json '.findings[0].causes | length > 1 and all(.text | contains("peer"))'
}

test_a_healthy_table_hides_nothing_else() {
    rank 1 --peer intra --op tag_send | grep -v 'env variables' >healthy.log
    run 0 ucxplain diagnose healthy.log
    echo '[1.000000] [far:2:0] ucp_worker.c:1 UCX  INFO  ucp_context_0 inter-node cfg#1 tag(tcp/eth0)' >lanes.log
    echo '[node:1:0:1] Caught signal 11 (Segmentation fault)' >crash.log
    { rank 1 --peer intra --mem cuda --op tag_send && rank 1 --peer inter --op tag_send --set nics=0; } >mixed.log
    run 1 ucxplain diagnose healthy.log lanes.log
    run 1 ucxplain diagnose healthy.log crash.log
    run 1 ucxplain diagnose mixed.log
    run 1 ucxplain diagnose healthy.log "$root/examples/diagnose/vllm.yaml"
    gzip -c mixed.log >packed.gz
    run 0 ucxplain diagnose healthy.log packed.gz
    expect_out 'Some files were not used'
}

test_predicts_with_the_settings_of_a_log_without_tables() {
    rank 1 --op tag_send UCX_TLS=tcp,self | sed -n 1p >settings.log
    run 1 ucxplain diagnose --json settings.log --machine cpu-ib
    expect_json "${causes}[0]"' == "UCX_TLS"'
}

run_tests "$@"
