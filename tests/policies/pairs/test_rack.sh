#!/bin/bash
# The commands that predict once for each class of GPU pairs still answer for every pair.
. tests/harness.sh

readonly rack=$root/tests/policies/pairs/machine_72_gpus.json

test_check_names_every_pair_and_heeds_an_exception_for_one_gpu() {
    cat >policy.yaml <<'POLICY'
format: 1
rules:
  - name: direct
    when: {op: get, peer: inter, mem: cuda, size: 1M..inf, gpu: all, remote-gpu: all}
    require: {trait: zero-copy}
    except:
      - when: {gpu: 49}
        reason: it is idle
POLICY
    run 1 ucxplain check --machine "$rack" --policy policy.yaml --set gpudirect=false --json
    expect_json '.tables_checked == 72 * 72 and ([.violations[].gpu_pairs[]] | unique | length) == 71 * 72'
    expect_json '[.excused[].gpu_pairs[]] == [range(72) | {gpu: 49, remote_gpu: .}]'
}

test_diff_all_covers_every_pair_of_many_gpus() {
    jq '.gpus |= .[:18] | .nics |= .[:8]' "$rack" >eighteen.json
    run 1 ucxplain diff --machine eighteen.json --all --peer inter --op get --mem cuda \
        --remote-mem cuda --flags none --to-set gpudirect=false
    expect_out "also:   $((18 * 18 - 1)) more pairs of GPUs"
}

run_tests "$@"
