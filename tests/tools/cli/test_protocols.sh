#!/bin/bash
# The matrix of protocols, memory types and UCX_MEMTYPE_COPY_ENABLE.
# shellcheck disable=SC2016 # the filters are jq's
. tests/harness.sh

# Usage: expect_protocols FILTER NAME...
# Exactly these protocols have a cell for which the filter is true.
expect_protocols() {
    local filter=$1
    shift
    expect_equal "$(jq -r "[.protocols[] | select(.cells | any($filter)).protocol] | sort | join(\" \")" \
        "$out")" "$*"
}

copies='(.traits | any(endswith("progress-copy")))'

test_the_whole_matrix_on_real_ucx() {
    need_ucx 1.22.0
    run 0 ucxplain protocols --ucx-prefix "$ucx" --json
    expect_json '.oracle == "mock-uct" and .mismatches == 0 and (.protocols | length) == 64'
    expect_json '[.protocols[].cells[]] | length == 512 and all(.checked == (.state != "never"))'
    expect_json '[.protocols[] | select(.cells | all(.checked | not)).protocol] ==
        ["reconfig", "put/sgl/offload"]'
    expect_json '[.protocols[] | select(.cells | any(.checked) and
        all(.copy_enable or .state == "never" or .state == "removed"))] | length == 35'
    expect_protocols "(.copy_enable | not) and $copies" \
        amo32/cswap/mtype amo32/fetch/mtype amo64/cswap/mtype amo64/fetch/mtype
}

test_the_first_release_with_the_switch_on_real_ucx() {
    need_ucx 1.19.0
    run 0 ucxplain protocols --ucx-prefix "$ucx" --mem cuda --json 'rndv/*' 'get/*'
    expect_json '.mismatches == 0 and .cells_checked == 30'
    expect_protocols '(.copy_enable | not) and .state == "available"' \
        get/zcopy rndv/get/zcopy rndv/put/zcopy rndv/rtr
}

test_every_protocol_wins_in_the_first_and_last_profiles() {
    local release
    for release in 1.16.0 1.23-dev; do
        run 0 ucxplain protocols --ucx "$release" --json
        expect_json '[.protocols[] | select(all(.cells[]; .state == "never")).protocol] == ["reconfig"]'
    done
}

test_a_cells_command_shows_its_protocol() {
    run 0 ucxplain protocols --mem cuda --json egr/offload/zcopy
    expect_json '.oracle == null and .cells_checked == 0'
    run 0 bash -c "$(jq -r '.protocols[0].cells[0].command' "$out") --json"
    expect_json '.tables[0].ranges[-1] | .protocol == "egr/offload/zcopy" and
        .traits == ["zero-copy", "remote-progress-copy"]'
}

test_text_names_what_still_copies() {
    run 0 ucxplain protocols --mem host,cuda 'amo64/*' egr/short
    expect_equal "$(grep egr/short "$out" | xargs)" 'egr/short yes removed empty removed'
    expect_out 'Still copying with the switch off: amo64/fetch/mtype amo64/cswap/mtype'
    expect_out '7 of 7 protocols win a predicted table'
}

test_a_release_without_the_switch_has_one_column() {
    run 0 ucxplain protocols --ucx 1.18 --mem cuda get/zcopy
    expect_out 'which has no UCX_MEMTYPE_COPY_ENABLE'
    expect_equal "$(grep get/zcopy "$out" | xargs)" 'get/zcopy yes'
}

test_an_overlay_removes_the_protocols_that_have_a_trait() {
    printf 'format: 1\nrules: [{trait: local-progress-copy, disable: true}]\n' >patch.yaml
    run 0 ucxplain protocols --mem host,cuda --overlay patch.yaml --json 'amo64/*' 'get/*'
    expect_json '.still_copying == []'
    expect_protocols '.mem == "cuda" and .copy_enable and .state == "removed"' \
        amo64/cswap/mtype amo64/fetch/mtype get/am/bcopy
    expect_protocols '.mem == "host" and .copy_enable and .state == "removed"'
}

# The overlay moves the model away from the install, as a patch would move the install.
test_a_build_that_differs_is_summarised_and_not_the_model() {
    need_ucx 1.22.0
    local cells='[.protocols[].cells[] | [.state, .traits]]'
    printf 'format: 1\nrules: [{protocols: [amo64/fetch/mtype, rndv/rtr/mtype], disable: true}]\n' >patch.yaml
    local matrix=(ucxplain protocols --mem cuda amo64/fetch/mtype rndv/rtr/mtype)
    run 1 "${matrix[@]}" --ucx-prefix "$ucx" --overlay patch.yaml --json
    expect_json '.mismatches == 3 and .still_copying == ["amo64/fetch/mtype"]'
    expect_equal "$(jq -c "$cells" "$out")" "$("${matrix[@]}" --ucx 1.22 --json | jq -c "$cells")"
    run 1 "${matrix[@]}" --ucx-prefix "$ucx" --overlay patch.yaml
    expect_equal "$(grep '^  amo64' "$out" | xargs)" 'amo64/fetch/mtype local! local!'
}

test_bad_usage() {
    run 2 ucxplain protocols --ucx 1.20 put/rndv
    expect_err "has no protocol 'put/rndv'"
    run 2 ucxplain protocols --mem ze-host
    expect_err ze-host
    run 2 ucxplain protocols --ucx 1.20 --ucx-prefix .
    expect_err 'not both'
    run 3 ucxplain protocols --ucx-prefix nowhere
}

run_tests "$@"
