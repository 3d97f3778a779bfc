#!/bin/bash
# Usage: assemble.sh BUILD INSTALLS FOLDER [RELEASE...]
# Fills a relocatable folder that needs only glibc and NVIDIA's driver: the command, its helpers, and
# each release under INSTALLS (all by default), stripped and with the CUDA runtime that it links to.
set -euo pipefail

readonly limit_mib=40
readonly marker=validate-gpu.sh
build=$1
installs=$2
folder=$3
shift 3

die() {
    echo "make dist: $*" >&2
    exit 1
}

# Usage: copy_stripped FILE FOLDER
copy_stripped() {
    mkdir -p "$2"
    strip --strip-unneeded -o "$2/${1##*/}" "$1"
}

# Usage: add_program FILE SUBFOLDER PATH-FROM-THERE-TO-LIB
add_program() {
    local library
    copy_stripped "$1" "$work/$2"
    # An RPATH, unlike a RUNPATH, also serves the libraries' own dependencies.
    patchelf --force-rpath --set-rpath "\$ORIGIN/$3" "$work/$2/${1##*/}"
    ldd "$1" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }' |
        while read -r library; do
            copy_stripped "$library" "$work/lib"
        done
}

# Prints the path of a CUDA runtime such as libcudart.so.12, and installs it first if need be.
find_runtime() {
    local major=${1#libcudart.so.} package
    major=${major%%.*}
    local prefix=$installs/cuda-runtime-$major
    if [[ ! -d $prefix/conda-meta ]]; then
        # CUDA 11's only comes inside the whole toolkit.
        package=cuda-cudart_linux-64
        ((major >= 12)) || package=cudatoolkit
        tools/build/setup/conda.sh "$prefix" "$package=$major" >&2
    fi
    find "$prefix/" -name "$1" -print -quit | grep . || die "no $1 under $prefix"
}

# UCX falls back on the prefix that it was installed in. Blanking that keeps the folder to itself.
forget_prefix() {
    local prefix
    prefix=$(strings "$1" | sed -n 's|^\(/.*\)/lib/ucx$|\1|p')
    [[ -n $prefix ]] || return 0
    PREFIX=$prefix perl -0777 -pi -e 's|\Q$ENV{PREFIX}\E/|"/" . "_" x (length($&) - 2) . "/"|ge' "$1"
}

# CUDA 13's runtime names the C++ libraries, and uses nothing from them.
drop_unused_needs() {
    if [[ $(patchelf --print-needed "$1") == *libstdc++* &&
        ! $(nm --dynamic --undefined-only "$1") =~ CXX|GCC_|\ _Z ]]; then
        patchelf --remove-needed libstdc++.so.6 --remove-needed libgcc_s.so.1 "$1"
    fi
}

add_release() {
    local from=$installs/$1 to=$work/ucx/$1 name runtime
    [[ -e $from/lib/ucx/libuct_cuda.so.0 ]] || die "no UCX with CUDA in $from"
    for name in ucp uct ucs ucm; do
        copy_stripped "$from/lib/lib$name.so.0" "$to/lib"
    done
    for name in uct_cuda ucm_cuda uct_cma; do
        copy_stripped "$from/lib/ucx/lib$name.so.0" "$to/lib/ucx"
    done
    # A build from source names its own prefix here.
    patchelf --force-rpath --set-rpath "\$ORIGIN" "$to"/lib/*.so.0
    patchelf --force-rpath --set-rpath "\$ORIGIN/.." "$to"/lib/ucx/*.so.0
    forget_prefix "$to/lib/libucs.so.0"
    # 1.16 ships none.
    [[ ! -e $from/etc/ucx/ucx.conf ]] || install -D -m 644 {"$from","$to"}/etc/ucx/ucx.conf
    name=$(patchelf --print-needed "$from/lib/ucx/libucm_cuda.so.0" | grep '^libcudart')
    runtime=$(find_runtime "$name")
    install -m 755 "$runtime" "$to/lib/$name"
    drop_unused_needs "$to/lib/$name"
}

[[ $(uname -m) == x86_64 ]] || die "it builds only on x86-64"
if [[ -e $folder && ! -e $folder/$marker ]]; then
    rmdir "$folder" 2>/dev/null || die "$folder exists, and is not an earlier result"
fi
releases=("$@")
if ((${#releases[@]} == 0)); then
    releases=("$installs"/[0-9]*[0-9])
    releases=("${releases[@]##*/}")
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
add_program "$build/ucxplain" bin ../lib
add_program "$build/ucxplain-probe" libexec/ucxplain ../../lib
add_program "$build/ucxplain-node" libexec/ucxplain ../../lib
copy_stripped "$build/libucxplain-trace.so" "$work/libexec/ucxplain"
for release in "${releases[@]}"; do
    add_release "$release"
done
install -m 755 "tools/build/dist/$marker" "$work"
install -m 644 LICENSE tools/build/dist/NOTICE "$work"

size_kib=$(du -sk --apparent-size "$work" | cut -f1)
((size_kib < limit_mib * 1024)) || die "$((size_kib / 1024)) MiB is over the $limit_mib MiB limit"

# Results that the script wrote there are left alone.
mkdir -p "$folder"
rm -rf "${folder:?}"/{bin,lib,libexec,ucx}
cp -R "$work"/* "$folder"
glibc=$(objdump -T "$folder/bin/ucxplain" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
echo "$folder: $((size_kib / 1024)) MiB, with UCX ${releases[*]}."
echo "On a GPU machine with glibc ${glibc#GLIBC_} or later, run its $marker."
