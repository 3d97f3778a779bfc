#!/bin/bash
# `check` passes nothing in silence that it could not judge. SPECS=300 SEED=7 draws others.
# shellcheck disable=SC2016 # jq has variables too
. tests/harness.sh
. tests/draw.sh

# Sets $status.
try_check() {
    status=0
    last_command="ucxplain check $*"
    ucxplain check "$@" >"$out" 2>"$err" || status=$?
}

# Each is a fact that a dump can leave open, and every value that the test gives it.
declare -A facts=(
    [kernel.cma]='true false' [kernel.knem]='false true' [kernel.memory_hooks]='true false'
    ['nics.*.gpudirect']='true false' ['nics.*.odp']='none v1 v2'
    ['nics.*.width']='4 1' ['nics.*.dc']='true false' ['gpus.*.nvlinks']='4 0'
    [gpus.1.nvlinks]='4 0' ['gpus.*.pidfd']='true false' ['gpus.*.mig']='unsupported off on'
)

draw_policy() {
    pick gpu-zero-copy gpu-zero-copy no-tcp-fallback no-gaps no-memtype-copy \
        '{when: {op: tag_send, size: 1M..inf}, require: {trait: zero-copy}}' \
        '{when: {op: get, peer: intra, mem: gpu, size: 64k..inf, gpu: all}, require: {transport: cuda_ipc}}' \
        '{when: {op: put, peer: inter, size: 1k..inf}, forbid: {trait: emulated}}' \
        '{when: {op: tag_send, facts: kernel.cma == false}, forbid: {trait: zero-copy}}'
    policy=$picked
    if [[ $picked == '{'* ]]; then
        echo "rules: [{name: r, ${picked:1}]" >policy.yaml
        policy=policy.yaml
    fi
}

# Writes m.json, and sets $job, and $open to what each of its assumptions could be instead.
draw_job() {
    local fact values sets=() assumed=()
    open=()
    pick dgx-h100 dgx-a100 pcie-gpu-tcp gh200 cpu-ib
    local machine=$picked
    [[ $machine != dgx* ]] || sets+=(--set gpus=2 --set nics=2)
    for fact in $(printf '%s\n' "${!facts[@]}" | sort); do
        read -ra values <<<"${facts[$fact]}"
        pick "${values[0]}" "${values[@]}"
        if chance 30 && ucxplain machines "$machine" "${sets[@]}" --set "$fact=$picked" &>/dev/null; then
            sets+=(--set "$fact=$picked")
            assumed+=("$fact=$picked")
            open+=("--set $fact= ${values[*]}")
        fi
    done
    ucxplain machines "$machine" "${sets[@]}" --json |
        jq '.assumed = [$ARGS.positional[] | split("=") | {fact: .[0], value: .[1]}]' \
            --args "${assumed[@]}" >m.json
    draw_policy
    pick UCX_RNDV_THRESH=auto UCX_RNDV_THRESH=auto UCX_TLS=^ib UCX_RNDV_SCHEME=put_zcopy
    echo "$picked" >job.env
    job=(--machine m.json --policy "$policy" --settings job.env)
    ! chance 50 || job+=(--peer intra)
    pick 1.18 1.20 1.22
    if chance 70; then job+=(--ucx "$picked"); else open+=("--ucx - $releases"); fi
    if chance 60; then job+=(--allocation plain); else open+=('--allocation - async vmm torch-expandable'); fi
}

