#!/bin/bash
. tests/harness.sh

inputs=$root/tests/fuzz/inputs/log
rows='[.tables[] | [.peer, .title, (.ranges[] | [.min, .max, .estimate, .description, .config])]]'

# Usage: expect_same_tables FILE
# The file imports as plain.log does, with no damage.
expect_same_tables() {
    run 0 ucxplain import "$1" --json
    expect_json '.torn_lines + .orphan_rows == 0'
    expect_equal "$(jq -c "$rows" "$out")" "$(ucxplain import plain.log --json | jq -c "$rows")"
}

test_each_layout_gives_the_tables_that_were_printed() {
    local release
    for release in 1.17 1.20 1.22; do
        local -a scenario=(--machine dgx-h100 --peer inter --mem cuda --op all --ucx "$release")
        ucxplain select "${scenario[@]}" --format ucx >job.log
        run 0 ucxplain import - --json <job.log
        expect_equal "$(jq -c "$rows" "$out")" \
            "$(ucxplain select "${scenario[@]}" --json | jq -c "$rows")"
        expect_json '.basis == "imported" and .tables[0].op == "tag_send"'
    done
}

test_the_ways_of_saving_a_log_change_nothing() {
    local edit
    ucxplain select --machine laptop --ucx 1.19 --format ucx >plain.log
    for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/^/# /' '/^+/d' 's/ *|$//' 's/  */ /g' \
        's/.*/\x1b[36m(Worker pid=7)\x1b[0m &/' 's/$/\n4096  1.25  2.50/' \
        '/inf/a [1750000000.000100] [n:1:0]   | cma | memory | 1 | rma_bw |'; do
        sed "$edit" plain.log >edited.log
        expect_same_tables edited.log
    done
    cat -n plain.log >numbered.log
    expect_same_tables numbered.log
    # Longer than a block, with characters of two code units at every offset.
    { yes $'step \xf0\x9f\x9a\x80x' | head -20000 || true; } | cat - plain.log >long.log
    for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32 UTF-32LE UTF-32BE; do
        iconv -f UTF-8 -t $encoding long.log >wide.log
        expect_same_tables wide.log
    done
    { printf '\xff\xfe\x00\xd8' && iconv -t UTF-16LE plain.log && printf x; } >damaged.log
    expect_same_tables damaged.log
    { head -c 60000 /dev/zero && printf 'stray \xff\xc3\n' && cat plain.log; } >hole.log
    expect_same_tables hole.log
}

# Two ranks with tables of one width, which only a tag can keep apart.
make_ranks() {
    local rank
    for rank in 1 2; do
        {
            echo "parser.c:1 UCX  INFO  UCX_* env variable: UCX_TLS=sm,tcp"
            ucxplain select --machine laptop --format ucx UCX_RNDV_THRESH="${rank}000"
        } >"$rank.log"
    done
    cat 1.log 2.log >plain.log
}

test_line_numbers_are_not_ranks() {
    local format
    make_ranks
    for format in '%d:  %s' '%d-%s' '%7d %s' '[%d] %s' 'out/job.log:%d: %s'; do
        awk -v format="$format\n" '{ printf format, NR, $0 }' plain.log >edited.log
        expect_same_tables edited.log
        expect_json '[.tables[].processes[]] | unique | length == 1'
    done
}

test_text_before_and_around_a_line_changes_nothing() {
    local edit
    make_ranks
    for edit in 's/^/[2026-01-02T12:30:05.123Z] /; n; s/^/[2026-01-02T12:30:05.456Z] /' \
        's/^/12:30:05 | INFO | run:main:12 - /' 's/$/^M/' 's/^/build\tTest\t2026-01-02T12:30:05Z /' \
        's,/,\\/,g; s/.*/{"log":"&\\n","stream":"stdout"}/' 's/.*/level=info msg="&" app=a/' \
        's/.*/2026-01-02,"&"/'; do
        sed "$edit" plain.log >edited.log
        expect_same_tables edited.log
        expect_json '.settings == [{name: "UCX_TLS", value: "sm,tcp"}]'
    done
    jq -Rsc '{message: .}' plain.log >edited.log
    expect_same_tables edited.log
    sed -i 's/eager short/eager,"shrt/' plain.log
    run 0 ucxplain import plain.log
    expect_out 'eager,"shrt'
    sed '5s/^/Trying "a", "b", then [1750000000.000100] /' plain.log >edited.log
    expect_same_tables edited.log
}

