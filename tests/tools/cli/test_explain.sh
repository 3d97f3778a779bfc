#!/bin/bash
. tests/harness.sh

# Usage: expect_why_not NAME CAUSE TEXT SCENARIO...
expect_why_not() {
    run 0 ucxplain explain --size 1M --why-not "$1" "${@:4}"
    sed -i '1,/^Why not/d' "$out"
    expect_out "[$2]"
    expect_out "$3"
}

test_the_winner_has_named_terms_and_the_losers_their_sizes() {
    run 0 ucxplain explain --machine laptop --size 8k --json
    expect_json '[.candidates[] | select(.verdict == "selected").protocol] == ["tag/rndv"]'
    expect_json '[.candidates[] | .reason | length > 0] | all'
    expect_json '.selected | ([.terms[].seconds] | add) / .estimated_seconds | . > 0.999999 and . < 1.000001'
    expect_json '.candidates[] | select(.protocol == "egr/single/bcopy")
        | .verdict == "slower" and .wins == {min: 93, max: 5028}'
    expect_json '.candidates[] | select(.protocol == "egr/short") | .verdict == "refused"'
}

test_it_agrees_with_select_and_fits_a_screen() {
    local scenario row
    for scenario in 'dgx-h100 --mem cuda --peer inter --op tag_send' 'gh200 --op am_send --ucx 1.17' \
        'mi250x --mem rocm --op get' 'efa-h100 --mem cuda --peer inter --op put --ucx 1.19'; do
        # shellcheck disable=SC2086 # the words of a scenario
        set -- --machine $scenario
        ucxplain select "$@" --json | jq -c '.tables[0].ranges[]' >rows
        while read -r row; do
            run 0 ucxplain explain "$@" --size "$(jq .min <<<"$row")" --json
            # shellcheck disable=SC2016 # jq's variable
            expect_json --argjson row "$row" '.selected | contains($row)'
        done <rows
        run 0 ucxplain explain "$@" --size 1M
        (($(wc -l <"$out") <= 40)) || fail "more than a screen"
    done
}

test_the_runner_up_is_what_real_ucx_picks_without_the_winner() {
    need_ucx 1.22.0
    local size winner second
    for size in 50 2000; do
        run 0 ucxplain explain --size "$size" --json UCX_NET_DEVICES=lo
        read -r winner second < <(jq -r '[.candidates[0, 1].protocol] | join(" ")' "$out")
        run 0 ucxplain select --ucx-prefix "$ucx" --op tag_send --json UCX_NET_DEVICES=lo "UCX_PROTOS=^$winner"
        expect_json "[.tables[0].ranges[] | select(.min <= $size)][-1].protocol == \"$second\""
    done
}

test_the_kinds_of_cause_are_told_apart() {
    expect_why_not get/rndv "not in this release" "does not have it" --machine laptop --op get --ucx 1.18
    expect_why_not knem "not on this machine" knem --machine laptop
    expect_why_not cma "filtered by a setting" 'UCX_TLS=^cma' --machine laptop 'UCX_TLS=^cma'
    expect_why_not cma "lacking a capability" "another node" --machine cpu-ib --peer inter
}

test_causes_that_are_no_variable() {
    local gpu=(--machine dgx-h100 --mem cuda --op get)
    expect_why_not sysv "ruled out by the caller" "peer error mode" --machine laptop --err-mode peer
    expect_why_not cuda_ipc "ruled out by the caller" "no exportable handle" "${gpu[@]}" --allocation vmm
    expect_why_not get/zcopy "not on this machine" "no NVLink" --machine pcie-gpu-tcp --mem cuda --op get
    expect_why_not get/zcopy "not on this machine" "no GPUDirect" "${gpu[@]}" --peer inter --set gpudirect=false
    run 0 ucxplain explain --size 1M "${gpu[@]}" --apart gpus
    expect_out "absent from the other container"
}

test_why_not_follows_nested_rendezvous() {
    expect_why_not rndv/get/zcopy "filtered by a setting" UCX_RNDV_SCHEME=put_zcopy --machine laptop UCX_RNDV_SCHEME=put_zcopy
    expect_out tag/rndv
}

test_a_gap_is_explained() {
    run 0 ucxplain explain --machine laptop --size 1M --json UCX_PROTOS=egr/short
    expect_json '.selected == null and ([.candidates[].verdict] | unique) == ["refused"]'
    expect_out UCX_PROTOS=egr/short
}

test_bad_input() {
    run 2 ucxplain explain --machine laptop
    expect_err --size
    run 2 ucxplain explain --machine laptop --size 8,192
    expect_err 8,192
    run 2 ucxplain explain --machine laptop --size 1 --op put,get
    run 2 ucxplain explain --machine laptop --size 1 --why-not egr/shrot
    expect_err egr/short
}

test_why_not_takes_the_names_of_ucx_tls() {
    run 0 ucxplain explain --machine laptop --size 1M --err-mode peer --why-not sm --json
    expect_json '[.why_not.notes[].transport] | unique == ["cma", "knem", "posix", "sysv", "xpmem"]'
    run 2 ucxplain explain --machine dgx-h100 --size 1M --why-not rc_gda
    expect_err 'not modelled'
}

test_a_cause_is_laid_at_the_right_door() {
    run 0 ucxplain explain --machine cpu-ib --size 1M --ucx 1.18 --why-not srd
    expect_out '[not in this release]'
    run 0 ucxplain explain --machine laptop --size 1M --remote-setting 'UCX_TLS=^cma' --why-not cma
    expect_out 'excludes it [filtered by a setting]'
    run 0 ucxplain explain --machine laptop --op amo_fetch --size 8 --why-not amo64/fetch
    expect_out 'amo64/fetch: sysv: it maps only memory that UCX allocated'
    expect_absent tcp
}

test_why_not_a_device_speaks_of_no_other() {
    run 0 ucxplain explain --machine dgx-h100 --mem cuda --peer inter --size 1M --why-not mlx5_5 --json
    expect_json '[.why_not.notes[].devices[]] | unique == ["mlx5_5:1"]'
}

test_why_not_a_transport_of_many_devices_fits_a_screen() {
    run 0 ucxplain explain --machine dgx-h100 --mem cuda --peer inter --size 1M --why-not rc
    expect_out 'UCX_MAX_RNDV_RAILS=2'
    (($(wc -l <"$out") <= 24)) || fail "it takes more than a screen"
    run 0 ucxplain explain --machine dgx-h100 --mem cuda --peer inter --size 1M --why-not rc --all
    expect_out 'for rndv/put/zcopy: UCX estimates'
    expect_equal "$(sort "$out" | uniq -d)" ''
}

test_why_not_takes_a_part_of_a_name() {
    run 0 ucxplain explain --machine laptop --size 1k --why-not rndv
    expect_out 'tag/rndv: slower'
    expect_equal "$(grep -c '^  tag/rndv:' "$out")" 1
    run 0 ucxplain explain --machine laptop --size 5029 --why-not bcopy
    grep -Eq 'estimates ([0-9.]+) us, against [0-9.]+ us' "$out" || fail 'it has no estimates'
    ! grep -Eq 'estimates ([0-9.]+ us), against \1' "$out" || fail 'near estimates look equal'
}

run_tests "$@"
