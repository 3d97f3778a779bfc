#!/bin/bash
# What diagnose takes each file for, what it predicts of a job that has not run, and its formats.
. tests/harness.sh
. tests/tools/cli/report/browser.sh

readonly pods=$root/tests/tools/cli/diagnose/two_pods.yaml
readonly machine_files=$root/tests/policies/spec/files

test_takes_files_by_their_content_in_any_order() {
    cp "$pods" a && cp "$machine_files/dump_one_nic.txt" b && cp "$machine_files/topo_one_nic.txt" c
    echo 'Dear colleague, it is slow.' >d
    run 1 ucxplain diagnose --json a b c d
    expect_json '.files | map({(.file): .kind}) | add == {a: "settings", b: "machine", c: "topology", d: null}'
    mv "$out" first
    run 1 ucxplain diagnose --json d c b a
    cmp first "$out"
    mkdir 'all [files]' && mv a b c d 'all [files]'
    run 1 ucxplain diagnose --json 'all [files]/'
    expect_equal "$(jq .verdict "$out")" "$(jq .verdict first)"
}

test_names_what_it_cannot_use() {
    echo 'Dear colleague, it is slow.' >letter.txt
    echo '{"version": 1, "gpus": 7}' >node.json
    : >empty
    run 2 ucxplain diagnose letter.txt node.json empty
    expect_err 'letter.txt: not used' && expect_err 'gpus' && expect_err 'it is empty'
    run 2 ucxplain diagnose "$pods" missing.log
    expect_err 'missing.log: No such file'
    cp "$machine_files/dump_one_nic.txt" dump
    run 1 ucxplain diagnose "$pods" dump --machine dgx-h100
    expect_out 'not used: --machine'
}

test_reads_a_pipe_and_ignores_this_environment() {
    run 1 ucxplain diagnose --json - <"$root/tests/tools/cli/diagnose/failed_job.log"
    expect_json '.findings[0].evidence[0].file == "stdin"'
    UCX_TLS=tcp run 0 ucxplain diagnose "$machine_files/dump_one_nic.txt"
}

test_looks_at_this_environment_without_a_file() {
    run 0 ucxplain diagnose --machine cpu-ib
    UCX_TLS=tcp run 1 ucxplain diagnose --machine cpu-ib --json
    expect_json '.findings[0].causes[0].key == "UCX_TLS"'
    UCX_RNDV_TRESH=8k run 1 ucxplain diagnose --peer intra
    expect_out 'this host' && expect_out 'UCX_RNDV_THRESH'
}

test_gives_a_manifests_fix_as_its_own_lines() {
    cp "$pods" pods.yaml
    run 1 ucxplain diagnose --json pods.yaml
    expect_json '.findings | map(.causes | map(.key)) == [["apart", "allocation"], ["UCX_TLS", "nics"]]'
    expect_json '.findings[1] | (.fix | contains("pods.yaml: remove line 12")) and
        (.evidence | any(.file == "pods.yaml" and .line == 12))'
    sed -i -e 12d -e 's/limits: {/&rdma\/ib: "1", /' pods.yaml
    run 0 ucxplain diagnose pods.yaml --peer inter
}

test_changes_only_the_side_at_fault() {
    printf '#!/bin/bash\nmpirun -n 1 ./server\n' >a.sh
    printf '#!/bin/bash\nexport UCX_TLS=tcp\nmpirun -n 1 ./client\n' >b.sh
    run 1 ucxplain diagnose --json a.sh b.sh --peer inter
    expect_json '.findings[0].fix | contains("b.sh: remove line 2") and (contains("a.sh") | not)'
}

test_says_what_it_could_not_read() {
    # shellcheck disable=SC2016 # the script has the variable
    printf '#!/bin/bash\nexport UCX_NET_DEVICES=$IFACE\nmpirun ./app\n' >job.sh
    run 0 ucxplain diagnose job.sh --format markdown
    expect_out 'apart from 1 note' && expect_out 'job.sh:2'
}

test_weighs_a_trace() {
    tar xzf "$root/tests/gpu/h100/traces.tar.gz"
    run 1 ucxplain diagnose --json traces/put_managed
    expect_json '.files[0].kind == "trace" and (.findings[0].evidence[0].text | contains("% of bytes"))'
    run 0 ucxplain diagnose traces/put_plain/*.trace.json
}

test_users_text_stays_text() {
    local name='<img src=x onerror=alert(1)>*`.yaml'
    cp "$pods" "$name"
    run 1 ucxplain diagnose "$name" -o report.md
    grep -qF '\<img src=x onerror=alert(1)\>\*\`.yaml' report.md
    run 2 ucxplain diagnose "$name" -o "./$name"
    cmp "$pods" "$name"
    run 1 ucxplain diagnose "$name" "$root/tests/tools/cli/diagnose/failed_job.log" -o page.html
    command -v "${CHROMIUM:-chromium}" >/dev/null || skip "no chromium"
    run 0 browse --enable-logging=stderr --dump-dom page.html
    expect_absent ':CONSOLE' && expect_absent '<img'
    expect_out '>Cause</dt>' && expect_out '>&lt;img src=x'
}

test_a_copied_message_has_a_reason() {
    run 1 ucxplain diagnose --machine cpu-ib --peer inter --op tag_send UCX_RNDV_THRESH=inf --json
    expect_json '.findings[0].reason | test("UCX_RNDV_THRESH=inf leaves it as a last resort")'
}

test_the_reason_is_that_of_the_row_in_the_evidence() {
    run 1 ucxplain diagnose --machine broadcom-roce --preset openmpi --ucx 1.20.1 --json
    expect_json '.findings[0] | (.summary | contains("staged")) and (.reason | startswith("tag/rndv"))'
}

test_a_gap_in_the_input_is_told_once_and_only_while_it_is_open() {
    # shellcheck disable=SC2016 # the reader is to doubt it
    echo 'export UCX_TLS=all UCX_RNDV_THRESH=$(cat x)' >job.sh
    run 0 ucxplain diagnose job.sh --machine cpu-ib
    expect_out "were not understood"
    run 0 ucxplain diagnose job.sh --machine cpu-ib UCX_RNDV_THRESH=auto
    expect_absent "were not understood"

    ucxplain select --machine cpu-ib --op tag_send --format ucx >job.log
    echo '|     0..8 | eager sho' >>job.log
    run 0 ucxplain diagnose job.log --json
    expect_json '.warnings == [] and any(.findings[]; .cause | startswith("1 torn line (job.log, line "))'
}

run_tests "$@"
