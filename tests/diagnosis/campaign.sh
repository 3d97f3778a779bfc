#!/bin/bash
# Measures `ucxplain diagnose` on logs of real UCX whose cause is known. Run from the repository root.
#
#     campaign.sh plant SEED COUNT DIR   writes faulty.log, twin.log and truth.json for each job
#     campaign.sh score DIR              diagnoses each log alone, and fails unless the goals are met
#
# A job depends only on its seed and number, so `plant` keeps those that DIR has already.
set -euo pipefail

build=${UX_BUILD:-$PWD/build}
installs=${UX_INSTALLS:-.ucx}
PATH=$build:$PATH
unset "${!UCX_@}"
. tests/diagnosis/jobs.sh

# A twin has no slow path from the first size on, and a fault shows from the second on. A log
# between the two could be read either way, and is not used.
readonly healthy_from=$((1 << 20)) slow_from=$((16 << 20))
readonly draws_from_one_pool=300 most_draws=1000

# In a ucx.conf, since they are no part of the job. The first two only shorten the double's start,
# and the third stands for an adapter's connection manager that finds no address.
readonly verbs_conf=(--conf-line=UCX_IB_RX_QUEUE_LEN=256 --conf-line=UCX_IB_TX_BUFS_GROW=64
    --conf-line=UCX_SOCKADDR_TLS_PRIORITY=tcp)

# Usage: slow_paths BYTES LOG
slow_paths() {
    awk -v from="$1" -f tests/diagnosis/slow_paths.awk "$2"
}

# Usage: predicted_slow BYTES WORD...
# Only spares real UCX the draws that have no hope; its own logs decide. A refusal is an error.
predicted_slow() {
    local -a receiver=()
    [[ $* != *_send* ]] || receiver=(--table=rndv_recv)
    ucxplain select --format=ucx "${@:2}" "${receiver[@]}" >"$work/predicted" 2>/dev/null || return $(($? - 1))
    [[ -n $(slow_paths "$1" "$work/predicted") ]]
}

# Usage: write_log NAME WORD...
# Writes NAME.log, and NAME.command, which runs the same job again.
write_log() {
    local name=$work/job/$1 status=0
    shift
    set -- "--oracle=$oracle" "${@/#--ucx=/--ucx-prefix=$installs/}"
    [[ $oracle != verbs-double ]] || set -- "$@" "${verbs_conf[@]}"
    echo "ucxplain validate $*" >"$name.command"
    "$build/tests/diagnosis/write_log" --patience=10 "$@" >"$name.log" 2>"$work/why" || status=$?
    ((status != 1)) || cat "$name.command" >>"$folder/mispredicted.txt"
    ((status <= 1)) || cat "$name.command" "$work/why" >>"$folder/not-run.txt"
    ((status <= 1))
}

# Usage: fault_shows SETTING...
fault_shows() {
    predicted_slow "$slow_from" "${faulty[@]}" && ! predicted_slow "$healthy_from" "${twin[@]}" &&
        write_log twin "${twin[@]}" "$@" && grep -qE 'int(ra|er)-node cfg#' "$work/job/twin.log" &&
        [[ -z $(slow_paths "$healthy_from" "$work/job/twin.log") ]] &&
        write_log faulty "${faulty[@]}" "$@" &&
        [[ -n $(slow_paths "$slow_from" "$work/job/faulty.log") ]]
}

# Usage: plant_job SEED NUMBER DESTINATION
# The kinds take turns. The pool of machines and the log's level are drawn once, so that their
# shares hold however often the rest is drawn again.
plant_job() {
    local pool draws
    local -a logging=(UCX_PROTO_INFO=y)
    dice=$((16#$(md5sum <<<"$1 $2" | cut -c -7) + 1))
    pick pool catalogue catalogue random
    one_in 2 || logging+=(UCX_LOG_LEVEL=info)
    mkdir "$work/job"
    for ((draws = 0; draws < most_draws; draws++)); do
        ((draws < draws_from_one_pool)) || pool=catalogue
        if draw_job "${faults[$2 % ${#faults[@]}]}" "$pool" && fault_shows "${logging[@]}"; then
            jq -n --arg kind "$kind" --arg key "$key" --arg command "$(<"$work/job/faulty.command")" \
                --arg twin_command "$(<"$work/job/twin.command")" \
                --arg shows "$(slow_paths "$slow_from" "$work/job/faulty.log" | xargs)" \
                '{version: 1} + $ARGS.named' >"$work/job/truth.json"
            rm "$work"/job/*.command
            mv "$work/job" "$3"
            echo "$3: $kind, after $draws other draws"
            return
        fi
    done
    echo "no job of $most_draws shows the fault '$kind'; see $folder/not-run.txt" >&2
    exit 3
}

# Usage: plant SEED COUNT
plant() {
    local number job
    mapfile -t catalogue < <(ucxplain machines | awk 'NR > 1 { print $1 }')
    mapfile -t releases < <(cd "$installs" && printf '%s\n' 1.* | sort -V)
    [[ -d $installs/${releases[0]} ]] || { echo "no UCX in $installs: run 'make ucx'" >&2 && exit 3; }
    for ((number = 0; number < $2; number++)); do
        printf -v job '%s/%s-%04d' "$folder" "$1" "$number"
        [[ -d $job ]] || plant_job "$1" "$number" "$job"
    done
}

# Usage: diagnose JOB faulty|twin
# Prints the truth and the answer as one JSON object. The file's name tells nothing.
diagnose() {
    local status=0 user system peak
    cp "$1/$2.log" "$work/job.log"
    env --chdir="$work" time --quiet --format '%U %S %M' --output time \
        ucxplain diagnose --json job.log >"$work/answer" 2>/dev/null || status=$?
    read -r user system peak <"$work/time"
    jq -c --arg log "$1/$2.log" --rawfile answer "$work/answer" \
        "{kind, key, \$log, faulty: (\"$2\" == \"faulty\"), status: $status, peak: $peak,
          seconds: ($user + $system), findings: (try (\$answer | fromjson.findings) catch null)}" \
        "$1/truth.json"
}

score() {
    local truth
    for truth in "$folder"/*/truth.json; do
        [[ -f $truth ]] || { echo "$folder has no planted job" >&2 && exit 2; }
        diagnose "${truth%/*}" faulty
        diagnose "${truth%/*}" twin
    done >"$work/answers"
    jq --slurp --raw-output --from-file tests/diagnosis/score.jq "$work/answers"
}

if [[ $* =~ ^plant\ [0-9]+\ [0-9]+\ . && $# == 4 ]]; then
    # The CUDA double runs on this host's network, so that has to be one of our own.
    [[ -n ${UX_LAUNCHER:-} ]] || exec bash tests/namespaces.sh bash "$0" "$@"
    folder=$4
    mkdir -p "$folder"
    work=$(mktemp -d "$folder/.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    plant "$2" "$3"
elif [[ ${1:-} == score && $# == 2 ]]; then
    folder=$2
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    score
else
    echo "usage: $0 plant SEED COUNT DIR | score DIR" >&2
    exit 2
fi
