#!/bin/bash
# Usage: tests/recordings/refresh.sh FILE...
# Runs every case of these recordings again on real UCX. Those of mock UCT need it when a transport
# model changes, since the mock presents the model's attributes.
set -eu
PATH=$(realpath "${UX_BUILD:-build}"):$PATH

if [[ -z ${UX_LAUNCHER:-} ]]; then
    exec bash tests/namespaces.sh bash "$0" "$@"
fi
for file; do
    fresh=$(realpath "$file").new
    rm -f "$fresh"
    while IFS= read -r command; do
        command=${command/--launcher LAUNCHER/--launcher \"\$UX_LAUNCHER\"}
        # Installs are named by their release. A finding is recorded like any other outcome.
        (cd "${UX_INSTALLS:-.ucx}" && eval "$command --record \"\$fresh\"" >/dev/null) || (($? == 1))
    done < <(jq -r '.case.command // empty' "$file")
    mv "$fresh" "$file"
    ucxplain validate --replay "$file" | grep 'compared'
done
