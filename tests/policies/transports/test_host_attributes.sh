#!/bin/bash
# The models of self, posix, sysv, cma and tcp against every attribute that real UCX reports, under
# random settings of those transports. SAMPLE=200 SEED=7 draws more, and others.
. tests/harness.sh
. tests/namespaces.sh

# Names, and then values. Each is a list to choose from; N stands for a number from 1 to 999.
variables=(
    'SELF_SEG_SIZE: N0 Nk'
    'SELF_NUM_DEVICES: 1 2 3'
    'SEG_SIZE MM_SEG_SIZE SYSV_SEG_SIZE POSIX_SEG_SIZE: 1N0 N00 64k'
    'MM_FIFO_ELEM_SIZE SYSV_FIFO_ELEM_SIZE POSIX_FIFO_ELEM_SIZE: 64 128 1N 512 4096'
    'MM_FIFO_SIZE POSIX_FIFO_SIZE: 2 64 256 100'
    'BW SM_BW MM_BW SYSV_BW POSIX_BW CMA_BW SCOPY_BW TCP_MAX_BW: NMBs N0MB/s N.5GBs NGbps'
    'MM_ERROR_HANDLING SYSV_ERROR_HANDLING POSIX_ERROR_HANDLING: y n'
    'MM_SEND_OVERHEAD POSIX_SEND_OVERHEAD SYSV_RECV_OVERHEAD: am_short:Nns,am_bcopy:Nns am_bcopy:Nns'
    'MAX_NUM_EPS SELF_MAX_NUM_EPS MM_MAX_NUM_EPS CMA_MAX_NUM_EPS TCP_MAX_NUM_EPS: N inf'
    'POSIX_USE_PROC_LINK CMA_MEMORY_INVALIDATE TCP_PUT_ENABLE TCP_PREFER_DEFAULT: y n'
    'POSIX_SHM_MIN_SIZE: Nk inf'
    'SCOPY_MAX_IOV CMA_MAX_IOV TCP_MAX_IOV: 1 2 3 N'
    'SCOPY_SEG_SIZE CMA_SEG_SIZE: Nk'
    'TCP_TX_SEG_SIZE: 1N N0 64k'
    'TCP_RX_SEG_SIZE: Nk 64k'
    'TCP_SENDV_THRESH: N Nk'
    'TCP_KEEPIDLE TCP_KEEPINTVL: inf Ns'
    'TCP_KEEPCNT: auto inf 5'
    'TCP_AF_PRIO: inet inet6 inet6,inet'
    'MEM_EVENTS MEM_MALLOC_RELOC: y n'
    'MODULES: all ^cma'
)

# Sets $picked. A subshell would not advance $RANDOM.
pick() {
    local -a words
    read -ra words <<<"$1"
    picked=${words[RANDOM % ${#words[@]}]}
}

draw_settings() {
    local count=$((1 + RANDOM % 8)) row name
    settings=('UCX_NET_DEVICES=lo,veth0')
    while ((count-- > 0)); do
        row=${variables[RANDOM % ${#variables[@]}]}
        pick "${row%%: *}"
        name=$picked
        pick "${row#*: }"
        settings+=("UCX_$name=${picked//N/$((1 + RANDOM % 999))}")
    done
}

test_every_attribute_equals_real_ucx() {
    local release round compared=0 status
    need_first_host
    RANDOM=${SEED:-1}
    for release in $(validated_releases); do
        need_ucx "$release"
        for ((round = 0; round < ${SAMPLE:-3}; round++)); do
            draw_settings
            ip link set veth0 mtu $((1280 + RANDOM % 8000))
            last_command="capture on $release with ${settings[*]}" status=0
            ucxplain capture --ucx-prefix "$ucx" --json -o node.json "${settings[@]}" \
                >"$out" 2>"$err" || status=$?
            if ((status == 0)); then
                expect_json '.differences == [] and .interfaces > 0'
                compared=$((compared + 1))
            else
                expect_equal "$status" 1
                run 1 ucxplain select --ucx "$release" "${settings[@]}"
            fi
        done
    done
    echo "$compared captures compared" >&3
    ((compared > 0))
}

run_tests_on_first_host "$@" 3>&1
