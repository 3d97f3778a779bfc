#!/bin/bash
# The folder of `make dist`, and a rehearsal of its script on the CUDA double.
. tests/harness.sh

# One for each CUDA runtime but the oldest, which comes only with a whole toolkit.
releases=(1.18.1 1.22.0)
made=$(mktemp -d)
trap 'rm -rf "$made"' EXIT

# Puts the folder somewhere other than where it was made.
copy_dist() {
    local release
    for release in "${releases[@]}"; do
        need_ucx "$release"
    done
    if [[ ! -e $made/dist ]]; then
        (cd "$root" && tools/build/dist/assemble.sh "$build" "$installs" "$made/dist" "${releases[@]}")
    fi
    cp -R "$made/dist" 'the folder'
}

use_double() {
    local gpu=compute_major=9,nvlinks=18,dmabuf=true
    [[ -e $build/cuda-double ]] || skip "the CUDA double was not built"
    export LD_LIBRARY_PATH=$build/cuda-double UCXPLAIN_DOUBLE_GPUS="$gpu;$gpu"
}

# Usage: count_cases LIST...
# How many cases the script has in these lists.
count_cases() {
    local list
    for list in "$@"; do
        sed -n "/^$list='\$/,/^'\$/p" 'the folder/validate-gpu.sh'
    done | grep -c -e ' --op '
}

test_needs_only_glibc_and_the_driver() {
    copy_dist
    local file name
    while IFS= read -r file; do
        for name in $(patchelf --print-needed "$file"); do
            [[ $name =~ ^(ld-linux|lib(c|m|dl|rt|pthread|cuda|nvidia-ml)\.so) ||
                -n $(find . -name "$name") ]] || fail "$file needs $name"
        done
    done < <(find . -type f \( -name '*.so*' -o -name 'ucxplain*' \))
    expect_equal "$(find . -type l)" ''
    ! grep -rqF "$(realpath "$installs")/" 'the folder/ucx' || fail "a prefix is left in the folder"
}

test_does_the_main_job() {
    copy_dist
    run 0 "$root/tests/main_job.sh" "$PWD/the folder/bin/ucxplain" "$PWD/the folder/ucx/1.22.0"
}

# 1.16.0 ships no ucx.conf, and a build from source names its own prefix.
test_takes_an_install_that_is_not_like_the_packages() {
    need_ucx 1.22.0
    local own=installs/1.22.0
    mkdir -p "$own/lib"
    cp -RL "$ucx"/lib/libuc?.so.0 "$ucx/lib/ucx" "$own/lib"
    patchelf --set-rpath "$PWD/$own/lib" "$own"/lib/libuc?.so.0
    copy_dist
    ln -s "$installs/cuda-runtime-13" installs
    (cd "$root" && tools/build/dist/assemble.sh "$build" "$OLDPWD/installs" "$OLDPWD/moved")
    rm -r installs
    run 0 moved/bin/ucxplain capture --ucx-prefix moved/ucx/1.22.0 -o machine.json UCX_NET_DEVICES=lo
    run 0 moved/bin/ucxplain trace -o traces -- true
}

test_says_why_there_is_no_gpu() {
    copy_dist
    CUDA_VISIBLE_DEVICES='' run 3 'the folder/validate-gpu.sh'
    expect_err 'no GPU'
    expect_err CUDA
    [[ ! -e gpu-results ]] || fail "it left results"
}

test_rehearsal_names_the_double_and_leaves_fixtures() {
    copy_dist
    use_double
    UCX_TLS=nosuch run 0 'the folder/validate-gpu.sh'
    expect_out 'the CUDA driver double, not a GPU'
    local cases
    cases=$(count_cases cases pair_cases)
    grep -q '^no namespaces' gpu-results/summary.txt ||
        cases=$((cases + $(count_cases container_cases)))
    # Each release also has its capture, and 1.22.0 alone the failover case.
    expect_equal "$(grep -c ' ok$' gpu-results/summary.txt)" $(((cases + 1) * ${#releases[@]} + 1))
    expect_out 'failover   ok'
    expect_out 'swapped    ok'
    expect_out 'no fabric handles'
    run 2 'the folder/validate-gpu.sh'
    expect_err gpu-results

    unset LD_LIBRARY_PATH UCXPLAIN_DOUBLE_GPUS
    local release
    for release in "${releases[@]}"; do
        run 0 cat "gpu-results/$release/cuda.json"
        expect_json '.oracle == "cuda-double" and .transfers > 20 and .mismatches == 0'
        run 0 ucxplain validate --replay "gpu-results/$release/recording.jsonl" --json
        # shellcheck disable=SC2016 # this is jq's
        expect_json --argjson cases "$(grep -c "^$release .* ok$" gpu-results/summary.txt)" \
            '.oracle == "cuda-double" and .scenarios == $cases - 1 and .tables_compared > 50'
        run 0 ucxplain select --machine "gpu-results/$release/machine.json" --mem cuda --op get \
            --remote-gpu 0 UCX_NET_DEVICES=lo --json
        expect_json '.basis == "captured" and .tables[0].ranges[0].config == "cuda_ipc/cuda"'
    done
}

test_a_wrong_prediction_fails_the_script() {
    copy_dist
    use_double
    rm -r 'the folder/ucx/1.18.1'
    # After the capture, the shipped file changes real UCX behind the prediction's back.
    mv 'the folder/bin/ucxplain' 'the folder/bin/ucxplain.real'
    cat >'the folder/bin/ucxplain' <<'END'
#!/bin/sh
"$0.real" "$@" || exit
[ "$1" != capture ] ||
    printf '[All]\nUCX_RNDV_FRAG_SIZE=host:100k\n' >>"${0%/*}/../ucx/1.22.0/etc/ucx/ucx.conf"
END
    chmod +x 'the folder/bin/ucxplain'
    run 1 'the folder/validate-gpu.sh'
    expect_out 'staged     FAILED'
}

test_running_out_of_time_is_not_a_pass() {
    copy_dist
    use_double
    UCXPLAIN_GPU_SECONDS=0 run 3 'the folder/validate-gpu.sh'
    expect_err 'out of time'
}

run_tests "$@"
