#!/bin/bash
. tests/harness.sh

# Installs under DESTDIR, and then moves the result, so nothing can lean on where it was put.
install_here() {
    MAKEFLAGS='' run 0 make -s -C "$root" install BUILD="${build#"$root"/}" DESTDIR="$PWD/stage dir" PREFIX=/opt/ux
    mv "stage dir/opt/ux" prefix
    export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig PATH=$PWD/prefix/bin:$PATH
    cp -r prefix/share/doc/ucxplain/examples/cmocka example
    [[ $(nm -D prefix/lib/libucxplain.so) != *__asan* ]] || export CFLAGS=-fsanitize=address,undefined
}

test_the_example_passes_and_its_failures_explain_themselves() {
    install_here
    MAKEFLAGS='' run 0 make -C example test
    expect_err "[  PASSED  ] 3 test(s)"
    sed -i 's/"get_zcopy"/"put_zcopy"/' example/test_protocols.c
    MAKEFLAGS='' run 2 make -C example test
    expect_err "  1M..inf rndv/get/zcopy"
    expect_err "actual:"
    expect_err "UCX_RNDV_SCHEME=put_zcopy"
    expect_err "test_protocols.c:10"
}

test_the_example_of_copies_holds_for_the_model_and_for_a_real_build() {
    need_ucx 1.22.0
    install_here
    MAKEFLAGS='' run 0 make -C example test_copies
    local copiers
    copiers=$(printf 'amo%s/mtype still copies\n' 32/fetch 64/fetch 32/cswap 64/cswap)
    # Nothing but the library's own place leads to the probe and the mock.
    run 0 env PATH=/usr/bin:/bin example/test_copies ucx-prefix="$ucx" mem=cuda
    expect_equal "$(grep 'still copies' "$out")" "$copiers"
    # A failed assertion jumps past the calls that free.
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
    run 1 example/test_copies ucx-prefix=nowhere
    expect_err "no UCX at nowhere"
    sed -i 's/\[fc\]/f/' example/test_copies.c
    MAKEFLAGS='' run 0 make -C example test_copies
    run 1 example/test_copies mem=cuda
}

test_the_library_exports_only_its_own_names_and_links_statically_as_cxx() {
    install_here
    local exported flags
    exported=$(grep -o 'ucxplain_[a-z_]*(' prefix/include/ucxplain.h | tr -d '(' | sort)
    expect_equal "$(nm -D --defined-only -j prefix/lib/libucxplain.so | sort)" "$exported"
    expect_equal "$(nm -g --defined-only -j prefix/lib/libucxplain.a | sort)" "$exported"
    run 0 readelf -d prefix/lib/libucxplain.so
    expect_out "soname: [libucxplain.so.0]"
    rm prefix/lib/libucxplain.so*
    read -ra flags <<<"${CFLAGS:-} $(pkg-config --static --cflags --libs ucxplain) -lcmocka"
    run 0 c++ -std=c++11 -pedantic -Wall -Wextra -Werror -x c++ example/test_protocols.c "${flags[@]}"
    run 0 ./a.out
}

test_the_installed_command_finds_its_probe_mocks_and_tracer() {
    need_ucx 1.22.0
    install_here
    run 0 "$root/tests/main_job.sh" "$PWD/prefix/bin/ucxplain" "$ucx"
    run 0 ucxplain validate --ucx-prefix "$ucx" --oracle mock-uct --machine cpu-ib --op get
    run 0 ucxplain validate --ucx-prefix "$ucx" --oracle cuda-double --mem cuda --op get UCX_NET_DEVICES=lo
    UCX_NET_DEVICES=lo run 0 ucxplain trace -o traces -- "$ucx/bin/ucx_info" -e -u t
    [[ -n $(ls traces) ]] || fail "no trace was written"
}

test_the_man_page_and_completion_cover_the_commands() {
    install_here
    run 0 groff -man -ww -Tascii -P-cbou prefix/share/man/man1/ucxplain.1
    expect_absent warning:
    expect_out "--vary NAME=VALUES"
    # shellcheck source=/dev/null
    . prefix/share/bash-completion/completions/ucxplain
    COMP_CWORD=1 _ucxplain ucxplain swe ucxplain
    expect_equal "${COMPREPLY[*]}" sweep
    COMP_WORDS=(ucxplain select --mach)
    COMP_CWORD=2 _ucxplain ucxplain --mach select
    expect_equal "${COMPREPLY[*]}" --machine
    COMP_CWORD=3 _ucxplain ucxplain dgx- --machine
    expect_equal "${COMPREPLY[*]}" "dgx-a100 dgx-b200 dgx-h100"
}

run_tests "$@"
