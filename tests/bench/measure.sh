# shellcheck shell=bash
# What the benchmarks of whole commands share. $work is a folder that goes when the script ends.
set -euo pipefail

PATH=${UX_BUILD:-$PWD/build}:$PATH
unset "${!UCX_@}"
export UCXPLAIN_PROGRESS=never
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: cpu_seconds STATUS COMMAND
# The mean CPU time of a command that exits with that status. Other load moves it less than wall time.
cpu_seconds() {
    hyperfine --shell=none --ignore-failure --runs "${RUNS:-5}" --export-json "$work/times.json" \
        "$2" >/dev/null 2>&1
    jq --argjson status "$1" '.results[0] | if all(.exit_codes[]; . == $status) then .user + .system
        else error("\(.command) exits with \(.exit_codes[0])") end' "$work/times.json"
}

# Usage: print_ratio LABEL SECONDS BASELINE-SECONDS [GOAL]
print_ratio() {
    printf '%-52s %7.3f s %7.3f s %6.1f%s\n' "$1" "$2" "$3" "$(jq -n "$2 / $3")" "${4:+   goal: $4}"
}
