#!/bin/sh
# Usage: headers.sh [FOLDER...]
# Prints compiler flags for the folders that hold the headers of CUDA 12.4 or later: an installed
# toolkit's first, then those given. Prints nothing if there is none.
set -eu

for folder in "${CUDA_HOME:-/usr/local/cuda}/include" /usr/include "$@"; do
    [ -r "$folder/cuda.h" ] || continue
    version=$(sed -n 's/^#define CUDA_VERSION \([0-9]*\).*/\1/p' "$folder/cuda.h")
    if [ "${version:-0}" -ge 12040 ]; then
        case $folder in
        /usr/include) echo "-idirafter $folder" ;;
        *) echo "-isystem $folder" ;;
        esac
    fi
done
