#!/bin/bash
# Runs the examples in the README, in docs/ and in each --help, on hosts of our own. Each page is a
# test, such as test_docs_select, test_readme or test_help_diff, whose examples share one folder.
#
# An example is an indented line that runs ucxplain, or any indented line that starts with "$ ".
# - It must exit with 0; but diff and diagnose, which are shown finding something, with 1.
#   A comment at its end, as in "# exits 1", gives any other status.
# - The lines under a "$" must be all that it prints, in order. They may be wrapped and aligned
#   differently, and the word "..." stands for anything that is left out.
. tests/harness.sh
. tests/namespaces.sh

# Writes N.command, and N.shown if there is any, for each example on standard input.
split_examples() {
    awk '
        function put(kind, text) { print text > sprintf("steps/%03d.%s", count, kind) }
        continues { put("command", $0); continues = /\\$/; next }
        /^```/ { fenced = !fenced; next }
        fenced && /^\$ / { print "indent this example, so that it is run: " $0; exit 1 }
        fenced || !/^(    |$)/ { shows = 0; next }
        /^    (\$ |(build\/|(srun|mpirun|echo) .* )?ucxplain )/ {
            count++
            shows = sub(/^    \$ /, "")
            put("command", $0)
            continues = /\\$/
            next
        }
        shows && NF > 0 { put("shown", $0) }'
}

# A cluster becomes our two hosts, and a long job a short one.
adapt() {
    # shellcheck disable=SC2016 # the example's shell expands it
    sed -E -e 's/--launcher '\''[^'\'']*'\''/--launcher "$UX_LAUNCHER"/' \
        -e 's|/opt/ucx|.ucx/1.22.0|g' -e 's/^ *srun( -[^ ]*( [0-9]+)?)* //' -e 's|build/ucxplain|ucxplain|' \
        -e 's/--random [0-9]+ --seed \w+/--random 2 --seed 1/' -e 's/1\.\.1000000/1..9/' \
        -e '/ucxplain tune /{s/ --(op|sizes|rounds|max-size) [^ ]+//g; s/ tune / tune --op get --sizes 4K --rounds 6 /}' \
        -e 's/(protocols --ucx-prefix [^ ]*)$/\1 egr\/short/' "$1"
}

is_named() {
    grep -qF "$1" steps/*.command
}

# The files that the examples name.
furnish() {
    ln -s "$installs" .ucx
    ln -s "$root/tests" "$root/examples" "$root/policies" .
    ln -s "$build/traced/groups-openmpi" app
    PATH=$PATH:$installs/openmpi/bin
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
        OMPI_MCA_pml=ucx OMPI_MCA_osc=ucx OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any
    local -a job=(ucxplain select --machine dgx-h100 --peer inter --mem cuda --format ucx)
    ! is_named node.json || ucxplain machines dgx-h100 -o node.json >/dev/null 2>&1
    ! is_named job.log || "${job[@]}" >job.log
    ! is_named other.log || "${job[@]}" UCX_TLS=tcp,cuda >other.log
    if is_named dump.txt; then
        ucxplain mock --machine pcie-gpu-tcp --ucx-prefix "$ucx" -- "$ucx/bin/ucx_info" -d >dump.txt 2>/dev/null
        printf '\tGPU0\tGPU1\tCPU Affinity\nGPU0\t X \tPHB\t0-7\nGPU1\tPHB\t X \t0-7\n' >topo.txt
    fi
}

implied_status() {
    if [[ $1 =~ \#\ exits\ ([0-9]+) ]]; then
        echo "${BASH_REMATCH[1]}"
    elif [[ $1 =~ ucxplain\ (diff|diagnose)( |$) ]]; then
        echo 1
    else
        echo 0
    fi
}

words() {
    tr -s '[:space:]' '\n' | sed '/^$/d'
}

# Usage: prints_as_shown SHOWN OUTPUT
prints_as_shown() {
    local pattern
    pattern=$(words <"$1" | sed -E -e 's/^\.\.\.$/(.* )?/; t' -e 's/[][\\.*^(){}?+|$]/\\&/g; s/$/ /' | tr -d '\n')
    [[ $(words <"$2" | tr '\n' ' ') =~ ^$pattern$ ]]
}

# Says what is wrong with an example, if anything is.
run_example() {
    local command status=0 shown=${1%.command}.shown
    command=$(adapt "$1")
    bash -o pipefail -c "$command" >steps/printed 2>&1 </dev/null || status=$?
    if [[ $status != "$(implied_status "$command")" ]]; then
        printf '%s\nexits with %s, which the page does not say ("# exits %s"):\n' "$command" "$status" "$status"
        tail -n 20 steps/printed
    elif [[ -e $shown ]] && ! prints_as_shown "$shown" steps/printed; then
        printf '%s\ndoes not print what is shown (-), but this (+); "..." stands for what is left out:\n' "$command"
        diff -wBu "$shown" steps/printed | sed -n 3,80p || true
    fi
}

# The page is on standard input.
run_page() {
    local example
    mkdir steps
    split_examples
    [[ -e steps/001.command ]] || return 0
    need_first_host
    need_ucx 1.22.0
    furnish
    for example in steps/*.command; do
        run_example "$example"
    done >faults
    [[ ! -s faults ]] || fail "$(<faults)"
}

run_help() {
    ucxplain "$1" --help | sed -n '/^Example:/,/^$/s/^  /    /p' >help
    grep -q "ucxplain $1" help || fail "$1 has no example"
    run_page <help
}

test_readme() {
    run_page <"$root/README.md"
    [[ -e steps/001.shown ]] || fail "the README opens with no example"
}

for file in docs/*.md; do
    eval "test_docs_$(basename "$file" .md | tr - _)() { run_page <\"\$root/$file\"; }"
done
for file in tools/cli/commands/*.c; do
    eval "test_help_$(basename "$file" .c)() { run_help $(basename "$file" .c); }"
done

# Usage: judge STATUS LINE..., the lines being those of an example
judge() {
    local folder
    folder=$(mktemp -d -p .)
    run "$1" judge_in "$folder" "${@:2}"
}

judge_in() (
    cd "$1"
    printf '    %s\n' "${@:2}" | run_page
)

test_a_spoilt_example_fails() {
    need_first_host
    need_ucx 1.22.0
    local show="\$ printf '%s\n' 'one  (1)' two three"
    judge 0 "$show" 'one (1) two' three
    judge 0 "$show" 'one ...' three
    judge 0 "$show" ... two ...
    judge 1 "$show" 'one (1)' three
    judge 1 "$show" 'one (1)' two
    judge 1 "$show" two three
    judge 1 "$show" ... tw ...
    judge 1 "$show" ... three ... two ...
    judge 1 "$show" 'one .1.' ...
    expect_err "does not print what is shown"

    local mismatch='ucxplain validate --ucx-prefix .ucx/1.22.0 --ucx 1.18.1 --oracle mock-uct --machine laptop --op tag_send'
    judge 1 "$mismatch"
    expect_err "exits with 1, which the page does not say"
    judge 0 'ucxplain select --op nosuch  # exits 2'
    judge 1 'ucxplain machines  # exits 1'
    judge 1 'ucxplain diff --machine laptop --op put --ucx 1.22 --to-ucx 1.22'
}

anchors_of() {
    sed -nE 's/^#+ (.*)/\L\1/; T; s/[^a-z0-9 _-]//g; y/ /-/; p' "$1"
}

test_links_lead_somewhere() {
    local page link anchor
    cd "$root"
    for page in ./README.md examples/README.md docs/*.md; do
        while IFS='#' read -r link anchor; do
            link=${page%/*}/${link:-${page##*/}}
            [[ -e $link && (-z $anchor || $'\n'$(anchors_of "$link")$'\n' == *$'\n'$anchor$'\n'*) ]] ||
                echo "$page links to $link${anchor:+#$anchor}"
        done < <(grep -o ']([^):]*)' "$page" | sed 's/^](//; s/)$//')
        [[ $page != docs/* ]] || grep -qF "($page)" README.md || echo "the README does not list $page"
    done >"$out"
    [[ ! -s $out ]] || fail "$(<"$out")"
}

run_tests_on_first_host "$@"
