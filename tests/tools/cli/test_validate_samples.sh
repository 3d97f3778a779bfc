#!/bin/bash
# A seeded sample of random scenarios for each release and oracle. SAMPLE=200 makes it larger.
. tests/harness.sh
. tests/mock/verbs/need.sh

size=${SAMPLE:-10}

# Usage: sample_each_release ORACLE [ARGUMENT...]
# On hosts of our own, where every release can use TCP. LAUNCHER stands for the second one.
sample_each_release() {
    local release seed=0 tables=0
    need_namespaces
    for release in $(validated_releases); do
        need_ucx "$release"
        # shellcheck disable=SC2016 # the inner shell expands it
        run 0 on_two_hosts bash -c 'ucxplain validate "${@/#LAUNCHER/$UX_LAUNCHER}"' - --json \
            --ucx-prefix "$ucx" --random "$size" --seed $((++seed)) --patience 1 --oracle "$@"
        expect_json ".profile == \"$release\" and .oracle == \"$1\" and .mismatches == 0 and
            .scenarios == $size"
        tables=$((tables + $(jq .tables_compared "$out")))
    done
    ((tables >= size * seed && seed > 0)) || fail "only $tables tables were compared"
}

test_host() {
    sample_each_release host
}

test_two_hosts() {
    sample_each_release host --launcher LAUNCHER --tables-only
}

# The transport models must carry one capture over to every other release.
test_host_from_a_capture_under_the_newest_release() {
    need_ucx 1.22.0
    need_namespaces
    run 0 on_two_hosts ucxplain capture --ucx-prefix "$ucx" -o host.json
    sample_each_release host --machine host.json --tables-only
}

test_mock_uct() {
    sample_each_release mock-uct
}

test_mock_uct_with_a_peer_on_the_newest_release() {
    need_ucx 1.22.0
    sample_each_release mock-uct --remote-ucx-prefix "$ucx" --tables-only
}

test_cuda_double() {
    [[ -e $build/cuda-double/libcuda.so.1 ]] || skip "no CUDA headers; 'make ucx' installs them"
    sample_each_release cuda-double
}

test_verbs_double() {
    need_verbs_double
    size=$((size / 2))
    # The double starts slowly, and a sample of one that seems to hang would compare nothing.
    sample_each_release verbs-double --tables-only --patience 3
}

run_tests "$@"
