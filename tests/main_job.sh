#!/bin/bash
# Usage: main_job.sh UCXPLAIN UCX-PREFIX
# The main job, in an empty folder: capture, predict, validate, store and show. Both paths are
# absolute. Each copy of the product that a user can end up with must be able to do it.
set -euo pipefail

ucxplain=$1
prefix=$2
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
cd "$HOME"
unset "${!UCX_@}" UCXPLAIN_DB XDG_DATA_HOME
export UCX_NET_DEVICES=lo

"$ucxplain" capture --ucx-prefix "$prefix" -o node.json
"$ucxplain" select --machine node.json --op tag_send UCX_RNDV_THRESH=16k --save trial
"$ucxplain" validate --ucx-prefix "$prefix" --op tag_send,get --json |
    jq -e '.tables_compared >= 2 and .mismatches == 0'
"$ucxplain" show trial --json | jq -e '.basis == "captured" and .tables[0].ranges[-1].min == 16384'
