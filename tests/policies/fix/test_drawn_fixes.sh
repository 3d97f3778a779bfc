#!/bin/bash
# Whatever `fix` proposes, typed as it is printed, does what it said. SPECS=300 SEED=7 draws others.
# shellcheck disable=SC2016 # jq has variables too
. tests/harness.sh
. tests/draw.sh

# A job is its options, and the settings of each process, by name.
declare -A options here there

# Usage: maybe PERCENT OPTION VALUE...
maybe() {
    pick "${@:3}"
    ! chance "$1" || options[$2]=$picked
}

draw_setting() {
    pick UCX_TLS=tcp,cuda_copy 'UCX_TLS=^cuda_ipc' UCX_TLS=tcp,self UCX_TLS=^sm,ib UCX_TLS=sm,tcp,cuda \
        UCX_RNDV_THRESH=inf UCX_ZCOPY_THRESH=inf UCX_MEMTYPE_COPY_ENABLE=n 'UCX_PROTOS=^*zcopy*' \
        UCX_RNDV_SCHEME=am UCX_IB_GPU_DIRECT_RDMA=n UCX_CUDA_IPC_ENABLE_GET_ZCOPY=off
    local side=$((RANDOM % 4))
    ((side == 0)) || here[${picked%%=*}]=${picked#*=}
    ((side == 1)) || there[${picked%%=*}]=${picked#*=}
}

draw() {
    options=() here=() there=()
    maybe 100 machine laptop cpu-ib pcie-gpu-tcp pcie-gpu-tcp pcie-gpu-tcp gh200
    maybe 100 peer intra intra intra inter
    maybe 100 op tag_send put get
    maybe 45 ucx 1.17.0 1.19.1 1.20.1 1.21.0
    maybe 10 remote-ucx 1.18.1 1.21.0
    maybe 30 preset nixl openmpi nccl-ucx ucxx
    maybe 20 err-mode peer
    [[ ${options[peer]} == inter ]] || maybe 40 apart pod ipc,pid,net ipc gpus
    if [[ ${options[machine]} == *gpu* || ${options[machine]} == gh200 ]]; then
        maybe 100 mem cuda cuda cuda cuda-managed
        maybe 35 allocation torch-expandable torch-async vmm async
        maybe 15 remote-allocation torch-expandable vmm
        maybe 15 visible-gpus own
        pick '{require: {trait: zero-copy}' '{require: {transport: cuda_ipc}' '{forbid: {trait: emulated}' \
            '{forbid: {transport: tcp}' '{forbid: gap'
    else
        options[mem]=host
        pick '{require: {trait: zero-copy}' '{forbid: {transport: tcp}' '{require: {transport: sm}'
    fi
    echo "rules: [$picked, name: r, when: {size: 1M..inf}}]" >policy.yaml
    while chance 45; do
        draw_setting
    done
}

# Usage: ask COMMAND OPTION...
# Sets $status. What both processes have goes through the environment.
ask() {
    local name words=() environment=()
    for name in "${!options[@]}"; do
        words+=("--$name" ${options[$name]:+"${options[$name]}"})
    done
    for name in "${!here[@]}"; do
        if [[ ${here[$name]} == "${there[$name]-}" ]]; then
            environment+=("$name=${here[$name]}")
        else
            words+=(--local-setting "$name=${here[$name]}")
        fi
    done
    for name in "${!there[@]}"; do
        [[ ${there[$name]} == "${here[$name]-}" ]] || words+=(--remote-setting "$name=${there[$name]}")
    done
    status=0
    last_command="${environment[*]} ucxplain $* ${words[*]}"
    env "${environment[@]}" ucxplain "$@" "${words[@]}" --json >"$out" 2>"$err" || status=$?
}

# Usage: apply SIDE WORD...
apply() {
    local side=$1
    case $2 in
    --*) options[${2#--}]=${3-} ;;
    unset)
        [[ $side == peer ]] || unset "here[$3]"
        [[ $side == local ]] || unset "there[$3]"
        ;;
    *)
        [[ $side == peer ]] || here[${2%%=*}]=${2#*=}
        [[ $side == local ]] || there[${2%%=*}]=${2#*=}
        ;;
    esac
}

# Usage: after PATH CLAIM
# Applies the changes at that path of the answer, as a shell would read them, and tests the claim.
after() (
    eval "$(jq -r "$1"'.changes[] | "apply \(.side) \(.text)"' fix.json)"
    "$2"
)

passes() {
    ask check --policy policy.yaml
    ((status == 0)) || fail "it is no fix of: $asked"
}

leaves_what_it_said() {
    ask check --policy policy.yaml
    expect_json --slurpfile fix fix.json '[.violations[].message] == [$fix[0].remaining[].message]'
    ask select
    expect_json --slurpfile fix fix.json '.tables[0].ranges as $rows |
        all($fix[0].effects[] | select(.in_scope); . as $effect |
            [$rows[] | select(.min <= $effect.min and $effect.min <= (.max // infinite)).description] ==
            [.after.description | values])'
}

seconds() {
    ask explain --size 8M
    jq .selected.unpenalised_seconds "$out"
}

is_faster() {
    jq -e --argjson before "$before" --argjson after "$(seconds)" \
        '$before / $after / .relief.estimated_speedup | . - 1 | fabs < 1e-6' fix.json >/dev/null ||
        fail "the relief is not as fast as it said, for: $asked"
}

test_what_is_proposed_does_what_it_said() {
    local specs=${SPECS:-16} i n asked before
    RANDOM=${SEED:-1}
    for ((i = 0; i < specs; i++)); do
        draw
        ask fix --policy policy.yaml --effort 50
        jq -e .outcome "$out" >/dev/null || continue
        asked=$last_command
        cp "$out" fix.json
        jq -r '(., .alternatives[]).changes[].kind, (.relief | values | "relief")' fix.json >>kinds
        case $(jq -r .outcome fix.json) in
        fixed) after '' passes ;;&
        fixed | partial) after '' leaves_what_it_said ;;
        esac
        for ((n = $(jq '.alternatives | length' fix.json); n-- > 0; )); do
            after ".alternatives[$n]" passes
        done
        if jq -e .relief fix.json >/dev/null; then
            before=$(seconds)
            after .relief is_faster
        fi
    done
    (($(sort -u kinds | wc -l) >= 4)) || fail "only these kinds were proposed: $(sort -u kinds)"
}

run_tests "$@"