# The oracle is `check` itself, with each assumed fact stated in every other way.
test_exactly_the_assumed_facts_that_turn_the_verdict_are_named() {
    local specs=${SPECS:-14} releases i before entry option prefix values value turns passes=0
    releases=$(ucxplain --version --json | jq -r '[.releases[] | select(.snapshot | not).ucx] | join(" ")')
    set -f
    RANDOM=${SEED:-1}
    for ((i = 0; i < specs; i++)); do
        draw_job
        try_check "${job[@]}" --json
        ((status < 2)) || continue
        before=$status
        jq -r '.turns_with[]' "$out" | tr -d "'" >named
        for entry in "${open[@]}"; do
            read -r option prefix values <<<"$entry"
            prefix=${prefix#-} turns=0
            for value in $values; do
                try_check "${job[@]}" "$option" "$prefix$value"
                ((status != 1 - before)) || { turns=1 && break; }
            done
            expect_equal "$option $prefix $(grep -cF -- "$option $prefix" named)" "$option $prefix $turns"
        done
        if ((before == 0)) && [[ -s named ]]; then
            try_check "${job[@]}" --strict
            ((status != 0)) || fail 'a pass that an assumed fact would turn is strict'
            passes=$((passes + 1))
        fi
    done
    ((passes > 0)) || fail 'no fact turned a pass'
}

# Each loses a part of some tables, and leaves a sign of that.
damage() {
    local lines line
    lines=$(wc -l <whole.log)
    line=$((RANDOM % lines + 1))
    case $((RANDOM % 8)) in
    0) awk -v end="$line" '{ print } NR >= end && /^\| +[0-9]/ && !/inf/ { exit }' whole.log ;;
    1) sed -E '/ucxplain .*cfg#/d' whole.log ;;
    2) sed -E "$line,\$ { /by ucp_/d }" whole.log ;;
    3) sed -E "$line,\$ s/(by ucp_[a-z_]*\\*).*/\\1/" whole.log ;;
    4) sed -E "$line,\$ s/^(\\| +[0-9][^|]*\\|[^|]*\\|).*/\\1/" whole.log ;;
    5) cut -c "1-$((RANDOM % 50 + 30))" whole.log ;;
    6) sed -E "$line,\$ { /\\.\\.inf/d }" whole.log ;;
    7) sed -E "$line,\$ s/^(\\| +[0-9][^|]*\\| .{$((RANDOM % 12 + 1))}).*/\\1/" whole.log ;;
    esac >torn.log
    cat sound.log torn.log >damaged.log
}

# The oracle is the check of the whole log. Sound tables go first, so that there is some pass.
test_a_violation_that_a_damaged_log_hides_is_no_silent_pass() {
    local specs=${SPECS:-14} i round hidden=0 job narrowing fault
    echo 'rules: [{name: r, when: {op: [put, get], peer: [intra, inter], size: 1k..inf},
        forbid: {trait: emulated}}]' >rma.yaml
    RANDOM=${SEED:-1}
    for ((i = 0; i < specs; i++)); do
        job=(--mem cuda)
        pick intra inter
        job+=(--peer "$picked")
        narrowing=()
        ! chance 40 || narrowing+=(--peer "$picked")
        pick tag_send,get put,get am_send,put get
        job+=(--op "$picked")
        ! chance 30 || narrowing+=(--op "${picked#*,}")
        pick UCX_TLS=tcp,cuda_copy UCX_TLS=^cuda_ipc,ib UCX_MEMTYPE_COPY_ENABLE=n UCX_RNDV_THRESH=inf
        fault=$picked
        pick pcie-gpu-tcp dgx-h100 efa-h100
        ucxplain select "${job[@]}" --machine "$picked" "$fault" --format ucx >whole.log 2>/dev/null ||
            continue
        ucxplain select "${job[@]}" --machine gh200 --format ucx >sound.log
        pick gpu-zero-copy gpu-zero-copy no-tcp-fallback rma.yaml
        policy=$picked
        try_check --log whole.log --policy "$policy" "${narrowing[@]}"
        ((status == 1)) || continue
        for ((round = 0; round < 8; round++)); do
            damage
            try_check --log damaged.log --policy "$policy" "${narrowing[@]}" --json
            if ((status == 0)); then
                jq -e 'any(.rules[]; .message | test("do not show|not checked|could not be read|not say"))' \
                    "$out" >/dev/null || fail "it passes in silence: $(cat torn.log)"
                try_check --log damaged.log --policy "$policy" "${narrowing[@]}" --strict
                ((status != 0)) || fail "it passes under --strict: $(cat torn.log)"
            fi
            hidden=$((hidden + (status == 3)))
        done
    done
    ((hidden > 0)) || fail 'no violation was hidden'
}

run_tests "$@"
