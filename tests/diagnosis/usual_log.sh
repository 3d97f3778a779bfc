#!/bin/bash
# The CPU time and peak memory of `diagnose` on usual logs, which real UCX writes on mock UCT.
set -euo pipefail

build=${UX_BUILD:-$PWD/build}
PATH=$build:$PATH
unset "${!UCX_@}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: bench LABEL STATUS WORD...
bench() {
    local status=0
    "$build/tests/diagnosis/write_log" --oracle=mock-uct --machine=dgx-h100 --mem=cuda \
        "--ucx-prefix=${UX_INSTALLS:-.ucx}/1.22.0" UCX_PROTO_INFO=y "${@:3}" >"$work/log"
    command time --quiet --format '%U %S %M' --output "$work/time" \
        ucxplain diagnose "$work/log" >/dev/null || status=$?
    ((status == $2)) || { echo "$1: exit status $status, expected $2" >&2 && exit 1; }
    awk -v label="$1" -v lines="$(wc -l <"$work/log")" '{
        printf "%-36s %6d %6.2f %9.1f  %s\n", label, lines, $1 + $2, $3 / 1024,
            $1 + $2 < 2 && $3 < 100 * 1024 ? "met" : "missed"
    }' "$work/time"
}

printf '%-36s %6s %6s %9s  %s\n' "diagnose, a log of" lines "CPU s" "peak MiB" "2 s and 100 MiB"
bench "healthy NIXL" 0 --preset=nixl --op=get --peer=inter UCX_LOG_LEVEL=info
bench "NIXL in two pods" 1 --preset=nixl --op=get --apart=pod UCX_LOG_LEVEL=info
bench "NIXL in two pods, only tables" 1 --preset=nixl --op=get --apart=pod
bench "Open MPI, no GPUDirect, only tables" 1 --preset=openmpi --op=tag_send --peer=inter \
    --set=gpudirect=false
