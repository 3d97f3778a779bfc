# shellcheck shell=bash
# shellcheck disable=SC2034 # it reads what is set here
# Draws a job as people run one, and the same job with one fault. campaign.sh sources this.

# The kind of fault; the key of its cause; the peer and the memory that it needs; and the ways in
# which it comes about, with ';' between them. A word in braces stands for a value of the job.
readonly faults=(
    'pods apart intra any --apart={pod} --set=kernel.ipc_namespace=true --set=kernel.pid_namespace=true'
    'namespaces apart intra any --apart=ipc,pid;--apart=ipc;--apart=pid'
    'gpu-per-container apart intra gpu --apart=gpus'
    'vmm allocation any gpu --allocation=vmm;--allocation=torch-expandable;--allocation=jax'
    'async-pool allocation any gpu --allocation=async;--allocation=torch-async;--allocation=pool-posix'
    'managed mem any gpu --mem=cuda-managed --allocation=plain'
    'no-gpudirect gpudirect inter gpu --set=gpudirect=false;--set=gpudirect=false;--remote-set=gpudirect=false'
    'no-nvlink nvlink intra gpu --set=gpus.nvlinks=0 --set=gpus.nvlinks_down=0 --set=gpus.nvswitch=false'
    'no-peer-access peer-access intra gpu --set=gpus.{gpu}.island=7'
    'no-adapter nics any any --set=nics=0'
    'port-down nics any any --set=nics.active=false'
    'no-ptrace cma intra host --set=kernel.cma=false'
    'peer-error-mode err-mode any any --err-mode=peer'
    'old-release ucx any any --ucx={older}'
    'tls-without-ipc UCX_TLS intra gpu UCX_TLS=^{driver}_ipc;UCX_TLS=rc,sm,tcp,{driver}_copy'
    'tls-without-rdma UCX_TLS inter any UCX_TLS=^ib;UCX_TLS=sm,tcp,{driver};UCX_TLS=sm,self,{driver}'
    'tls-without-sm UCX_TLS intra any UCX_TLS=^sm;UCX_TLS=^cma;UCX_TLS=rc,tcp,{driver};UCX_TLS={driver}_ipc,{driver}_copy'
    'tls-only-tcp UCX_TLS any any UCX_TLS=tcp;UCX_TLS=tcp,{driver}_copy'
    'tls-of-the-peer UCX_TLS any any --remote-setting=UCX_TLS=tcp,{driver}_copy'
    'ethernet-device UCX_NET_DEVICES any any UCX_NET_DEVICES={ethernet}'
    'wrong-adapter UCX_NET_DEVICES inter any UCX_NET_DEVICES={adapter},{ethernet};UCX_NET_DEVICES={adapter}'
    'no-rendezvous UCX_RNDV_THRESH any any UCX_RNDV_THRESH=inf'
    'forced-scheme UCX_RNDV_SCHEME any any UCX_RNDV_SCHEME=am;UCX_RNDV_SCHEME=put_ppln;UCX_RNDV_SCHEME=get_ppln;UCX_RNDV_SCHEME=get_zcopy;UCX_RNDV_SCHEME=put_zcopy'
    'gpudirect-off UCX_IB_GPU_DIRECT_RDMA inter gpu UCX_IB_GPU_DIRECT_RDMA=no'
)

readonly callers=(
    '--preset=nixl --op=get' '--preset=nixl --op=get' '--preset=nixl --op=put'
    '--preset=nixl --op=put,get' '--preset=openmpi --op=tag_send'
    '--preset=openmpi --op=tag_send --flags=multi' '--preset=openmpi --op=put,get'
    '--preset=ucxx --op=tag_send' '--preset=ucxx --op=am_send' '--preset=mpich --op=tag_send'
    '--preset=ucc --op=tag_send' '--preset=openshmem --op=put,get' '--preset=none --op=tag_send'
    '--preset=none --op=am_send' '--preset=none --op=put' '--preset=none --op=get'
)

readonly harmless=(
    UCX_MAX_RNDV_RAILS=1 UCX_MAX_RNDV_RAILS=4 UCX_RNDV_THRESH=16k UCX_MEMTYPE_CACHE=n UCX_TLS=all
    'UCX_TLS=rc,sm,{driver}' 'UCX_TLS=^tcp' UCX_NET_DEVICES=all UCX_IB_PCI_RELAXED_ORDERING=on
    UCX_PROTO_ENABLE=y UCX_RNDV_SCHEME=get_zcopy UCX_RC_TIMEOUT=10s
)

declare -A value # of the words in braces
declare -a catalogue releases twin faulty
declare dice kind key oracle

# Usage: roll SIDES
# Sets `rolled`. $RANDOM would give other jobs under another bash.
roll() {
    dice=$((dice * 48271 % 2147483647))
    rolled=$((dice / 16 % $1))
}

