#!/bin/bash
# Lanes plus one uncached tag table, inside one process: the engine against libucp.
set -euo pipefail

build=${UX_BUILD:-$PWD/build}
ucx=${UX_INSTALLS:-$PWD/.ucx}/1.22.0
programs=$build/tests/bench/selection
unset "${!UCX_@}"
# The sends are never received, which UCX would warn of.
export LD_LIBRARY_PATH=$ucx/lib UCX_LOG_LEVEL=fatal

# Usage: print_row LABEL 'OUR-LANES OUR-TABLE' 'THEIR-LANES THEIR-TABLE'
print_row() {
    awk -v label="$1" '{
        printf "%-30s %6.1f + %5.1f us %6.1f + %6.1f us %6.1f\n", label, $1, $2, $3, $4, ($3 + $4) / ($1 + $2)
    }' <<<"$2 $3"
}

# Usage: on_mock PEER MEMORY
on_mock() {
    local mock=("$build/ucxplain" mock --machine dgx-h100 --ucx-prefix "$ucx") ours theirs
    ours=$("$programs/engine" --machine dgx-h100 --op tag_send --peer "$1" --mem "$2")
    theirs=$("${mock[@]}" --node "$1" --gpu "$([[ $1 == intra ]] && echo 1 || echo 0)" -- "$programs/libucp" serve 2>/dev/null |
        "${mock[@]}" --node intra -- "$programs/libucp" "$2" 2> >(grep -v "^ucxplain: UCX" >&2))
    print_row "dgx-h100, $1-node, $2" "$ours" "$theirs"
}

on_host() {
    local ours theirs
    local -x UCX_NET_DEVICES=lo
    ours=$("$programs/engine" --op tag_send)
    theirs=$("$programs/libucp" serve | "$programs/libucp" host)
    print_row "this host, intra-node" "$ours" "$theirs"
}

printf '%-30s %17s %18s %6s\n' "Lanes + one table, median" engine libucp ratio
{
    on_host
    on_mock intra host
    on_mock inter host
    on_mock intra cuda
    on_mock inter cuda
} | awk '{ print; worst = NR == 1 || $NF < worst ? $NF : worst }
    END { printf "%-30s %43.1f   goal: at least 20\n", "the worst row", worst }'
