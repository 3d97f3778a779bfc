#!/bin/bash
# Seeded: for a drawn script, each setting is what bash gives its launch, or a warning names it.
# shellcheck disable=SC2016
. tests/harness.sh

readonly variables=(UCX_TLS UCX_NET_DEVICES UCX_PROTOS)

# In each, @ is a name, % a value, and ~ another statement.
readonly usual=(
    'export @=%' 'export @="%"' "export @='%'" '@=%; export @' 'unset @' 'A=%' 'B=%; export @=$B'
    'export @=${A:-%}' 'export @="${B:+%}"' 'declare -x @=%' 'export "@=%"' '# export @=%'
    'echo export @=% >/dev/null' 'export @=% # not @=x' $'export @=\\\n%' 'cd . && export @=%'
    '@=% true' '@=% ./other' 'env @=% ./other' 'export @+=,%' 'A=x; A+=%; export @=$A'
)
readonly unusual=(
    '@=%' 'export @=$A' 'export @=$(echo %)' 'export @=${A/r/s}' 'export @=${A%%,*}' 'export -n @'
    'declare @=%' 'declare -xu @=%' 'declare +x @' 'set -a' 'set +a' 'set -o pipefail' 'unset -f @'
    'unset -v @' 'read -r @ <<<%' 'read -r A B <<<"% %"' 'printf -v @ %' 'printf -v A %' 'let A=2'
    '((B = 3))' ': ${@:=%}' ': "${A:=%}"' 'A=% B=$A' 'A=%; A=x @=$A; export @' "export @=\$'\\x72c'"
    'export @={a,%}' 'eval "export @=%"' 'A=@; export $A=%' 'A=@; unset $A' 'export @=% | cat'
    'export @=% & wait' 'A=$(export @=%; echo)' 'A=(% x); export @=$A' 'for @ in %; do :; done'
    'A=(x %); export @=${A[1]}' 'declare -n R=@; export R=%; unset -n R' '@=% :' 'A=% true'
    '( ~ )' '{ ~; }' 'if false; then ~; fi' 'if true; then ~; else ~; fi' 'false && ~' 'true || ~'
    'false && { ~; ~; }' $'true ||\n~' 'while false; do ~; done' 'for i in 1 2; do ~; done'
    'f() { ~; }' $'function g {\n~\n}' 'h() { local @=%; ~; }; h' 'case x in y) ~ ;; x) ~ ;; esac'
    $'cat <<E >/dev/null\n~\nE' $'bash <<\'E\'\n~\nE' 'bash -c "export @=%"' '{ ~; } | cat'
    'true | { ~; }' '{ ~; } & wait' $': \'\nexport @=%\n\'' 'command export @=%' 'time export @=%'
)
readonly launches=(
    'srun ./app' 'srun ./app' 'srun ./app | cat' '@=% srun ./app' 'env @=% srun ./app'
    'env -u @ srun ./app' 'env -i "PATH=$PATH" srun ./app' '( ~; srun ./app )' 'srun ./app & wait'
    'go() { srun ./app; }; ~; go' 'go() { srun ./app; }; go' "bash -c '@=% srun ./app'"
    'eval "@=% srun ./app"' 'A=$(srun ./app); echo "$A"' 'exec srun ./app' 'if true; then srun ./app; fi'
)

# Sets $text. It is no subshell, which would draw the same numbers again.
fill() {
    local pattern=$1 values=(rc sm tcp 'rc,sm' '^ud' 'a:1') inner
    pattern=${pattern//@/${variables[RANDOM % 3]}}
    pattern=${pattern//%%/$'\1'}
    pattern=${pattern//%/${values[RANDOM % 6]}}
    pattern=${pattern//$'\1'/%%}
    while [[ $pattern == *~* ]]; do
        fill "${usual[RANDOM % ${#usual[@]}]}"
        inner=${text/#\#*/:}
        inner=${inner/ \# */}
        pattern=${pattern%%~*}$inner${pattern#*~}
    done
    text=$pattern
}

# Usage: draw_script PERCENT-UNUSUAL LAUNCH-COUNT
draw_script() {
    local i at=$((3 + RANDOM % 4))
    echo '#!/bin/bash'
    for ((i = 0; i < 7; i++)); do
        if ((i == at)); then
            fill "${launches[RANDOM % $2]}"
        elif ((RANDOM % 100 < $1)); then
            fill "${unusual[RANDOM % ${#unusual[@]}]}"
        else
            fill "${usual[RANDOM % ${#usual[@]}]}"
        fi
        echo "$text"
    done
}

# Usage: compare SEEDS PERCENT-UNUSUAL LAUNCH-COUNT
# Sets $exact to the number of scripts that were read as bash runs them.
compare() {
    local seed name real ours
    mkdir bin
    printf '#!/bin/sh\nenv | grep ^UCX_ | sed "s/^/SEEN /"\n' >bin/srun
    printf '#!/bin/sh\n' >other
    chmod +x bin/srun other
    exact=0
    for ((seed = ${FIRST_SEED:-1}; seed < ${FIRST_SEED:-1} + ${SEEDS:-$1}; seed++)); do
        RANDOM=$seed
        draw_script "$2" "$3" >job.sh
        real=$'\n'$(PATH=$PWD/bin:$PATH bash job.sh 2>/dev/null || :)$'\n'
        ucxplain config --machine laptop --settings job.sh --json >"$out" 2>"$err" || (($? == 1))
        ours=$(jq -r '(.settings[] | select(.source == "settings file") | "SEEN \(.name)=\(.value)"),
            (.findings[] | select(.kind == "input") | "NOTE \(.message)")' "$out")$'\n'
        exact=$((exact + 1))
        for name in "${variables[@]}"; do
            local pattern="SEEN $name=[^"$'\n'"]*" wanted=unset got=unset
            [[ ! $real =~ $pattern ]] || wanted=${BASH_REMATCH[0]}
            [[ ! $ours =~ $pattern ]] || got=${BASH_REMATCH[0]}
            [[ $got != "$wanted" ]] || continue
            pattern="NOTE job.sh:[0-9]+: [^"$'\n'"]*$name"
            [[ $ours =~ $pattern ]] ||
                fail "seed $seed: bash has '$wanted', and we '$got'"$'\n'"$(cat -n job.sh)"$'\n'"$ours"
            exact=$((exact - 1))
            break
        done
    done
}

test_usual_scripts_are_read_as_bash_runs_them() {
    compare 50 0 9
    expect_equal "$exact" "${SEEDS:-50}"
}

test_what_is_unusual_is_right_or_named() {
    compare 100 50 "${#launches[@]}"
}

run_tests "$@"
