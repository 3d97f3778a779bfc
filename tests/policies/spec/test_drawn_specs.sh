#!/bin/bash
# One question has one answer, whichever way it is asked. SPECS=1000 SEED=7 draws others.
# shellcheck disable=SC2016 # jq has variables too
. tests/harness.sh
. tests/draw.sh

# The options of rows.h that no answered spec has had yet. Those of a real UCX predict nothing.
declare -A unmet

list_rows() {
    local name
    while read -r name; do
        unmet[--$name]=1
    done < <(sed -nE 's/^FIELD\(\w+, "([^"]*)".*/\1/p; s/^SIDED\(\w+, "([^"]*)".*/\1\nremote-\1/p' \
        "$root/policies/spec/rows.h")
}

# Usage: maybe PERCENT NAME VALUE...
# Sets $picked, to nothing if the option is left out. An unmet one is likelier.
maybe() {
    local percent=$1 name=$2
    shift 2
    pick "$@"
    [[ ! -v unmet[--$name] ]] || ((percent += 25))
    chance "$percent" || { picked= && return; }
    pairs+=("$name" "$picked")
    if [[ $name == *UCX_* ]]; then
        options+=("$name=$picked")
    elif [[ $name == remote-allocated ]]; then
        options+=("--$name")
    else
        options+=("--$name" "$picked")
    fi
}

