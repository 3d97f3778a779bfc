# shellcheck shell=bash
# The harness of the end-to-end tests. A test file is tests/**/test_NAME.sh:
#
#     #!/bin/bash
#     . tests/harness.sh
#
#     test_refuses_an_unknown_operation() {
#         run 2 ucxplain select --op nosuch
#         expect_err "unknown value 'nosuch'"
#     }
#
#     run_tests "$@"
#
# Start it from the repository root, with the names of tests to run only those. Each test runs
# under `set -e`, in an empty folder that is also $HOME, with the build first on PATH and no UCX_*
# variable. $root is the repository and $build the build folder.

root=$PWD
build=${UX_BUILD:-$root/build}
installs=${UX_INSTALLS:-$root/.ucx}
readonly skipped=77

fail() {
    echo "$*" >&2
    if [[ -n ${last_command:-} ]]; then
        echo "--- after: $last_command"
        head -n 60 "$out" "$err"
    fi >&2
    exit 1
}

# Ends the test as skipped, which tests/run.sh counts as a failure under CI=true.
skip() {
    echo "$*" >&2
    exit "$skipped"
}

# Usage: run STATUS COMMAND...
# Fails unless the command exits with that status. Its output is in the files $out and $err.
run() {
    local expected=$1 status=0
    shift
    last_command=$*
    "$@" >"$out" 2>"$err" || status=$?
    [[ $status == "$expected" ]] || fail "exit status $status, expected $expected"
}

# These three look for fixed text in the last run's output.
expect_out() {
    grep -qF -- "$1" "$out" || fail "standard output lacks: $1"
}

expect_err() {
    grep -qF -- "$1" "$err" || fail "standard error lacks: $1"
}

expect_absent() {
    ! grep -qF -- "$1" "$out" "$err" || fail "the output has: $1"
}

# Usage: expect_json [JQ-OPTION...] FILTER
# The last run printed one JSON document, for which the filter is true.
expect_json() {
    [[ $(jq "$@" "$out") == true ]] || fail "not true of the JSON: $*"
}

# Usage: expect_equal ACTUAL EXPECTED
expect_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# Usage: need_ucx RELEASE
# Sets $ucx to the prefix of that real UCX, or skips the test.
need_ucx() {
    ucx=$installs/$1
    [[ -e $ucx/lib/libucp.so.0 ]] || skip "no UCX $1; 'make ucx' installs it"
}

# The releases that have a package to compare with. Only recordings speak for the others.
validated_releases() {
    ucxplain --version --json | jq -r '.releases[] | select(.snapshot | not) |
        .ucx | select(. != "1.21.0")'
}

run_one_test() {
    set -eu -o pipefail
    out=$2/out
    err=$2/err
    export HOME=$2/home PATH=$build:$PATH:/usr/sbin:/sbin
    # A sanitizer's report must not pass for one of the command's own exit statuses.
    # Under `mock`, a double is preloaded before it.
    export ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
    # How long a command takes must not decide what it prints.
    export UCXPLAIN_PROGRESS=never
    unset "${!UCX_@}" UCXPLAIN_DB XDG_DATA_HOME NO_COLOR
    mkdir "$HOME"
    cd "$HOME"
    "$1"
}

run_tests() {
    local name folder status failed=0
    local -a names=("$@")
    ((${#names[@]})) || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}"; do
        folder=$(mktemp -d)
        # On a line of its own, since a condition around it would turn `set -e` off.
        (run_one_test "$name" "$folder") >"$folder/log" 2>&1 </dev/null
        status=$?
        if ((status == 0)); then
            echo "[       OK ] $name"
        elif ((status == skipped)); then
            echo "[  SKIPPED ] $name: $(tail -n 1 "$folder/log")"
        else
            echo "[  FAILED  ] $name"
            sed 's/^/    /' "$folder/log"
            failed=1
        fi
        rm -rf "$folder"
    done
    ((${#names[@]} > 0 && !failed))
}
