#!/bin/bash
# What `nvidia-smi topo -m` says of NVLinks, peer access and NUMA nodes.
. tests/harness.sh

# Usage: place MACHINE MATRIX
place() {
    run 0 ucxplain machines "$1" --json --topology "$root/tests/tools/formats/machine/matrices/topo_$2.txt"
}

test_a_matrix_beats_a_description_of_nvlinks() {
    place pcie-gpu-tcp nvlink_pair
    expect_json '[.gpus[].nvlinks] == [12, 12]'
    place dgx-a100 no_nvlink
    expect_json '[.gpus[] | .nvlinks // 0] == [0, 0]'
}

test_peer_access_is_a_fact_of_each_pair() {
    place dgx-a100 cube_mesh
    expect_json '.gpus[0].cut_off == "5,6,7" and .gpus[5].cut_off == "0,2,3"'
    cp "$out" mesh.json
    run 0 ucxplain select --machine mesh.json --mem cuda --op put --remote-gpu 4
    expect_out cuda_ipc
    expect_out "gpus.0.cut_off=5,6,7"
    run 0 ucxplain select --machine mesh.json --mem cuda --op put --remote-gpu 5
    expect_absent cuda_ipc
    run 2 ucxplain select --machine mesh.json --set gpus.0.cut_off=8
    expect_err "8 is not another of the machine's 8 GPUs"
}

test_peer_access_stays_with_its_pair_when_gpus_leave() {
    place dgx-a100 cube_mesh
    cp "$out" mesh.json
    run 0 ucxplain machines mesh.json --json --set gpus=6
    expect_json '.gpus[0].cut_off == "5" and .gpus[5].cut_off == "0,2,3"'
    run 0 ucxplain machines mesh.json --json --set gpus.2=absent
    expect_json '.gpus[0].cut_off == "4,5,6" and .gpus[4].cut_off == "0,2"'
    run 2 ucxplain machines dgx-a100 --set gpus.0.cut_off=9 --set gpus=2
    expect_err "9 is not another"
    local -a job=(select --machine dgx-a100 --mem cuda --op put --set gpus.0.cut_off=2 --set gpus.1=absent)
    run 0 ucxplain "${job[@]}" --remote-gpu 1
    expect_absent cuda_ipc/
    run 0 ucxplain "${job[@]}" --remote-gpu 2
    expect_out cuda_ipc/
}

test_the_node_of_gpu_memory_is_not_that_of_the_cpus() {
    place dgx-h100 gpu_numa_id
    expect_json '[.gpus[].pci.numa] == [0, 1] and (.numa | length) == 2'
}

test_cells_that_touch_are_two() {
    place dgx-h100 glued_cells
    expect_json '[.gpus[0], .nics[1], .gpus[1], .nics[0] | .pci.path | split("/")[1]] |
        .[0] == .[1] and .[2] == .[3] and .[0] != .[2]'
}

run_tests "$@"