# Usage: pick VARIABLE CHOICE...
pick() {
    roll $(($# - 1))
    printf -v "$1" %s "${*:rolled+2:1}"
}

# Usage: one_in N
one_in() {
    roll "$1"
    ((rolled == 0))
}

# Usage: state ARRAY WORD...
# Adds the words to a job. Each but --set displaces an earlier one of its name.
state() {
    local -n words=$1
    local word name i
    for word in "${@:2}"; do
        for name in "${!value[@]}"; do
            word=${word//"{$name}"/${value[$name]}}
        done
        for i in "${!words[@]}"; do
            [[ $word == --set=* || ${words[i]} != "${word%%=*}="* ]] || unset 'words[i]'
        done
        words+=("$word")
    done
}

# Usage: describe MACHINE
# Prints its GPUs' number, driver and NVLink domain, an Ethernet interface, and its adapters' ports.
describe() {
    ucxplain machines "$1" --facts | awk -F '[.=]' '
        $1 == "gpus" && NF == 2 { gpus = $2 }
        $1 == "gpus" && $3 == "vendor" && $4 == "amd" { amd = 1 }
        $1 == "gpus" && $3 == "fabric" && $4 != "" { fabric = 1 }
        $1 == "netdevs" && $3 == "kind" && $4 == "ethernet" && !ethernet { ethernet = $2 }
        $1 == "nics" && $3 == "name" { name = $4 }
        $1 == "nics" && $3 == "port" { ports = ports " " name ":" $4 }
        END { print gpus + 0, amd ? "rocm" : "cuda", fabric + 0, (ethernet ? ethernet : "lo") ports }'
}

# Usage: place_buffers PEER GPUS FABRIC
place_buffers() {
    local allocation
    roll "$2"
    value[gpu]=$rolled
    value[pod]=pod
    state twin '--mem={driver}' '--gpu={gpu}'
    if [[ $1 == intra ]]; then
        roll $(($2 - 1))
        state twin "--remote-gpu=$(((value[gpu] + 1 + rolled) % $2))"
    elif one_in 3; then
        roll "$2"
        state twin "--remote-gpu=$rolled"
    fi
    if (($3)); then
        pick allocation plain vmm-fabric
        state twin "--allocation=$allocation"
    fi
}

# The verbs double has neither containers, nor another kernel's rules, nor AMD's GPUs. The CUDA
# double has containers, but no adapters. Mock UCT takes what neither can.
choose_oracle() {
    oracle=verbs-double
    if [[ $key == apart && ${twin[*]} == *--set=nics=0* && ${twin[*]} == *--mem=cuda* ]]; then
        oracle=cuda-double
    elif [[ $key == apart || $key == cma || ${twin[*]} == *--mem=rocm* ]]; then
        oracle=mock-uct
    fi
    # It has no listener, and under it UCX calls the adapters' variables unused.
    [[ $oracle != mock-uct || (${twin[*]} != *--preset=ucxx* && $key != UCX_IB_*) ]]
}

# Usage: draw_job FAULT catalogue|random
# Sets `kind`, `key`, `oracle`, and the words of `twin` and `faulty`. Fails if they do not fit.
draw_job() {
    local peer memory ways machine gpus fabric choice
    local -a list
    read -r kind key peer memory ways <<<"$1"
    [[ $peer != any ]] || pick peer intra inter
    [[ $memory != any ]] || pick memory gpu gpu host
    pick machine "${catalogue[@]}"
    roll 100000000
    [[ $2 == catalogue ]] || machine=random:$rolled

    read -r gpus 'value[driver]' fabric 'value[ethernet]' choice < <(describe "$machine")
    read -ra list <<<"$choice"
    pick 'value[adapter]' "${list[@]}" mlx5_99:1
    value[pod]=ipc,pid,net
    roll ${#releases[@]}
    twin=("--machine=$machine" "--ucx=${releases[rolled]}" "--peer=$peer")
    roll $((rolled > 0 ? rolled : 1))
    value[older]=${releases[rolled]}
    if [[ $memory == gpu ]]; then
        [[ $gpus -gt 1 || ($gpus == 1 && $peer == inter) ]] || return
        place_buffers "$peer" "$gpus" "$fabric"
    fi

    pick choice "${callers[@]}"
    read -ra list <<<"$choice"
    state twin "${list[@]}"
    [[ $choice != *mpich* || $peer == inter ]] || return
    if [[ $key == err-mode ]]; then
        [[ $choice == *nixl* || $choice == *none* ]] || return # the others offer no choice
        state twin --err-mode=none
    fi
    if [[ $peer == intra ]] && one_in 3; then
        state twin --set=nics=0
    fi
    if one_in 3; then
        pick choice "${harmless[@]}"
        state twin "$choice"
    fi

    IFS=';' read -ra list <<<"$ways"
    pick choice "${list[@]}"
    read -ra list <<<"$choice"
    faulty=("${twin[@]}")
    state faulty "${list[@]}"
    choose_oracle
}
