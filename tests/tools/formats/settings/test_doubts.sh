#!/bin/bash
# shellcheck disable=SC2016
. tests/harness.sh

readonly gate=(ucxplain check --machine cpu-ib --policy no-tcp-fallback)

job() {
    printf '%s\n' '#!/bin/bash' "$@" >job.sh
}

# Usage: expect_doubt LINE
expect_doubt() {
    run 3 "${gate[@]}" --strict --settings job.sh
    expect_out "may differ from what was read at job.sh:$1"
}

test_a_pass_names_the_lines_that_were_not_read_for_certain() {
    job 'if [ -z "$IB" ]; then' 'export UCX_TLS=tcp' 'else' 'export UCX_TLS=rc,sm' 'fi' 'mpirun ./app'
    expect_doubt 3
    expect_equal "$(grep -c 'given twice' "$err")" 0
    run 0 "${gate[@]}" --settings job.sh
    expect_out 'may differ from what was read'
    run 0 "${gate[@]}" --strict --settings job.sh UCX_TLS=rc,sm
    job 'export UCX_NET_DEVICES=$PORT' 'mpirun ./app'
    expect_doubt 2
    run 0 "${gate[@]}" --strict --settings job.sh --unset UCX_NET_DEVICES
    job 'source ./site.sh' 'mpirun ./app'
    expect_doubt 2
    echo 'export UCX_TLS=rc,sm' >site.sh
    run 0 "${gate[@]}" --strict --settings site.sh --settings job.sh
    job 'export UCX_LOG_FILE=$OUT/ucx.log' 'mpirun --mca pml ucx ./app'
    run 0 "${gate[@]}" --strict --settings job.sh
}

test_an_option_that_keeps_a_job_off_ucx_is_a_doubt() {
    local line
    for line in 'mpirun --mca pml ob1 ./app' 'mpirun -mca pml ^ucx ./app' \
        'mpirun -x OMPI_MCA_pml=cm ./app' 'export OMPI_MCA_pml=ob1; srun ./app' \
        'dask cuda worker ucx://head:8786 --disable-nvlink' 'dask cuda worker --protocol tcp head:8786'; do
        job "$line"
        expect_doubt 2
    done
    job 'mpirun --mca pml ^ob1 --mca btl ^uct ./app'
    run 0 "${gate[@]}" --strict --settings job.sh
}

test_a_request_for_gpus_makes_diagnose_judge_their_memory() {
    local request
    for request in --gres=gpu:a100:4 --gpus-per-node=8 '--gpus 10' '-G 2'; do
        job "#SBATCH $request" 'mpirun ./app'
        run 0 ucxplain diagnose job.sh
        expect_absent 'Nothing shows that the job moves GPU memory'
    done
    job '#SBATCH --gres=gpu:0' 'mpirun ./app'
    run 0 ucxplain diagnose job.sh
    expect_out 'Nothing shows that the job moves GPU memory'
}

service() {
    printf '%s\n' "  $1:" '    image: vllm' '    command: --connector nixl' '    privileged: true' \
        '    network_mode: host' '    ipc: host' '    pid: host' '    gpus: all'
}

test_the_one_service_at_fault_is_named_and_edited() {
    {
        echo services:
        service prefill
        service decode1
        service decode2
        printf '%s\n' '    environment:' '      UCX_TLS: tcp,cuda_copy'
    } >compose.yaml
    run 1 ucxplain diagnose compose.yaml
    expect_out 'the service decode2'
    expect_absent 'unset UCX_TLS'
    expect_absent inter-node
}

test_a_removed_setting_is_no_longer_handed_on() {
    job '#SBATCH -N 2' 'export UCX_TLS=tcp,self' 'mpirun -x UCX_TLS ./app'
    run 1 ucxplain diagnose job.sh
    expect_out 'mpirun ./app'
}

test_an_image_lies_under_its_containers() {
    printf '%s\n' 'FROM base' 'ENV UCX_TLS=tcp UCX_RNDV_THRESH=4k' 'CMD ["vllm", "serve"]' >Dockerfile
    {
        echo services:
        service worker
        printf '%s\n' '    environment:' '      UCX_TLS: all'
    } >compose.yaml
    run 0 "${gate[@]}" --settings compose.yaml --settings Dockerfile
    run 0 ucxplain config --machine cpu-ib --json --settings Dockerfile --settings compose.yaml \
        --remote-settings compose.yaml
    expect_json 'any(.remote_settings[]; .name == "UCX_RNDV_THRESH" and .value == "4k")'
    run 0 ucxplain diagnose compose.yaml Dockerfile
    expect_absent 'for the peer'
}

test_a_summary_of_lanes_with_no_table_is_a_doubt() {
    local summary='[1700000000.000001] [a:1:0] ucp_worker.c:1783 UCX  INFO    ep_cfg[1]: tag(tcp/eth0)'
    printf '[1700000000.000002] [a:2:0] %s\n' '+---+---+' \
        '| intra-node cfg#1 | tagged message by ucp_tag_send* from host memory |' '+---+---+---+' \
        '| 0..inf | eager copy-in copy-out | sysv/memory |' '+---+---+---+' >job.log
    run 0 ucxplain check --policy no-tcp-fallback --strict --log job.log
    echo "$summary" >>job.log
    run 3 ucxplain check --policy no-tcp-fallback --strict --log job.log
    expect_out 'the endpoint of job.log:6, which uses tcp'
}

test_a_paste_without_its_first_rows_is_partial() {
    printf '%s\n' 'remote memory write by ucp_put* from host memory to host' \
        '2049..inf  zero-copy  rc_mlx5/mlx5_0:1' >job.log
    run 0 ucxplain import job.log
    expect_absent 'no protocol'
    expect_out 2049..inf
}

run_tests "$@"