test_more_tags_keep_ranks_apart() {
    local form
    make_ranks
    for form in '10.0.0.@: &' 'node1: @: &' 'x1c0.site @: &' '[Rank @] &' 'logs\/@.out:&' \
        'app-@  | 2026-01-02T12:30:05Z &' 'Jan 02 12:30:05 node1 app[40@]: &' \
        '(Replica(a) pid=@) &' '{"pod": "app-@", "msg": "&"}' \
        '<stdout rank="@">&\&#010;<\/stdout>'; do
        paste -d '\n' <(sed "s/.*/${form/@/1}/" 1.log) <(sed "s/.*/${form/@/2}/" 2.log) >edited.log
        run 0 ucxplain import edited.log --json
        expect_json '.torn_lines + .orphan_rows == 0 and (.odd_ranks | length) > 0'
        expect_equal "$(jq -c "$rows | sort" "$out")" \
            "$(ucxplain import plain.log --json | jq -c "$rows | sort")"
    done
}

# Open MPI 5 holds a rank's unfinished line back, and prints it under the next rank's tag.
test_a_torn_row_under_another_ranks_tag_is_mended() {
    local -a lines
    local one='[1750000000.000100] [n:401:0]   ' two='[1750000000.000100] [n:402:0]   '
    ucxplain select --machine laptop --ucx 1.18 --op tag_send --format ucx >plain.log
    mapfile -t lines <plain.log
    {
        printf '[1,1]<stdout>: %s\n' "${lines[@]/#/$one}" | sed -n 1,5p
        printf '[1,2]<stdout>: %s' "$one${lines[5]:0:40}"
        echo "$two${lines[0]}"
        printf '[1,2]<stdout>: %s\n' "${lines[@]/#/$two}" | tail -n +2
        printf '[1,1]<stdout>: %s\n' "${lines[5]:40}" "$one${lines[6]}"
    } >job.log
    run 0 ucxplain import job.log --json
    expect_json '[.process_count, .odd_ranks, .damage[0].line, .tables[].times] == [2, [], 6, 2]'
    sed -i '13d' job.log
    run 0 ucxplain import job.log --json
    expect_json '[.process_count, .odd_ranks, .concerns, .tables[0].partial] == [2, [], [], true]'
}

test_equal_untagged_ranks_in_lockstep_lose_nothing() {
    local release
    for release in 1.18 1.22; do
        ucxplain select --machine laptop --ucx "$release" --op all --format ucx >plain.log
        sed p plain.log >twice.log
        expect_same_tables twice.log
        awk '{ for (rank = 0; rank < 300; rank++) print }' plain.log >many.log
        expect_same_tables many.log
        expect_json 'all(.tables[]; .times % 300 == 0)'
    done
}

test_a_neighbours_border_does_not_make_a_gap() {
    ucxplain select --machine laptop --ucx 1.18 --op tag_send --format ucx >plain.log
    local line
    # Two ranks; the log stops after one has finished, and the other has printed a single row.
    for line in 1 2 1 2 3 3 4 4 5 6 7; do
        sed -n "${line}p" plain.log
    done >job.log
    run 0 ucxplain import job.log --json
    expect_json '[.tables[] | [(.ranges | length), .partial == true, .gaps]] | sort ==
        [[1, true, []], [3, false, []]]'
}

test_the_sequel_of_an_orphan_joins_no_other_table() {
    cat >job.log <<'END'
| a self cfg#0 | tagged message by ucp_tag_send* from host memory |
| a self cfg#1 | active message by ucp_am_send* from host memory       |
+--------------+------------------------------------+-------------+
|       0..inf | short                                   | self/memory |
|         0..9 | eager short                        | self/memory |
|         0..9 | short                              | tcp/eth0    |
|      10..inf | copy-in                            | tcp/eth0    |
END
    run 0 ucxplain import job.log --json
    expect_json '.orphan_rows == 2 and ([.tables[].ranges[].config] | unique) == ["self/memory"]'
}

test_a_bare_row_without_lanes_is_read() {
    printf '%s\n' 'a self cfg#0 | rendezvous data fetch into host memory from host' \
        '0 | no data fetch' '1..inf | zero-copy | cma/memory' >job.log
    run 0 ucxplain import job.log --json
    expect_json '.torn_lines == 0 and (.tables[0].ranges | map(.config)) == ["", "cma/memory"]'
}

