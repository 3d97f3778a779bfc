#!/bin/bash
# Usage: tests/run.sh TEST...
# Runs CMocka programs and end-to-end scripts from the repository root, one on each core.
# Under CI=true, a skipped test is a failure.
set -u

run_file() {
    local file=$1 log=$logs/${1//\//_} start=$SECONDS verdict=ok
    local -a command=("$file")
    [[ $file != *.sh ]] || command=(bash "$file")
    if ! timeout --foreground 900 "${command[@]}" >"$log.log" 2>&1; then
        verdict=FAILED
        touch "$log.failed"
        grep -vE '^\[( RUN      |       OK )\]' "$log.log"
    fi
    printf '%-6s %4d passed %4d s  %s\n' "$verdict" "$(grep -c '^\[       OK \]' "$log.log")" \
        $((SECONDS - start)) "$file"
    # CMocka lists its skips twice, and counts them in between.
    sed -n "/test(s), listed below/d; s|^\[  SKIPPED \] |  $file: |p" "$log.log" |
        sort -u >"$log.skipped"
}

if (($# == 0)); then
    echo "There are no such tests." >&2
    exit 2
fi
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
export logs
export -f run_file
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\0' "$@" | xargs -0 -n 1 -P "${JOBS:-$(nproc)}" bash -c 'run_file "$0"'

passed=$(cat "$logs"/*.log | grep -c '^\[       OK \]')
failed=$(find "$logs" -name '*.failed' | wc -l)
skipped=$(cat "$logs"/*.skipped | wc -l)
if ((skipped > 0)); then
    echo "Skipped:"
    cat "$logs"/*.skipped
fi
echo "$passed tests passed, $skipped skipped; $failed of $# files failed."
if ((skipped > 0)) && [[ ${CI:-} == true ]]; then
    echo "Under CI=true, a skipped test is a failure." >&2
    exit 1
fi
((failed == 0))
