#!/bin/bash
# Usage: tests/recordings/pins/pins.sh list
#        tests/recordings/pins/pins.sh record [SWITCH [--OPTION=VALUE | UCX_NAME=VALUE]...]
# `list` says what pins each release switch. `record` finds and records a case for one switch, or for
# all that need one; DRAWS sets how long it looks. docs/maintaining.md has more.
set -euo pipefail
root=$PWD
PATH=$(realpath "${UX_BUILD:-build}"):$PATH
. tests/gpu/fixtures.sh

# The evidence that is quickest to try comes first.
list() (
    local file
    local -a recordings=("$root"/tests/recordings/pins-*.jsonl)
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    cd "$folder"
    for file in "$root"/tests/recordings/*.jsonl; do
        [[ ${file##*/} == pins-* ]] || recordings+=("$file")
    done
    for file in "$gpu_fixtures"/*/; do
        mkdir "$(basename "$file")"
    done
    for file in "$gpu_fixtures"/*/recordings/*.jsonl.gz; do
        machine=$(basename "${file%/*/*}")
        ! file=$(cd "$machine" && unpack_recording "$file") || recordings+=("$machine/$file")
    done
    for file in "$gpu_fixtures"/*/machines/*.json.gz; do
        gzip -dc "$file" >"$(basename "${file%/*/*}")/$(basename "$file" .gz)"
    done
    switch-pins list "${recordings[@]}" ./*/*.json "$root"/tests/recordings/pins/captures/*.json |
        sed "s| $root/| |"
)

# Usage: record SWITCH [ARGUMENT...]
# Mock UCT is the cheapest oracle, but the last resort for a transport's switch.
record() {
    local oracle status oracles="mock-uct verbs-double cuda-double host"
    [[ ! $1 =~ ^(host|rdma|gpu)\. ]] || oracles="verbs-double cuda-double host mock-uct"
    [[ ! $* =~ --oracle=([^ ]*) ]] || oracles=${BASH_REMATCH[1]}
    for oracle in $oracles; do
        echo "$1: looking on $oracle"
        status=0
        switch-pins record "$1" "${DRAWS:-500}" --oracle="$oracle" "${@:2}" || status=$?
        ((status == 3)) || break
    done
    return "$status"
}

record_all() {
    local name names status=0
    names=$(list | awk 'NR == FNR { excused[$1]; next } $2 != "pinned" && !($1 in excused) { print $1 }' \
        tests/recordings/pins/unpinned.txt -)
    for name in $names; do
        record "$name" || status=$?
    done
    return "$status"
}

if [[ $* == list ]]; then
    list
elif [[ ${1:-} != record ]]; then
    sed -n '2,5s/^# //p' "$0" >&2
    exit 2
elif [[ -z ${UX_LAUNCHER:-} ]]; then
    exec bash tests/namespaces.sh bash "$0" "$@"
elif (($# == 1)); then
    record_all
else
    record "${@:2}"
fi
