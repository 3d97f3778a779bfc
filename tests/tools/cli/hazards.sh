# shellcheck shell=bash disable=SC2154 # the harness sets $ucx

# Usage: expect_hazard WARNING FAILURE HARMLESS HARMFUL ARGUMENT...
# The third and fourth words are two values of the setting that makes the difference.
expect_hazard() {
    need_ucx "${release:-1.22.0}"
    local check=(ucxplain validate --ucx-prefix "$ucx" --oracle "${oracle:-mock-uct}" --patience 1 --json)
    run 0 "${check[@]}" "${@:5}" "$3"
    run 0 ucxplain select "${@:5}" "$3" --json
    expect_absent "$1"
    run 0 ucxplain select "${@:5}" "$4" --json
    expect_err "$1"
    run 1 "${check[@]}" "${@:5}" "$4"
    expect_json ".mismatches == 0 and .failures_foreseen == 1 and
        (.failures[0] | (.foreseen | contains(\"$1\")) and (.failure | contains(\"$2\")))"
}
