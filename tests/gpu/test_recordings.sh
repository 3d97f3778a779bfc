#!/bin/bash
# Predictions against what validate recorded on real GPUs.
. tests/harness.sh
. tests/gpu/fixtures.sh

# Usage: replay FILE
replay() {
    local unpacked
    unpacked=$(unpack_recording "$1") || return 1
    last_command="validate --replay $unpacked"
    ucxplain validate --replay "$unpacked" --json >"$out" 2>"$err" || true
}

test_every_table_is_predicted_and_every_failure_foreseen() {
    local file tables=0
    for file in "$gpu_fixtures"/*/recordings/*.jsonl.gz; do
        replay "$file" || continue
        expect_json '.oracle == "host" and .errors == [] and .tables_compared > 0'
        expect_json '.mismatches == 0'
        expect_equal "$(jq -r '.without_hooks[] | select(.inferred) | "\(.scenario) \(.lost_hooks)"' "$out")" \
            "$(sed -n "s/^$(basename "$file" .jsonl.gz) //p" "${file%/*/*}/lost-hooks.txt")"
        expect_json '.failures_foreseen == .scenarios_failed'
        tables=$((tables + $(jq .tables_compared "$out")))
    done
    ((tables > 12000)) || fail "only $tables tables were compared"
}

test_an_inferred_loss_is_said_and_excuses_no_wrong_table() {
    gzip -dc "$gpu_fixtures/h100/recordings/random-lo-1.18.0.jsonl.gz" >recording.jsonl
    run 0 ucxplain validate --replay recording.jsonl
    expect_out '1 agree only if a process had lost its CUDA hooks, which is inferred'
    sed -i 's/"eager short"/"eager shorter"/' recording.jsonl
    run 1 ucxplain validate --replay recording.jsonl
}

run_tests "$@"
