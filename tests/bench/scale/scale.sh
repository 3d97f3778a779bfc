#!/bin/bash
# How CPU time grows: `check` with the number of GPUs, and the comparison of logs with their tables.
. tests/bench/measure.sh

readonly rack=tests/policies/pairs/machine_72_gpus.json

# Usage: make_log RANKS FIRST
# Three tables for each rank, on an adapter that is named after it, so that no two are equal.
make_log() {
    ucxplain select --machine dgx-h100 --peer inter --mem cuda --op tag_send,get,put --format ucx |
        awk -v ranks="$1" -v first="$2" '
        { lines[NR] = $0 }
        END {
            for (rank = 0; rank < ranks; rank++)
                for (line = 1; line <= NR; line++) {
                    text = lines[line]
                    gsub(/mlx5_0/, sprintf("n%05d", first + rank), text)
                    printf "[1750000000.000100] [node%d:%d:0]   %s\n", rank / 8, 4000 + rank, text
                }
        }'
}

printf '%-52s %9s %9s %6s\n' "CPU time" large small ratio
jq '.gpus |= .[:8]' "$rack" >"$work/eight.json"
large=$(cpu_seconds 0 "ucxplain check --policy gpu-zero-copy --machine $rack")
small=$(cpu_seconds 0 "ucxplain check --policy gpu-zero-copy --machine $work/eight.json")
print_ratio "check, 72 GPUs against the first 8 of them" "$large" "$small" "under 20"
small=$(cpu_seconds 0 "ucxplain check --policy gpu-zero-copy --machine dgx-h100")
print_ratio "check, 72 GPUs against the 8 of dgx-h100" "$large" "$small"

# The two logs of a size have half of their tables in common.
for ranks in 400 4000; do
    make_log "$ranks" 0 >"$work/before-$ranks.log"
    make_log "$ranks" $((ranks / 2)) >"$work/after-$ranks.log"
    ucxplain import "$work/before-$ranks.log" >"$work/summary"
    grep -q "distinct $((3 * ranks))" "$work/summary"
done
large=$(cpu_seconds 1 "ucxplain validate --machine dgx-h100 --log $work/before-4000.log")
small=$(cpu_seconds 1 "ucxplain validate --machine dgx-h100 --log $work/before-400.log")
print_ratio "validate --log, 12,000 tables against 1,200" "$large" "$small" "about 10"
large=$(cpu_seconds 1 "ucxplain diff $work/before-4000.log $work/after-4000.log")
small=$(cpu_seconds 1 "ucxplain diff $work/before-400.log $work/after-400.log")
print_ratio "diff of logs, 12,000 tables against 1,200" "$large" "$small" "about 10"