test_the_triage_puts_trouble_first() {
    run 0 ucxplain import "$inputs/ranks.log"
    expect_equal "$(grep -E '^(Errors|Payload|Odd|Likely)' "$out" | paste -sd '|')" \
        "Errors: no protocol|Errors: no transport|Payload on a slow path, worst first|Odd ranks|Payload|Likely control traffic"
    expect_out "rank 2 n1:702, unlike 2 others"
    run 0 ucxplain import "$inputs/ranks.log" --json
    expect_json '.ucx == "1.18.1" and .settings[0] == {name: "UCX_TLS", value: "rc,tcp,cuda"} and
        (.tables[0] | .traffic == "control" and .times == 3) and
        (.concerns | map(.kind)) == ["emulation"] and .odd_ranks[0].processes == ["rank 2 n1:702"]'
}

test_rows_without_their_title_are_counted_not_attached() {
    ucxplain select --machine laptop --ucx 1.19 --op tag_send,am_send --format ucx |
        sed '/active message/d' >job.log
    run 0 ucxplain import job.log --json
    expect_json '(.tables | length) == 1 and (.tables[0].ranges | length) == 3 and
        .orphan_rows == 3 and (.damage | map(.line)) == [10, 11, 12]'
    expect_err "3 orphan rows"
}

test_a_log_with_no_tables_says_how_to_get_them() {
    echo "Job finished" >job.log
    run 2 ucxplain import job.log
    expect_out UCX_PROTO_INFO=y
    run 2 ucxplain import missing.log
    expect_err missing.log
}

test_control_characters_never_reach_the_terminal() {
    ucxplain select --machine laptop --format ucx | sed 's/eager short/eager\x07s\xc2\x9bt\x08/' >job.log
    ucxplain import job.log --save job >all.txt
    { ucxplain show job && ucxplain export job; } >>all.txt
    ucxplain diff job --machine laptop --fail-on never >>all.txt
    expect_equal "$(LC_ALL=C grep -cP '[\x07\x08]|\xc2\x9b' all.txt)" 0
    grep -q 'eager.*x9b' all.txt
}

test_an_endless_line_is_refused() {
    head -c 5M /dev/zero | tr '\0' x >job.log
    run 2 ucxplain import job.log
    expect_err "4 MiB"
}

test_imported_tables_can_be_checked_and_stored() {
    run 1 ucxplain check --policy gpu-zero-copy --log "$inputs/ranks.log" --json
    expect_json '.violations[0].op == "get"'
    cp "$inputs/ranks.log" plain.log
    ucxplain import plain.log --db s.db --save job >/dev/null
    run 0 ucxplain show job --db s.db --json
    expect_equal "$(jq -c "$rows" "$out")" "$(ucxplain import plain.log --json | jq -c "$rows")"
    run 0 ucxplain diff job plain.log --db s.db
}

test_validate_takes_release_settings_and_gpu_from_the_log() {
    local -a scenario=(--machine dgx-h100 --peer inter --mem cuda --gpu 5 --ucx 1.18.1)
    {
        echo "[1.0] [n:1:0] ucp_context.c:1 UCX  INFO  Version 1.18.1 (loaded from libucp.so.0)"
        echo "[1.0] [n:1:0] parser.c:1 UCX  INFO  UCX_* env variable: UCX_RNDV_THRESH=8k"
        ucxplain select "${scenario[@]}" --format ucx UCX_RNDV_THRESH=8k
    } >job.log
    run 0 ucxplain validate --log job.log --machine dgx-h100 --json
    expect_json '[.oracle, .profile, .tables_compared, .mismatches] == ["log", "1.18.1", 4, 0]'
    run 1 ucxplain validate --log job.log --machine dgx-h100 UCX_RNDV_THRESH=4k --json
    expect_json '.mismatches == 2'
    run 1 ucxplain validate --log job.log --machine dgx-h100 UCX_TLS=sm,cuda
    expect_out "it connected, and printed tables"
    run 2 ucxplain validate --log job.log --random 3
}

test_real_logs_equal_the_prediction() {
    local release
    for release in 1.17.0 1.19.1 1.22.0; do
        need_ucx "$release"
        UCX_NET_DEVICES=lo UCX_PROTO_INFO=y UCX_LOG_LEVEL=info UCX_RNDV_THRESH=4k \
            "$ucx/bin/ucx_perftest" -l -t ucp_am_bw -s 100000 -n 5 -w 1 >job.log
        run 0 ucxplain validate --log job.log --json
        expect_json ".ucx == \"$release\" and .tables_compared >= 3"
    done
}

run_tests "$@"
