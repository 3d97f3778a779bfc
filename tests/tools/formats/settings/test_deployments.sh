#!/bin/bash
# shellcheck disable=SC2016
. tests/harness.sh

# Usage: facts_of FILE 'OPTION=VALUE...' [OPTION...]
# In any order. An assumed one ends with '?'. The machine's facts, and the peer, are left out.
facts_of() {
    ucxplain config --machine dgx-h100 --settings "$1" "${@:3}" --json >"$out" 2>"$err" || (($? == 1))
    expect_equal "$(jq -r '.read[]? | select(.option != "set" and .option != "peer") |
        "\(.option)=\(.value)\(if .assumed then "?" else "" end)"' "$out" | sort | xargs)" \
        "$(xargs -n 1 <<<"$2" | sort | xargs)"
}

# Usage: expect_sides 'NAME=VALUE...' 'NAME=VALUE...'
expect_sides() {
    local own='map(select(.source == "settings file") | "\(.name)=\(.value)") | sort | join(" ")'
    expect_equal "$(jq -r ".settings | $own" "$out")" "$1"
    expect_equal "$(jq -r ".remote_settings | $own" "$out")" "$2"
}

# Usage: pod NAME [POD-KEYS] [CONTAINER-KEYS] [LIMITS]
pod() {
    cat <<END
---
kind: Deployment
metadata: {name: $1}
spec:
  template:
    spec:
      ${2:-}
      containers:
        - name: vllm
          image: vllm
          args: [--kv-transfer-config, '{"kv_connector": "NixlConnector"}']
          ${3:-}
          resources:
            limits: {nvidia.com/gpu: 1, ${4:-}}
END
}

readonly apart='apart=ipc apart=pid apart=net apart=gpus'
readonly gate=(ucxplain check --machine dgx-h100 --policy gpu-zero-copy)

test_a_pod_whose_transfers_are_emulated_fails_the_gate() {
    pod server >pod.yaml
    run 1 "${gate[@]}" --settings pod.yaml
    expect_out 'software emulation [get/am/bcopy] on tcp/'
    expect_err 'pod.yaml:14  --apart gpus'
    run 0 "${gate[@]}" --settings pod.yaml --visible-nics all
    pod server '' '' 'rdma/ib: 1' >pod.yaml
    run 0 "${gate[@]}" --settings pod.yaml --json
    expect_json '.read[] | select(.option == "visible-nics") | [.value, .line] == ["all", 14]'
}

test_the_gate_names_adapters_that_are_only_likely() {
    pod server '' '' 'example.com/fabric: 1' >pod.yaml
    run 0 "${gate[@]}" --settings pod.yaml --json
    expect_json 'any(.turns_with[]; . == "--visible-nics none")'
}

test_a_manifest_gives_the_tables_of_its_options() {
    local ask=(ucxplain select --machine dgx-h100 --op 'put,get,am_send' --mem cuda --format ucx)
    pod prefill '' 'env: [{name: UCX_TLS, value: "cuda,tcp"}]' >pods.yaml
    pod decode '' 'env: [{name: PYTORCH_ALLOC_CONF, value: "backend:cudaMallocAsync"}]' >>pods.yaml
    run 0 "${ask[@]}" --settings pods.yaml
    expect_equal "$(cat "$out")" "$("${ask[@]}" --preset nixl --apart pod --set nics=0 \
        --set ipc_namespace=true --set pid_namespace=true --local-setting UCX_TLS=cuda,tcp \
        --remote-allocation torch-async)"
}

test_what_pods_share() {
    pod a 'hostIPC: true' >a.yaml
    facts_of a.yaml 'preset=nixl apart=pid apart=net apart=gpus visible-nics=none'
    pod b >>a.yaml
    facts_of a.yaml "preset=nixl $apart visible-nics=none"
    pod a 'hostPID: true' 'securityContext: {privileged: true}' >a.yaml
    facts_of a.yaml 'preset=nixl apart=ipc apart=net visible-nics=all'
    pod a '' 'volumeMounts: [{mountPath: /dev/infiniband}]' >a.yaml
    pod b >>a.yaml
    facts_of a.yaml "preset=nixl $apart visible-nics=all remote-visible-nics=none"
    pod a '' '' 'example.com/fabric: 1' >a.yaml
    facts_of a.yaml "preset=nixl $apart visible-nics=all?"
    cat >a.yaml <<'END'
kind: Pod
spec:
  containers:
    - {name: proxy, image: a}
    - {name: prefill, image: a, resources: {limits: {nvidia.com/gpu: 1}}}
    - {name: decode, image: a, resources: {limits: {nvidia.com/gpu: 1}}}
END
    facts_of a.yaml 'apart=pid apart=gpus visible-nics=none'
    expect_json '[.sides[] | .name, .line] == ["prefill", 5, "decode", 6]'
    echo '  shareProcessNamespace: true' >>a.yaml
    facts_of a.yaml 'apart=gpus visible-nics=none'
}

