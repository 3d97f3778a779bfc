#!/bin/bash
. tests/harness.sh

small=(--machine laptop --op tag_send --vary 'UCX_RNDV_THRESH=16k..128k*2' --vary 'UCX_TCP_KEEPIDLE=5s|9s')
large=(--machine cpu-ib --peer inter --op tag_send --vary 'UCX_RNDV_THRESH=1k..20k+1k'
    --vary 'UCX_MAX_RNDV_RAILS=1|2' --vary 'UCX_BCOPY_THRESH=1..60')

# Usage: expect_groups_match_select FIXED-ARGUMENT...
# Every example of the last sweep has, in its group, the very rows that `select` gives it.
expect_groups_match_select() {
    local words rows
    jq -r '.groups[] | (.verdict // [.tables[].ranges] | tojson) as $rows
        | .examples[] | .arguments, $rows' "$out" >examples
    [[ -s examples ]] || fail "no examples"
    while read -r words && read -r rows; do
        eval "ucxplain select --json \"\$@\" $words" >one 2>/dev/null || {
            [[ $rows == \"* ]] || fail "select fails for $words, and the sweep does not"
            continue
        }
        expect_equal "$words $(jq -c '[.tables[].ranges]' one)" "$words $rows"
    done <examples
}

test_groups_equal_tables_and_names_what_made_no_difference() {
    run 0 ucxplain sweep "${small[@]}" --json
    expect_err "Sweeping 8 scenarios"
    expect_json '.scenarios == 8 and [.groups[].count] == [2, 2, 2, 2]'
    expect_json '.no_difference == ["UCX_TCP_KEEPIDLE"]'
    expect_json '[.groups[] | .common == {UCX_RNDV_THRESH: (.tables[0].ranges[-1].min | tostring)}] | all'
    expect_absent "warning:"
    run 0 ucxplain sweep "${small[@]}"
    expect_out "8 scenarios, 4 outcomes"
    expect_out "Made no difference: UCX_TCP_KEEPIDLE"
}

test_a_setting_that_matters_only_beside_another_is_not_idle() {
    run 0 ucxplain sweep --machine laptop --op tag_send --json \
        --vary 'UCX_TLS=sm|tcp' --vary 'UCX_TCP_TX_SEG_SIZE=4k|8k'
    expect_json '.no_difference == [] and .outcomes == 3'
}

test_varies_releases_machines_facts_and_gpu_pairs() {
    run 0 ucxplain sweep --op get --mem cuda --peer inter --json --vary 'ucx=1.18|1.22' \
        --vary 'machine=dgx-a100|laptop' --vary 'gpu=0|5' --vary 'UCX_RNDV_SCHEME=|put_zcopy'
    expect_json '.scenarios == 16 and ([.groups[].verdict // "" | startswith("impossible")] | any)'
    expect_groups_match_select --op get --mem cuda --peer inter
    run 0 ucxplain sweep --machine dgx-h100 --peer inter --mem cuda --op get --gpu-pairs \
        --vary 'set.gpudirect=true|false' --json
    expect_json '.scenarios == 128 and .no_difference == ["remote-gpu"]'
}

# The sweep keeps the stages before the first that reads a variable. That must change no answer.
test_kept_stages_give_the_answers_of_select() {
    local choice fixed=(--machine dgx-a100 --set gpudirect=false --peer inter --err-mode peer
        --op 'tag_send,put,get,amo_post' --table tag_send:mem=cuda:flags=fast-completion
        --table put:mem=cuda --table tag_send:flags=fast-completion)
    for choice in 'BCOPY_BW=1GBs|90GBs' 'BCOPY_THRESH=0|50' 'EXTRA_OP_ATTR_FLAGS=no_imm_cmpl|multi_send' \
        'PREFER_OFFLOAD=y|n' 'PROTO_EMULATION_ENABLE=y|n' 'PROTO_OVERHEAD=5ns,multi:9us|5ns,single:9us' \
        'PROTOS=all|^*zcopy' 'RMA_PPLN_ENABLE=n|y' 'RMA_ZCOPY_MAX_SEG_SIZE=auto|8k' \
        'RNDV_FRAG_MEM_TYPE=host|cuda' 'RNDV_FRAG_MEM_TYPES=host|cuda' 'RNDV_PERF_DIFF=1|60' \
        'RNDV_PIPELINE_ERROR_HANDLING=n|y' 'RNDV_PIPELINE_SHM_ENABLE=y|n' \
        'RNDV_PUT_FORCE_FLUSH=n|y' 'RNDV_SEND_NBR_THRESH=1k|1m' 'SINGLE_NET_DEVICE=n|y' \
        'ZCOPY_THRESH=1|9k' 'MAX_RNDV_RAILS=1|4' 'RC_MLX5_SEG_SIZE=2k|9k' 'TLS=rc,cuda|bad|tcp,cuda'; do
        run 0 ucxplain sweep "${fixed[@]}" --jobs 1 --json --vary "UCX_$choice"
        expect_groups_match_select "${fixed[@]}"
    done
}

test_the_users_ucx_conf_applies_to_another_machine() {
    run 0 ucxplain sweep "${small[@]}"
    expect_absent tcp/
    echo UCX_TLS=tcp >ucx.conf
    run 0 ucxplain sweep "${small[@]}"
    expect_out tcp/
}

test_threads_change_nothing() {
    run 0 ucxplain sweep "${large[@]}" --jobs 1 --json --csv one.csv
    mv "$out" one.json
    run 0 ucxplain sweep "${large[@]}" --jobs 3 --json --csv three.csv
    cmp one.json "$out"
    cmp one.csv three.csv
    expect_equal "$(wc -l <one.csv)" 2401
}

test_csv_keeps_values_as_text() {
    run 0 ucxplain sweep --machine laptop --vary 'UCX_TLS==1+1|sm,self' --csv -
    expect_out ",\"'=1+1\""
    expect_out ',"sm,self"'
}

test_ranks_by_a_workload() {
    printf 'format: 1\noperations:\n  - {op: tag_send, size: 4M, count: 10}\n' >work.yaml
    run 0 ucxplain sweep --machine cpu-ib --peer inter --workload work.yaml \
        --vary 'UCX_TLS=tcp|bad|rc' --json
    expect_json '[.groups[].common.UCX_TLS] == ["rc", "tcp", "bad"] and .score_unit == "seconds"'
    expect_json '.groups[0].score < .groups[1].score and .groups[2].score == null'
}

test_ranks_by_a_policy_as_check_judges() {
    local fixed=(--machine cpu-ib --peer inter --policy no-tcp-fallback)
    run 0 ucxplain sweep "${fixed[@]}" --vary 'UCX_TLS=tcp|rc' --json
    expect_json '[.groups[] | [.common.UCX_TLS, .score > 0]] == [["rc", false], ["tcp", true]]'
    run 0 ucxplain check "${fixed[@]}" UCX_TLS=rc
    run 1 ucxplain check "${fixed[@]}" UCX_TLS=tcp
}

test_resumes_after_an_interrupt() {
    local long=(--machine laptop --op tag_send --vary 'UCX_RNDV_THRESH=1k..4k+1k' --vary 'UCX_TCP_KEEPCNT=1..5000' --json)
    mkfifo progress
    UCXPLAIN_PROGRESS=0 ucxplain sweep "${long[@]}" --jobs 1 --save s --db s.db >/dev/null 2>progress &
    { grep -q '#' && kill -TERM $! && cat; } <progress >said
    run 3 wait $!
    grep -q "the same command resumes" said
    local kept
    kept=$(sqlite3 s.db 'SELECT count(*) FROM v_scenarios')
    ((kept > 0 && kept < 20000)) || fail "$kept scenarios were kept"
    run 0 ucxplain sweep "${long[@]}" --save s --db s.db
    expect_err "$kept are in the store already"
    ucxplain sweep "${long[@]}" | cmp - "$out"
    expect_equal "$(sqlite3 s.db 'SELECT count(*), count(DISTINCT number) FROM v_scenarios')" '20000|20000'
}

# shellcheck disable=SC2016 # jq expands it
test_a_stored_sweep_shows_whose_tables_it_holds() {
    local varied=(--machine laptop --op 'tag_send,put' UCX_ZCOPY_THRESH=1k --jobs 1
        --vary 'UCX_TLS=bad|sm|tcp|worse' --vary 'UCX_TCP_KEEPCNT=1|2')
    ucxplain sweep "${varied[@]}" --save s --db s.db --json >swept
    run 0 ucxplain show s --db s.db --op put --json
    expect_json '(.settings | map(.name)) == ["UCX_ZCOPY_THRESH"] and ([.outcomes[].count] | add) == 8'
    expect_json --slurpfile swept swept '([.tables[] | [.outcome, .ranges]] | sort) ==
        ([$swept[0].groups[] | select(.verdict == null) | [.outcome, .tables[1].ranges]] | sort)'
    run 0 ucxplain show s --db s.db --op put
    expect_equal "$(grep -oE 'such as UCX_TLS=\w+|no usable|^put,' "$out" | xargs)" \
        "such as UCX_TLS=bad no usable such as UCX_TLS=sm put, such as UCX_TLS=tcp put,"
    run 2 ucxplain diff s --db s.db --ucx 1.18
    expect_err "s@1 is a sweep"
}

test_a_stored_sweep_has_the_basis_of_its_tables() {
    need_ucx 1.22.0
    export UCX_NET_DEVICES=lo
    ucxplain capture --ucx-prefix "$ucx" -o node.json >/dev/null
    run 0 ucxplain sweep --machine node.json --op put --vary 'UCX_RNDV_THRESH=1|2' --save a --db s.db
    run 0 ucxplain sweep --machine node.json --op put --vary 'ucx=1.22|1.18' --save b --db s.db
    expect_equal "$(sqlite3 s.db 'SELECT basis FROM v_runs ORDER BY run' | xargs)" "captured modelled"
}

test_a_changed_file_starts_a_new_sweep() {
    echo UCX_ZCOPY_THRESH=1k >job.env
    run 0 ucxplain sweep "${small[@]}" --settings job.env --save s --db s.db
    run 0 ucxplain sweep "${small[@]}" --settings job.env --save s --db s.db
    expect_err "8 are in the store already"
    expect_absent "starts again"
    echo UCX_TLS=tcp >job.env
    run 0 ucxplain sweep "${small[@]}" --settings job.env --save s --db s.db
    expect_absent "in the store already"
    expect_out tcp/
    expect_err "this sweep starts again"
}

test_a_sweep_is_known_by_its_question_and_not_by_its_words() {
    local change
    run 0 ucxplain sweep --machine laptop --op put --vary 'UCX_TLS=sm|tcp' --ppn 2 --save s
    run 0 ucxplain sweep --ppn=2 --vary 'UCX_TLS=sm|tcp' --op put --machine laptop --save s
    expect_err "2 are in the store already"
    for change in '--ppn 4' '--op get' '--table get' '--policy no-gaps' '--remote-ucx 1.18' \
        '--remote-setting UCX_TLS=all' '--preset openmpi' '--vary UCX_RNDV_THRESH=1k'; do
        # shellcheck disable=SC2086
        run 0 ucxplain sweep --machine laptop --op put --vary 'UCX_TLS=sm|tcp' --ppn 2 --save s $change
        expect_err "starts again"
    done
    run 0 ucxplain sweep --machine laptop --op put --vary 'UCX_TLS=sm|all' --ppn 2 --save s
    expect_err "starts again"
}

test_a_machine_whose_facts_changed_starts_a_new_sweep() {
    local sweep=(ucxplain sweep --machine node.json --op put --vary 'ppn=1|2' --save s --db s.db)
    ucxplain machines gh200 --set nics.odp=none --json >node.json
    run 0 "${sweep[@]}"
    expect_absent "starts again"
    ucxplain machines gh200 --json >node.json
    run 0 "${sweep[@]}"
    expect_err "this sweep starts again"
}

test_reads_pipes_as_it_reads_files() {
    local varied=(--op tag_send --vary 'ucx=1.18|1.22' --vary 'ppn=1..20' --jobs 3 --json)
    echo UCX_TLS=tcp >job.env
    ucxplain machines laptop --json >node.json
    ucxplain sweep "${varied[@]}" --machine node.json --settings job.env >expected
    run 0 ucxplain sweep "${varied[@]}" --machine <(cat node.json) --settings - --save s --db s.db <job.env
    cmp expected "$out"
    run 0 ucxplain sweep "${varied[@]}" --machine <(cat node.json) --settings - --save s --db s.db <job.env
    expect_err "40 are in the store already"
}

test_a_piped_policy_that_changed_starts_a_new_sweep() {
    local name
    for name in no-tcp-fallback gpu-zero-copy; do
        run 0 ucxplain sweep --machine gh200 --peer inter --vary 'UCX_TLS=tcp,cuda|rc,cuda' --policy - \
            --save s --db s.db < <(find "$root/policies" -name "$name.yaml" -exec cat {} +)
        expect_absent "in the store already"
    done
}

# shellcheck disable=SC2016 # jq expands it
test_lists_what_was_assumed_of_each_dump() {
    cp "$root/tests/tools/formats/machine/samples/dump.txt" a.txt
    head -n 30 "$root/tests/fuzz/inputs/machine/dump.txt" >cut.txt
    ucxplain select --machine a.txt --json >one.json
    run 0 ucxplain sweep --op put --vary 'machine=laptop|a.txt|cut.txt' --json
    expect_err "cut.txt: the dump is cut off"
    expect_json --slurpfile one one.json '$one[0].assumed != [] and
        [.assumed[] | select(.machines | index("a.txt")) | del(.machines)] == $one[0].assumed'
    local fact
    fact=$(jq -r '.assumed[0] | "\(.fact)=\(.value)"' one.json)
    run 0 ucxplain sweep --op put --machine a.txt --vary ppn=1..2
    expect_out "Assumed of a.txt: --set "
    expect_out "$fact"
    run 0 ucxplain sweep --op put --machine a.txt --vary "set.$fact" --json
    expect_json --arg fact "${fact%%=*}" '.assumed != [] and all(.assumed[]; .fact != $fact)'
}

expect_merged_equals_single() {
    run 0 ucxplain sweep "${large[@]}" --save s --db s.db --json
    expect_err "2400 are in the store already"
    ucxplain sweep "${large[@]}" --json | cmp - "$out"
}

test_shards_of_mpirun_merge_to_a_single_run() {
    [[ -x $installs/openmpi/bin/mpirun ]] || skip "no Open MPI; 'make ucx' installs it"
    run 0 "$installs/openmpi/bin/mpirun" --allow-run-as-root --oversubscribe -n 3 \
        "$build/ucxplain" sweep "${large[@]}" --save s --db s.db --top 0
    expect_out "800 of 2400 scenarios"
    expect_equal "$(echo ./*.db)" "./s.1-of-3.db ./s.2-of-3.db ./s.3-of-3.db"
    expect_merged_equals_single
}

test_tasks_of_a_slurm_array_share_the_work() {
    local task rank
    for task in 4 6; do
        for rank in 0 1; do
            SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_MIN=4 SLURM_ARRAY_TASK_MAX=6 \
                SLURM_ARRAY_TASK_STEP=1 SLURM_ARRAY_TASK_COUNT=2 SLURM_PROCID=$rank \
                SLURM_STEP_NUM_TASKS=2 run 0 ucxplain sweep "${large[@]}" --save s --db s.db
            expect_out "600 of 2400 scenarios"
        done
    done
    run 0 ucxplain sweep "${large[@]}" --save s --db s.db --shard 2/3
    expect_merged_equals_single
}

test_a_task_that_cannot_tell_its_share_says_so() {
    PMIX_RANK=1 run 2 ucxplain sweep "${small[@]}"
    expect_err "does not say how many tasks"
    SLURM_ARRAY_TASK_ID=2 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=5 SLURM_ARRAY_TASK_COUNT=3 \
        run 2 ucxplain sweep "${small[@]}"
    expect_err "not evenly numbered"
    SLURM_PROCID=0 SLURM_NTASKS=4 run 0 ucxplain sweep "${small[@]}"
    expect_absent shard
}

test_a_shard_says_how_to_get_the_whole() {
    run 0 ucxplain sweep "${small[@]}" --shard 1/2
    expect_err "with --save NAME they can be merged"
    run 0 ucxplain sweep "${small[@]}" --shard 1/2 --save s --db s.db
    expect_err "the same command by itself merges"
}

test_giving_up_in_every_scenario_is_a_finding() {
    UCX_TLS=nosuch run 1 ucxplain sweep "${small[@]}" --json
    expect_json '.outcomes == 1'
    expect_err "no scenario has tables: no usable transports"
}

test_refuses_bad_input() {
    run 0 ucxplain sweep --machine laptop --count --vary UCX_RNDV_THRESH=1..1000 --vary UCX_ZCOPY_THRESH=1..1000
    expect_equal "$(cat "$out")" 1000000
    run 2 ucxplain sweep --vary UCX_RNDV_THRESH=1..100000 --vary UCX_ZCOPY_THRESH=1..100000
    expect_err "10000000000 scenarios, and the limit is 100000000"
    run 2 ucxplain sweep --machine laptop
    expect_err "nothing varies"
    run 2 ucxplain sweep --machine laptop --vary 'ucx=1.22|9.9'
    expect_err "'9.9' is not modelled"
    run 2 ucxplain sweep --vary 'machine=laptop|nosuch'
    expect_err nosuch
    run 2 ucxplain sweep --vary 'pere=self|intra'
    expect_err "the nearest is peer"
    run 2 ucxplain sweep --machine laptop --vary 'UCX_TLS=sm' --vary 'UCX_TLS=tcp'
    expect_err "varied twice"
    run 2 ucxplain sweep --machine laptop --mem cuda --vary 'UCX_TLS=sm|tcp'
    run 0 ucxplain sweep --machine laptop --vary 'UCX_RNDV_TRESH=1|2'
    expect_err "no release reads UCX_RNDV_TRESH"
}

test_a_range_of_releases_has_every_patch_release() {
    run 0 ucxplain sweep --machine laptop --op put --vary ucx=1.18..1.20.0 --csv -
    expect_equal "$(cut -d, -f5 "$out" | tail -n +2 | xargs)" '1.18.0 1.18.1 1.19.0 1.19.1 1.20.0'
    run 2 ucxplain sweep --machine laptop --vary ucx=1.20..1.18
}

run_tests "$@"
