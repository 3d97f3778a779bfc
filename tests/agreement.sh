#!/bin/bash
# Usage: tests/agreement.sh SEED [RELEASE...]
# Prints the table of agreement in docs/validate.md. Every prediction within the host comes from one
# capture under the newest release. HOST, NODES, MOCK, MIXED, DOUBLE and VERBS set the numbers of
# scenarios, JOBS how many run at once, and PATIENCE the seconds after which UCX counts as hung.
set -euo pipefail
seed=${1:?usage: agreement.sh SEED [RELEASE...]}

if [[ -z ${UX_LAUNCHER:-} ]]; then
    exec bash tests/namespaces.sh bash "$0" "$@"
fi
PATH=${UX_BUILD:-$PWD/build}:$PATH
installs=${UX_INSTALLS:-.ucx}
reports=${UX_BUILD:-build}/agreement
releases=()
for release in $(ucxplain --version --json | jq -r '.releases[] | select(.snapshot | not) | .ucx'); do
    [[ ! -d $installs/$release ]] || releases+=("$release")
done
mkdir -p "$reports"
newest=${releases[-1]}
ucxplain capture --ucx-prefix "$installs/$newest" -o "$reports/host.json" >&2
(($# == 1)) || releases=("${@:2}")
agreed=true

# Usage: row RELEASE PEER ORACLE COUNT [ARGUMENT...], where PEER says what is special about it.
row() {
    local report=$reports/$3-$1${2:+-${2// /-}}.json
    (($4 > 0)) || return 0
    ucxplain validate --ucx-prefix "$installs/$1" --oracle "$3" --random "$4" --seed "$seed" \
        --jobs "${JOBS:-$(nproc)}" --patience "${PATIENCE:-1}" --json "${@:5}" >"$report" || agreed=false
    jq -r --arg peer "${2:+, $2}" '[.ucx, .oracle + $peer, .scenarios, .scenarios_refused,
        .scenarios_warned, .scenarios_failed, .failures_foreseen, .scenarios_cut_off, .scenarios_raced,
        .tables_compared, .transfers, .mismatches] | "| " + join(" | ") + " |"' "$report"
    jq -r '.errors[] | "Not run: \(.error)"' "$report" >&2
}

echo "| Release | Oracle | Scenarios | Refused | Warned | UCX failed | Foreseen | Cut off | Raced | Tables | Transfers | Mismatches |"
echo "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
for release in "${releases[@]}"; do
    row "$release" "" host "${HOST:-1000}" --machine "$reports/host.json"
    row "$release" "two nodes" host "${NODES:-200}" --launcher "$UX_LAUNCHER"
    row "$release" "" mock-uct "${MOCK:-2000}"
    [[ $release == "$newest" ]] ||
        row "$release" "peer on $newest" mock-uct "${MIXED:-200}" --remote-ucx-prefix "$installs/$newest"
    row "$release" "" cuda-double "${DOUBLE:-200}"
    # Short receive queues change no table, and halve the time that each interface takes to open.
    row "$release" "" verbs-double "${VERBS:-500}" --patience "${PATIENCE:-3}" \
        UCX_IB_RX_QUEUE_LEN=256 UCX_IB_TX_BUFS_GROW=64
done
$agreed || echo "The reports in $reports list what differs." >&2
$agreed
