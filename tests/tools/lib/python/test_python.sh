#!/bin/bash
# The Python module, as pip installs it from this build.
. tests/harness.sh

test_the_module_and_the_example_of_a_deployment() {
    need_ucx 1.22.0
    export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$PWD/site UX_TEST_UCX=$ucx
    MAKEFLAGS='' run 0 make -s -C "$root" install BUILD="${build#"$root"/}" PREFIX="$PWD/prefix"
    UCXPLAIN_PREFIX=$PWD/prefix run 0 /usr/bin/python3 -m pip install --no-index --target site "$root"
    local pytest=(/usr/bin/python3 -m pytest -q -p no:cacheprovider)
    run 0 "${pytest[@]}" "$root/tests/tools/lib/python"

    cp -r prefix/share/doc/ucxplain/examples/pytest example
    run 0 "${pytest[@]}" example
    expect_out '4 passed'
    sed -i 's/UCX_TLS=rc,/UCX_TLS=tcp,/' example/job.sh
    run 1 "${pytest[@]}" example -k no_copy
    expect_out 'UCX_TLS=tcp,'
}

run_tests "$@"
