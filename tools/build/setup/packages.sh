#!/bin/sh
# Usage: packages.sh build|test|browser|lint|fuzz|bench|dist|soft-roce...
# Installs the Debian packages that the jobs need and that are missing. Without root or apt-get, it
# prints what to install, and fails. If `build` is first, it prints the libraries' flags, for make.
set -eu

libraries='json-c yaml-0.1 inih expat sqlite3 libdw'
# Linked into the command where the system has them, so that it starts sooner.
archives='libjson-c.a libyaml.a libinih.a libexpat.a libsqlite3.a'
missing=

add_missing() {
    case "$missing " in
    *" $1 "*) ;;
    *) missing="$missing $1" ;;
    esac
}

# Each takes what to look for, and the Debian package that has it.
need_program() {
    command -v "$1" >/dev/null || add_missing "$2"
}

need_python_module() {
    /usr/bin/python3 -c "import importlib.util as u; exit(not u.find_spec('$1'))" 2>/dev/null ||
        add_missing "$2"
}

need_library() {
    pkg-config --exists "$1" 2>/dev/null || add_missing "$2"
}

find_missing() {
    case $1 in
    build)
        need_program cc 'gcc libc6-dev'
        need_program pkg-config pkg-config
        need_library json-c libjson-c-dev
        need_library yaml-0.1 libyaml-dev
        need_library inih libinih-dev
        need_library expat libexpat1-dev
        need_library sqlite3 libsqlite3-dev
        need_library libxxhash libxxhash-dev
        need_library libdw libdw-dev
        ;;
    test)
        need_library cmocka libcmocka-dev
        need_program jq jq
        need_program c++ g++
        need_program groff groff-base
        need_program sqlite3 sqlite3
        need_program ip iproute2
        need_program pgrep procps
        need_program patchelf patchelf
        need_program /usr/bin/time time
        need_program git git
        need_python_module pip python3-pip
        need_python_module pytest python3-pytest
        ;;
    dist)
        need_program patchelf patchelf
        need_program perl perl
        ;;
    bench)
        need_program hyperfine hyperfine
        need_program jq jq
        need_program ip iproute2
        need_program /usr/bin/time time
        ;;
    soft-roce)
        need_program qemu-system-x86_64 qemu-system-x86
        need_program busybox busybox-static
        need_program cpio cpio
        need_program rdma iproute2
        ;;
    browser)
        need_program chromium 'chromium fonts-dejavu-core'
        need_program npm npm
        ;;
    lint)
        need_program clang-format clang-format
        need_program clang-tidy clang-tidy
        need_program shellcheck shellcheck
        need_program /usr/bin/mypy mypy
        ;;
    fuzz)
        need_program clang clang
        ls "$(clang -print-resource-dir 2>/dev/null)"/lib/*/libclang_rt.fuzzer* >/dev/null 2>&1 ||
            add_missing libclang-rt-dev
        ;;
    *)
        echo "usage: $0 build|test|browser|lint|fuzz|bench|dist|soft-roce" >&2
        exit 2
        ;;
    esac
}

install_missing() {
    install="apt-get install -y --no-install-recommends$missing"
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents of these Debian packages:$missing"
        exit 1
    fi
    if [ "$(id -u)" != 0 ]; then
        echo "Some packages are missing. Run this, and then make again:"
        echo "    sudo apt-get update && sudo $install"
        exit 1
    fi
    echo "Installing missing packages:$missing"
    # Parallel jobs of make take turns, since apt fails rather than waits.
    exec 9<"$0"
    flock 9
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive $install -qq 9<&-
}

PATH=$PATH:/usr/sbin:/sbin
for job in "${@:-}"; do
    find_missing "$job"
done
if [ -n "$missing" ]; then
    install_missing >&2
fi
if [ "$1" = build ]; then
    cflags=$(pkg-config --cflags "$libraries")
    libs=$(pkg-config --libs "$libraries")
    printf 'PACKAGE_CFLAGS := %s\nPACKAGE_LIBS := %s\n' "$cflags" "$libs"
    printf 'PACKAGE_ARCHIVES :='
    for archive in $archives; do
        # The compiler gives the bare name back if it has no such file.
        cc -print-file-name="$archive" | sed -n 's|^/| /|p' | tr -d '\n'
    done
    echo
fi
