#!/bin/bash
# Lanes plus one uncached tag table, inside one process: the engine against libucp.
set -euo pipefail

build=${UX_BUILD:-$PWD/build}
ucx=${UX_INSTALLS:-$PWD/.ucx}/1.22.0
programs=$build/tests/bench/selection
unset "${!UCX_@}"
# The sends are never received, which UCX would warn of.
export LD_LIBRARY_PATH=$ucx/lib UCX_LOG_LEVEL=fatal

# Usage: print_row LABEL COMMAND...
# The command prints our two times and libucp's. The sides take turns, and each keeps its best run.
print_row() {
    local run
    for ((run = 0; run < ${RUNS:-5}; run++)); do
        "${@:2}" | paste -s
    done | awk -v label="$1" '
        NR == 1 || $1 + $2 < lanes + table { lanes = $1; table = $2 }
        NR == 1 || $3 + $4 < their_lanes + their_table { their_lanes = $3; their_table = $4 }
        END {
            printf "%-30s %6.1f + %5.1f us %6.1f + %6.1f us %6.1f\n", label, lanes, table,
                their_lanes, their_table, (their_lanes + their_table) / (lanes + table)
        }'
}

# Usage: on_mock PEER MEMORY
on_mock() {
    local mock=("$build/ucxplain" mock --machine dgx-h100 --ucx-prefix "$ucx")
    "$programs/engine" --machine dgx-h100 --op tag_send --peer "$1" --mem "$2"
    "${mock[@]}" --node "$1" --gpu "$([[ $1 == intra ]] && echo 1 || echo 0)" -- "$programs/libucp" serve 2>/dev/null |
        "${mock[@]}" --node intra -- "$programs/libucp" "$2" 2> >(grep -v "^ucxplain: UCX" >&2)
}

on_host() {
    local -x UCX_NET_DEVICES=lo
    "$programs/engine" --op tag_send
    "$programs/libucp" serve | "$programs/libucp" host
}

printf '%-30s %17s %18s %6s\n' "Lanes + one table, median" engine libucp ratio
{
    print_row "this host, intra-node" on_host
    for memory in host cuda; do
        for peer in intra inter; do
            print_row "dgx-h100, $peer-node, $memory" on_mock "$peer" "$memory"
        done
    done
} | awk '{ print; worst = NR == 1 || $NF < worst ? $NF : worst }
    END { printf "%-30s %43.1f   goal: at least 20\n", "the worst row", worst }'