write_inputs() {
    # shellcheck disable=SC2016 # the reader is to warn of it
    printf '%s\n' 'export UCX_ZCOPY_THRESH=2k' 'export UCX_RNDV_THRESH=$(cat x)' >job.sh
    printf '%s\n' '[AMD]' 'CPU vendor=AMD' 'UCX_RNDV_THRESH=32k' '[Any]' 'UCX_RNDV_TRESH=8k' >site.conf
    printf '%s\n' 'rules: [{protocols: "*/short", disable: true}]' >overlay.yaml
    printf '%s\n' 'err-mode: peer' 'defaults: [{set: {UCX_RNDV_SCHEME: put_zcopy}}]' >preset.yaml
    head -c 4000 "$root/tests/tools/formats/machine/samples/dump.txt" >cut.txt
    cp "$root"/tests/policies/spec/files/* .
}

draw_buffers() {
    maybe 100 mem host "$gpu_mem" "$gpu_mem"
    maybe 15 remote-mem host "$gpu_mem"
    maybe 20 flags multi fast-completion
    [[ $op != put && $op != get ]] || maybe 20 remote-allocated ''
    [[ $op != amo_fetch ]] || maybe 50 reply-mem "$gpu_mem"
    [[ $op == amo_fetch ]] || maybe 15 datatype iov iov generic
    [[ $picked != iov ]] || maybe 60 iov-count 1 20
    [[ $gpu_mem == cuda ]] || return 0
    maybe 20 allocation vmm vmm-posix torch-expandable async
    maybe 15 visible-gpus own
    maybe 10 cuda-hooks lost
    maybe 15 set gpus=1
    [[ -n $picked || $machine == gh200 ]] || maybe 15 gpu 1
}

draw_caller() {
    maybe 50 ucx 1.17 1.18.1 1.19 1.20 1.22
    maybe 25 preset openmpi mpich preset.yaml
    maybe 10 features tmras tmrasw
    maybe 15 err-mode peer
    maybe 20 ppn 2 64
    maybe 20 num-eps 16 4096
    maybe 10 node-local-id 0 3
    maybe 10 env-prefix MPI
    maybe 15 overlay overlay.yaml host-only-atomics
    maybe 10 visible-nics none
}

draw_settings() {
    maybe 30 settings job.sh site.conf
    maybe 10 base-setting UCX_ZCOPY_THRESH=512 MPI_UCX_RNDV_THRESH=2k
    maybe 10 conf-line UCX_BCOPY_THRESH=64
    maybe 10 unset UCX_ZCOPY_THRESH
    maybe 25 UCX_RNDV_THRESH 1k 8,192 inf
    maybe 20 UCX_TLS ^cma ^cuda_ipc tcp,self,cuda_copy cma
}

draw_peer() {
    maybe 25 remote-setting UCX_TLS=^cuda_ipc UCX_TLS=^sm UCX_RNDV_THRESH=4k
    maybe 15 local-setting UCX_MAX_RNDV_RAILS=1
    maybe 10 remote-settings job.sh site.conf
    maybe 15 remote-ucx 1.18 1.22
    maybe 10 remote-features tmras
    maybe 10 remote-visible-nics none
    maybe 15 worker-id lower higher
    worker_id=${picked:-unknown}
    if [[ $gpu_mem == cuda ]]; then
        maybe 10 remote-gpu 0
        maybe 10 remote-allocation vmm async
        maybe 10 remote-visible-gpus own
        maybe 10 remote-cuda-hooks lost
    fi
    if [[ $peer == inter ]]; then
        maybe 20 remote-machine dgx-a100 random:5 dump_one_nic.txt
        [[ ${picked:-$machine} != dump* ]] || maybe 50 remote-topology topo_one_nic.txt
        maybe 15 remote-set nics=0
        return
    fi
    maybe 25 apart ipc pid ipc,pid,net pod
    [[ $picked != *pid* ]] || maybe 50 peer-pid found
    maybe 15 connect listener
    [[ -n $picked ]] || return 0
    maybe 50 end server
    maybe 30 socket-device lo
    maybe 30 remote-socket-device lo
}

draw() {
    local peer gpu_mem=host
    options=() pairs=() worker_id=unknown
    pick laptop cpu-ib dgx-h100 pcie-gpu-tcp gh200 efa-h100 cut.txt dump_one_nic.txt "random:$RANDOM"
    machine=$picked
    pick tag_send am_send put get amo_fetch stream
    op=$picked
    maybe 100 peer self intra intra inter inter
    peer=$picked
    [[ $machine != *h100 && $machine != *gpu* && $machine != gh200 ]] || gpu_mem=cuda
    [[ $machine != dump* ]] || maybe 70 topology topo_one_nic.txt
    draw_buffers
    draw_caller
    draw_settings
    [[ $peer == self ]] || draw_peer
    pick --op --op --op --table
    options+=(--machine "$machine" "$picked" "$op")
}

# Usage: expect_answer JQ-FILTER-FOR-THE-ROWS
expect_answer() {
    jq -r "($1"' | "\(.min) \(.protocol) \(.config)"), "warning: " + .warnings[]' "$out" >answer
    diff expected answer >&2 || fail "this answer is not that of select"
}

expect_no_change() {
    run 0 ucxplain diff "$@" --json
    expect_json '.changes + .inputs == []'
}

ask_every_way() {
    run 0 ucxplain select "${options[@]}" --json --save run --db store.db
    cp "$out" run.json
    jq -r '(.tables[].ranges[] | "\(.min) \(.protocol) \(.config)"), "warning: " + .warnings[]' \
        run.json >expected
    warned=$((warned + $(grep -c '^warning' expected || true)))

    run 0 "$build/tests/policies/spec/client" "$machine" "$op" "${pairs[@]}"
    # Its warnings name options without their dashes.
    diff <(sed 's/ --/ /g' expected) <(sed 's/ --/ /g' "$out") >&2 ||
        fail "the library's answer is not that of select"

    run 0 ucxplain sweep "${options[@]}" --vary "worker-id=$worker_id" --json
    expect_answer '.groups[].tables[].ranges[]'

    run 0 ucxplain explain "${options[@]}" --size 1M --json
    expect_json --slurpfile run run.json '.warnings == $run[0].warnings and
        [.candidates[] | select(.verdict == "selected") | .protocol] ==
        [$run[0].tables[].ranges[] | select(.min <= 1048576 and (.max // infinite) >= 1048576) | .protocol]'

    # Each row breaks a rule that forbids them all.
    ucxplain check "${options[@]}" --policy everything.yaml --all --json >"$out" 2>"$err" || true
    cp "$out" check.json
    expect_json --slurpfile run run.json '$run[0].warnings - .warnings == [] and
        ([.violations[].row | values | del(.lanes)] ==
         [$run[0].tables[].ranges[] | del(.lanes)] or ($run[0].tables[0].op | startswith("amo")))'

    expect_no_change "${options[@]}" --to-worker-id "$worker_id"

    # What was stored needs none of the files, and takes nothing from the place where it is read.
    mkdir elsewhere
    (
        cd elsewhere
        echo UCX_ZCOPY_THRESH=1 >ucx.conf
        export UCX_TLS=self
        cp ../expected .
        run 0 ucxplain show run --db ../store.db --json
        expect_answer '.tables[].ranges[]'
        ucxplain check --run run --db ../store.db --policy ../everything.yaml --all --json >"$out" 2>"$err" || true
        expect_json --slurpfile direct ../check.json --slurpfile run ../run.json \
            '.warnings == $run[0].warnings and [.violations[].row] == [$direct[0].violations[].row]'
        expect_no_change run --db ../store.db
        expect_no_change ../run.json
        expect_no_change run ../run.json --db ../store.db
    )
    rm -r elsewhere
}

expect_one_refusal() {
    run "$1" "$build/tests/policies/spec/client" "$machine" "$op" "${pairs[@]}"
    run "$1" ucxplain explain "${options[@]}" --size 1M
    run "$1" ucxplain sweep "${options[@]}" --vary "worker-id=$worker_id"
}

meets_a_row() {
    local option
    for option in "${options[@]}"; do
        [[ $option != --* || ! -v unmet[$option] ]] || return 0
    done
    return 1
}

test_every_way_of_asking_gives_the_same_tables_and_warnings() {
    local specs=${SPECS:-30} asked=0 answered=0 warned=0 status i option
    RANDOM=${SEED:-1}
    write_inputs
    echo 'rules: [{name: nothing, forbid: {protocol: "*"}}]' >everything.yaml
    list_rows
    ((${#unmet[@]} > 40)) || fail "rows.h was not understood"
    for ((i = 0; i < specs || ${#unmet[@]} > 0; i++)); do
        ((i < specs + 3000)) || fail "no answered spec has ${!unmet[*]}"
        draw
        ((i < specs)) || meets_a_row || continue
        echo "spec $i: ${options[*]}" >&2
        asked=$((asked + 1)) status=0
        ucxplain select "${options[@]}" >/dev/null 2>&1 || status=$?
        if ((status == 0)); then
            ask_every_way
            answered=$((answered + 1))
            for option in "${options[@]}"; do
                [[ $option != --* ]] || unset "unmet[$option]"
            done
        else
            expect_one_refusal "$status"
        fi
    done
    ((answered * 2 > asked && warned * 4 > asked)) || fail "$answered answers, $warned warnings"
}

run_tests "$@"
