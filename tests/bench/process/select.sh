#!/bin/bash
# A whole `ucxplain select` process against a whole `ucx_info -e`, on the same endpoint of the same
# host. That host is our own, so that real UCX opens no real network device.
set -euo pipefail

if [[ -z ${UX_LAUNCHER:-} ]]; then
    exec bash tests/namespaces.sh bash "$0"
fi
PATH=${UX_BUILD:-$PWD/build}:${UX_INSTALLS:-$PWD/.ucx}/1.22.0/bin:$PATH
unset "${!UCX_@}"
# Without its memory hooks, UCX starts fastest.
export UCX_MEM_MMAP_HOOK_MODE=none UCX_NET_DEVICES=lo,veth0
results=$(mktemp)
trap 'rm -f "$results"' EXIT

# Usage: compare LABEL SELECT-ARGUMENTS UCX_INFO-ARGUMENTS
compare() {
    local ours theirs
    hyperfine --shell=none --warmup 5 --runs "${RUNS:-200}" --export-json "$results" \
        "ucxplain select $2" "ucx_info -e $3" >/dev/null 2>&1
    read -r ours theirs < <(jq -r '[.results[].median] | @tsv' "$results")
    # shellcheck disable=SC2086 # several arguments
    command time --format %M --output "$results" ucxplain select $2 >/dev/null
    awk -v label="$1" -v ours="$ours" -v theirs="$theirs" '{
        printf "%-26s %8.2f ms %8.2f ms %6.1f %7.1f MiB\n", label, 1e3 * ours, 1e3 * theirs,
            theirs / ours, $1 / 1024
    }' "$results"
}

printf '%-26s %11s %11s %6s %11s\n' "Whole process, median" select "ucx_info -e" ratio "our peak"
compare "tags, to itself" "--peer self --op tag_send" "-u t"
compare "tags, to another process" "--peer intra --op tag_send" "-u t -P intra"
compare "tags, AM and RMA, likewise" "--peer intra" "-u tmr -P intra"