test_an_option_always_wins() {
    pod a '' 'env: [{name: PYTORCH_ALLOC_CONF, value: "expandable_segments:True"}]' >a.yaml
    pod b >>a.yaml
    facts_of a.yaml '' --preset none --apart none --visible-nics all --allocation plain
    run 0 ucxplain select --machine dgx-h100 --settings a.yaml --visible-gpus all --json
    expect_json '.scenario.apart == "ipc,pid,net"'
    for options in '--peer inter' '--peer self' '--set gpus=1' '--set gpus=0'; do
        # shellcheck disable=SC2086
        run 0 ucxplain select --machine dgx-h100 --settings a.yaml $options
    done
    run 0 ucxplain diff --machine dgx-h100 --mem cuda --allocation plain --apart none \
        --preset nixl --visible-nics all --set pid_namespace=false --set ipc_namespace=false \
        --to-settings a.yaml
}

test_a_list_of_settings_has_no_facts() {
    echo 'spec: {containers: [{name: a, env: [{name: UCX_TLS, value: rc}]}]}' >excerpt.yaml
    printf 'UCX_TLS=rc\nVLLM_NIXL_SIDE_CHANNEL_PORT=1\n' >a.env
    printf '#!/bin/bash\n#SBATCH -N2 -n8\nexport UCX_TLS=rc\nsrun ./a\n' >a.sh
    for file in excerpt.yaml a.env a.sh; do
        run 0 ucxplain select --machine cpu-ib --settings $file
        expect_equal "$(cat "$err")" ''
        expect_equal "$(cat "$out")" "$(ucxplain select --machine cpu-ib UCX_TLS=rc)"
    done
}

test_a_stored_run_keeps_the_facts_and_the_sides() {
    pod prefill '' 'env: [{name: UCX_NUM_EPS, value: "2"}]' >a.yaml
    pod decode >>a.yaml
    run 0 ucxplain select --machine dgx-h100 --mem cuda --op get --settings a.yaml --save a --db s.db
    sed 's|gpu: 1,|& rdma/ib: 1|' a.yaml >b.yaml
    rm a.yaml
    run 0 ucxplain diff a --db s.db
    expect_absent ' -> '
    run 1 ucxplain diff a --db s.db --to-settings b.yaml
    expect_out rc_mlx5
    run 1 ucxplain diff a --db s.db --to-apart none
    expect_out cuda_ipc
}

test_remote_settings() {
    printf 'UCX_NUM_EPS=2\nUCX_TLS=all\n' >both.env
    echo 'UCX_TLS=tcp,cuda' >peer.env
    facts_of both.env '' --remote-settings peer.env UCX_NUM_PPN=3
    expect_sides 'UCX_NUM_EPS=2 UCX_TLS=all' 'UCX_NUM_EPS=2 UCX_TLS=tcp,cuda'
    facts_of both.env '' --remote-settings peer.env UCX_TLS=rc,cuda
    expect_sides UCX_NUM_EPS=2 UCX_NUM_EPS=2
    pod prefill '' 'env: [{name: UCX_NUM_EPS, value: "2"}]' >a.yaml
    pod decode '' 'env: [{name: UCX_RNDV_TRESH, value: "3"}]' 'rdma/ib: 1' >b.yaml
    facts_of a.yaml "preset=nixl $apart visible-nics=none remote-visible-nics=all" \
        --remote-settings b.yaml
    expect_sides UCX_NUM_EPS=2 ''
    expect_json 'any(.findings[]; .kind == "misspelt" and .place == "b.yaml:12")'
    facts_of a.yaml "preset=nixl $apart visible-nics=none" --remote-settings a.yaml
    run 2 ucxplain select --machine laptop --peer self --remote-settings peer.env
}

test_each_side_has_its_own_config_map() {
    printf -- '---\n{kind: ConfigMap, metadata: {name: %s}, data: {%s}}\n' \
        p 'UCX_NUM_EPS: "2"' d 'UCX_NUM_PPN: "3", size: 4k' >a.yaml
    pod prefill '' 'envFrom: [{configMapRef: {name: p}}, {configMapRef: {name: lost}}]' >>a.yaml
    pod decode '' 'env: [{name: UCX_ZCOPY_THRESH, valueFrom: {configMapKeyRef: {name: d, key: size}}}]' >>a.yaml
    facts_of a.yaml "preset=nixl $apart visible-nics=none"
    expect_sides UCX_NUM_EPS=2 UCX_ZCOPY_THRESH=4k
    expect_out 'the ConfigMap of envFrom is not read'
}

