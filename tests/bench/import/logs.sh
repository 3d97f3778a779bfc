#!/bin/bash
# The speed and memory of `import` on logs of two sizes, beside grep on the same bytes. Times are
# CPU seconds, so that a disk does not count.
set -euo pipefail

PATH=${UX_BUILD:-$PWD/build}:$PATH
unset "${!UCX_@}"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Usage: make_block NOISE
# The tables of 512 ranks, with that many lines of other output after each line of theirs.
make_block() {
    ucxplain select --machine dgx-h100 --peer inter --mem cuda --format ucx | awk -v noise="$1" '
        { lines[NR] = $0 }
        END {
            for (line = 1; line <= NR; line++)
                for (rank = 0; rank < 512; rank++) {
                    printf "[1,%d]<stdout>:[1750000000.000100] [node%d:%d:0]   %s\n", rank, rank / 8,
                        4000 + rank, lines[line]
                    for (i = 0; i < noise; i++)
                        printf "[1,%d]<stdout>:step %d loss 0.%04d, 1532.4 tokens/s\n", rank, line, i
                }
        }' >"$folder/block"
}

# Usage: measure COMMAND...
# Prints the CPU seconds and the peak memory in KiB.
measure() {
    command time --format '%U %S %M' --output "$folder/time" "$@" "$folder/log" >"$folder/out"
    awk '{ print $1 + $2, $3 }' "$folder/time"
}

printf '%-18s %6s %8s %8s %12s\n' log MiB MB/s "peak MiB" "times grep's"
for noise in 0 9; do
    make_block "$noise"
    block=$(wc -c <"$folder/block")
    for mib in 128 1024; do
        copies=$(((mib * 1048576 + block - 1) / block))
        for ((copy = 0; copy < copies; copy++)); do
            cat "$folder/block"
        done >"$folder/log"
        read -r seconds peak < <(measure ucxplain import)
        grep -q "tables $((copies * 512 * 4)), distinct 4" "$folder/out"
        read -r grep_seconds _ < <(measure grep -c 'cfg#')
        awk -v label="$((100 / (noise + 1)))% table lines" -v bytes="$((copies * block))" \
            -v seconds="$seconds" -v peak="$peak" -v grep="$grep_seconds" 'BEGIN {
            printf "%-18s %6d %8d %8.1f %12.1f\n", label, bytes / 1048576, bytes / seconds / 1e6,
                peak / 1024, seconds / grep
        }'
    done
done
