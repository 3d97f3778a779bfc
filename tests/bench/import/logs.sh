#!/bin/bash
# The speed and memory of `import` on logs of two sizes, beside grep on the same bytes. Times are
# CPU seconds, so that a disk does not count.
set -euo pipefail

PATH=${UX_BUILD:-$PWD/build}:$PATH
unset "${!UCX_@}"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Usage: make_block RANKS TAGGED NOISE
# The tables of those ranks, line by line in turn, with NOISE lines of other output after each.
make_block() {
    ucxplain select --machine dgx-h100 --peer inter --mem cuda --format ucx |
        awk -v ranks="$1" -v tagged="$2" -v noise="$3" '
        { lines[NR] = $0 }
        END {
            for (round = 0; round < 512 / ranks; round++)
                for (line = 1; line <= NR; line++)
                    for (rank = 0; rank < ranks; rank++) {
                        if (tagged)
                            printf "[1,%d]<stdout>:[1750000000.000100] [node%d:%d:0]   ", rank,
                                rank / 8, 4000 + rank
                        print lines[line]
                        for (i = 0; i < noise; i++)
                            printf "[1,%d]<stdout>:step %d loss 0.%04d, 1532.4 tokens/s\n", rank, line, i
                    }
        }' >"$folder/block"
}

# Usage: measure file|pipe COMMAND...
# Prints the CPU seconds and the peak memory in KiB.
measure() {
    local -a timed=(command time --format '%U %S %M' --output "$folder/time" "${@:2}")
    if [[ $1 == pipe ]]; then
        "${timed[@]}" - < <(cat "$folder/log") >"$folder/out"
    else
        "${timed[@]}" "$folder/log" >"$folder/out"
    fi
    awk '{ print $1 + $2, $3 }' "$folder/time"
}

# Usage: bench LABEL MIB file|pipe
bench() {
    local block copies copy seconds peak grep_seconds
    block=$(wc -c <"$folder/block")
    copies=$((($2 * 1048576 + block - 1) / block))
    for ((copy = 0; copy < copies; copy++)); do
        cat "$folder/block"
    done >"$folder/log"
    read -r seconds peak < <(measure "$3" ucxplain import)
    grep -q "tables $((copies * 512 * 4)), distinct 4" "$folder/out"
    read -r grep_seconds _ < <(measure "$3" grep -c 'cfg#')
    awk -v label="$1" -v bytes="$((copies * block))" -v seconds="$seconds" -v peak="$peak" \
        -v grep="$grep_seconds" 'BEGIN {
        printf "%-22s %6d %8d %8.1f %12.1f\n", label, bytes / 1048576, bytes / seconds / 1e6,
            peak / 1024, seconds / grep
    }'
}

printf '%-22s %6s %8s %8s %12s\n' log MiB MB/s "peak MiB" "times grep's"
make_block 512 1 0
bench "only tables" 128 file
bench "only tables" 1024 file
bench "only tables, piped" 1024 pipe
make_block 512 1 9
bench "90% other output" 1024 file
for ranks in 8 512; do
    make_block "$ranks" 0 0
    bench "$ranks untagged ranks" 256 file
done