test_operators() {
    cat >a.yaml <<'END'
kind: MPIJob
spec:
  slotsPerWorker: 4
  mpiReplicaSpecs:
    Launcher:
      template:
        spec:
          containers:
            - image: a
              env: [{name: UCX_NUM_PPN, value: "9"}]
              command: [mpirun, -np, "8", -x, UCX_TLS=rc, ./solver]
    Worker:
      template: {spec: {containers: [{image: a, resources: {limits: {rdma/hca: 1}}}]}}
END
    facts_of a.yaml 'preset=openmpi num-eps=8 ppn=4 apart=none? visible-nics=all'
    expect_json '[.settings[] | select(.source == "settings file") | .name] == ["UCX_TLS"]'
    cat >a.yaml <<'END'
kind: DynamoGraphDeployment
spec:
  envs: [{name: UCX_NUM_EPS, value: "2"}]
  services:
    Frontend: {extraPodSpec: {mainContainer: {image: a}}}
    DecodeWorker:
      envs: [{name: UCX_NUM_PPN, value: "3"}]
      resources: {limits: {gpu: "1", custom: {rdma/ib: "1"}}}
      extraPodSpec:
        hostIPC: true
        mainContainer: {image: a, command: [python3, -m, dynamo.vllm]}
    PrefillWorker:
      resources: {limits: {gpu: "1", custom: {rdma/ib: "1"}}}
      extraPodSpec: {hostIPC: true, mainContainer: {image: a}}
END
    facts_of a.yaml 'preset=nixl? apart=pid? apart=net? apart=gpus visible-nics=all'
    expect_sides 'UCX_NUM_EPS=2 UCX_NUM_PPN=3' UCX_NUM_EPS=2
}

test_compose() {
    cat >a.yaml <<'END'
x-tuning: &tuning {UCX_NUM_EPS: 2}
services:
  a:
    image: a
    ipc: host
    environment: *tuning
    deploy: {resources: {reservations: {devices: [{device_ids: ["2"]}]}}}
  b:
    image: a
    ipc: host
    pid: service:a
    devices: [/dev/infiniband]
    gpus: [{device_ids: ["5"]}]
END
    facts_of a.yaml 'apart=net apart=gpus gpu=2 remote-gpu=5 visible-nics=none remote-visible-nics=all'
    expect_sides UCX_NUM_EPS=2 ''
}

test_launch_lines() {
    local line facts
    while IFS='#' read -r line facts; do
        printf '%b\n' "$line" >a.sh
        facts_of a.sh "$facts"
    done <<'END'
mpirun -np 8 --map-by ppr:4:node -x A ./a -n 99#preset=openmpi num-eps=8 ppn=4
mpirun -n 8 ./a#preset=openmpi? num-eps=8
mpirun --mca pml ucx -H a:2,b:2 -n 4 ./a#preset=openmpi num-eps=4 ppn=2?
mpiexec -ppn 2 -n 4 -genv A b ./a#preset=mpich? num-eps=4
oshrun -n $N ./a#preset=openshmem
module load openmpi\nsrun -N2 --ntasks-per-node=4 ./a#preset=openmpi? num-eps=8 ppn=4
srun --gpus-per-task=1 ./a#apart=gpus?
srun apptainer exec --nv --pid a.sif ./a#apart=pid
apptainer exec --nv a.sif ./a#
dask cuda worker ucx://a:1#preset=ucxx?
dask cuda worker tcp://a:1#
CUDA_VISIBLE_DEVICES=$SLURM_LOCALID ./a#visible-gpus=own
CUDA_VISIBLE_DEVICES=0,1 ./a#
python -m sglang.launch_server --disaggregation-transfer-backend nixl --x true#preset=nixl
docker run --rm --gpus all --ipc=host image --device /dev/infiniband#apart=none? visible-nics=none
docker run --gpus all --ipc host --privileged image --connector nixl#preset=nixl apart=pid apart=net visible-nics=all
docker run $OPTIONS --net=host image --connector nixl#preset=nixl apart=ipc? apart=pid? visible-nics=none?
END
}

test_two_launches_in_one_script() {
    cat >a.sh <<'END'
#!/bin/bash
export UCX_NUM_EPS=2 PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
CUDA_VISIBLE_DEVICES=2 UCX_NUM_PPN=3 vllm serve m --kv-transfer-config NixlConnector,kv_producer &
unset PYTORCH_CUDA_ALLOC_CONF
CUDA_VISIBLE_DEVICES=6 vllm serve m --kv-transfer-config NixlConnector,kv_consumer 2>&1 | tee log &
UCX_TLS=tcp python proxy.py
END
    facts_of a.sh 'preset=nixl gpu=2 remote-gpu=6 visible-gpus=own allocation=torch-expandable
        remote-allocation=plain'
    expect_sides 'UCX_NUM_EPS=2 UCX_NUM_PPN=3' UCX_NUM_EPS=2
    expect_json '[.sides[].name] == ["prefill", "decode"]'
    run 0 ucxplain select --machine dgx-h100 --set gpus=4 --settings a.sh
    expect_err "a.sh:5: machine 'dgx-h100' has no GPU 6"
    printf 'export UCX_NUM_EPS=2 UCX_NUM_PPN=3\ndocker run -e UCX_NUM_PPN image\n' >a.sh
    run 0 ucxplain config --machine laptop --settings a.sh --export shell
    expect_equal "$(cat "$out")" 'export UCX_NUM_PPN=3'
    expect_err 'a.sh:2: UCX_NUM_EPS is left out'
}

run_tests "$@"
