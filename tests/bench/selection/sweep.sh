#!/bin/bash
# A sweep on dgx-h100 against a libucp process on mock UCT for each scenario; then on two threads,
# and at ten times the size.
set -euo pipefail

build=${UX_BUILD:-$PWD/build}
ucx=${UX_INSTALLS:-$PWD/.ucx}/1.22.0
unset "${!UCX_@}"
results=$(mktemp)
trap 'rm -f "$results"' EXIT

# Usage: sweep ZCOPY-THRESHOLDS OPTION...
# There are 1,000 scenarios for each threshold; the axes reach transports, lanes and protocols.
sweep() {
    command time --format '%e %M' --output "$results" "$build/ucxplain" sweep --machine dgx-h100 \
        --peer inter --mem cuda --op tag_send --vary 'UCX_RC_MLX5_SEG_SIZE=4k..64k*2' \
        --vary UCX_MAX_RNDV_RAILS=1..4 --vary 'UCX_RNDV_SCHEME=auto|get_zcopy' \
        --vary 'UCX_RNDV_THRESH=1k..25k+1k' --vary "UCX_ZCOPY_THRESH=1k..$1k+1k" "${@:2}" 2>/dev/null
}

# Usage: print_row THRESHOLDS THREADS
print_row() {
    local outcomes
    outcomes=$(sweep "$1" --jobs "$2" --top 0 --json | jq .outcomes)
    awk -v count="$(($1 * 1000))" -v threads="$2" -v outcomes="$outcomes" -v theirs="$theirs" '{
        printf "%9d %8d %9d %7.2f s %7.1f us %6.0f %7.1f MiB\n", count, threads, outcomes, $1,
            1e6 * $1 / count, theirs * count / $1, $2 / 1024
    }' "$results"
}

# Under one `mock`, so that only libucp's processes are timed. Each does less than the sweep does:
# it makes an endpoint and its tables for host memory.
"$build/ucxplain" mock --machine dgx-h100 --ucx-prefix "$ucx" UCX_MEM_MMAP_HOOK_MODE=none -- \
    hyperfine --shell=none --warmup 2 --runs 50 --export-json "$results" "$ucx/bin/ucx_info -e -u t -P intra" >/dev/null 2>&1
theirs=$(jq '.results[0].median' "$results")
awk '{ printf "A libucp process on mock UCT takes %.1f ms.\n", 1e3 * $1 }' <<<"$theirs"
printf '%9s %8s %9s %9s %10s %6s %11s\n' scenarios threads outcomes time each ratio peak
print_row 100 1
print_row 100 2
print_row 1000 2
