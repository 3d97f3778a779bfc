#!/bin/bash
# Usage: installs.sh CLONE UCX-PREFIX
# Installs a clone that `make` has built in each of pip's three ways, with no index, and runs the
# main job from each. Both paths are absolute.
set -euo pipefail

clone=$1
prefix=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PIP_NO_INDEX=1 PIP_QUIET=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore

# Usage: try_install NAME SOURCE
try_install() {
    echo "-- pip install: $1"
    /usr/bin/python3 -m venv --without-pip "$1"
    /usr/bin/python3 -m pip --python "$1/bin/python" install "$2"
    "$clone/tests/main_job.sh" "$work/$1/bin/ucxplain" "$prefix" >/dev/null
    "$1/bin/python" -I - "$prefix" <<'END'
import sys, ucxplain
job = ucxplain.Scenario("dgx-h100", peer="inter", mem="cuda")
live = job.select("get", ucx_prefix=sys.argv[1])
assert live.basis == "live" and live.ranges[-1].protocol == "get/zcopy", live
assert job.check("gpu-zero-copy")
END
}

try_install folder "$clone"
/usr/bin/python3 -m pip wheel "$clone"
try_install wheel ./ucxplain-*.whl
# pip makes another clone, whose C would take minutes to show what the first one has shown.
UCXPLAIN_PREFIX=$(echo "$work"/folder/lib/*/site-packages/ucxplain/_prefix) try_install git "git+file://$clone"
