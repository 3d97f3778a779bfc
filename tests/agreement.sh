#!/bin/bash
# Usage: tests/agreement.sh SEED [RELEASE...]
# Prints the table of agreement in docs/validate.md. Every prediction for the host comes from one
# capture under the newest release. HOST, MOCK and DOUBLE set the numbers of scenarios.
set -euo pipefail
seed=${1:?usage: agreement.sh SEED [RELEASE...]}

if [[ -z ${UX_LAUNCHER:-} ]]; then
    exec bash tests/namespaces.sh bash "$0" "$@"
fi
PATH=${UX_BUILD:-$PWD/build}:$PATH
installs=${UX_INSTALLS:-.ucx}
reports=${UX_BUILD:-build}/agreement
mapfile -t releases < <(ucxplain --version --json | jq -r '.releases[] | select(.validated) | .ucx')
mkdir -p "$reports"
ucxplain capture --ucx-prefix "$installs/${releases[-1]}" -o "$reports/host.json" >&2
(($# == 1)) || releases=("${@:2}")
agreed=true

# Usage: row RELEASE ORACLE COUNT [ARGUMENT...]
row() {
    local report=$reports/$2-$1.json
    (($3 > 0)) || return 0
    ucxplain validate --ucx-prefix "$installs/$1" --oracle "$2" --random "$3" --seed "$seed" \
        --jobs "$(nproc)" --patience 1 --json "${@:4}" >"$report" || agreed=false
    jq -r '[.ucx, .oracle, .scenarios, .scenarios_refused, .scenarios_failed, .scenarios_not_run,
        .tables_compared, .transfers, .mismatches] | "| " + join(" | ") + " |"' "$report"
}

echo "| Release | Oracle | Scenarios | Refused | UCX failed | Not run | Tables | Transfers | Mismatches |"
echo "|---|---|--:|--:|--:|--:|--:|--:|--:|"
for release in "${releases[@]}"; do
    row "$release" host "${HOST:-1000}" --machine "$reports/host.json"
    row "$release" mock-uct "${MOCK:-2000}"
    row "$release" cuda-double "${DOUBLE:-200}"
done
$agreed || echo "The reports in $reports list what differs." >&2
$agreed
