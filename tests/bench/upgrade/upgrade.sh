#!/bin/bash
# `diff` on each machine of the catalogue, and a fleet of 1,000 nodes beside its two kinds.
. tests/bench/measure.sh

readonly upgrade='--ucx 1.18 --to-ucx 1.22 --fail-on never'

printf '%-52s %9s %9s %6s\n' "CPU time of diff from 1.18 to 1.22" --all plain ratio
slowest=0
for machine in $(ucxplain machines --json | jq -r '.machines[].name'); do
    all=$(cpu_seconds 0 "ucxplain diff --machine $machine $upgrade --all")
    plain=$(cpu_seconds 0 "ucxplain diff --machine $machine $upgrade")
    print_ratio "$machine" "$all" "$plain"
    slowest=$(jq -n "[$slowest, $all] | max")
done
print_ratio "the slowest --all, against one second" "$slowest" 1 "under 1"

mkdir "$work/nodes"
for machine in dgx-h100 cpu-ib; do
    text=$(ucxplain machines "$machine" --json)
    for ((number = 1; number <= 500; number++)); do
        echo "${text/\"$machine\"/\"$machine-$number\"}" >"$work/nodes/$machine-$number.json"
    done
done
kinds=$(RUNS=${RUNS:-2} cpu_seconds 0 "ucxplain fleet dgx-h100 cpu-ib $upgrade")
nodes=$(RUNS=${RUNS:-2} cpu_seconds 0 "ucxplain fleet $work/nodes $upgrade")
print_ratio "fleet, 1,000 nodes against their 2 kinds" "$nodes" "$kinds" "about 1"
