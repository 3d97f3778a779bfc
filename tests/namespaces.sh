# shellcheck shell=bash
# Hosts of our own making, for real UCX's TCP. Source this from the repository root, or run
#
#     bash tests/namespaces.sh COMMAND...
#
# to run a command on the first of two hosts. They have separate network and IPC namespaces and
# their own sysfs, which is what UCX needs to call them two nodes; the device veth0 joins them.
# The command finds the words that start a program on the second host in $UX_LAUNCHER.
# Nothing needs root where user namespaces are allowed, and nothing outlives the command.

namespaces_script=$(realpath "${BASH_SOURCE[0]}")

# Usage: on_two_hosts COMMAND...
on_two_hosts() {
    local -a as_root=()
    ((EUID == 0)) || as_root=(--user --map-root-user)
    unshare "${as_root[@]}" --net --ipc --mount bash "$namespaces_script" --inside "$@"
}

# Skips the test on a machine that allows no namespaces.
need_namespaces() {
    local why
    why=$(on_two_hosts true 2>&1) || skip "cannot make network namespaces: $why"
}

# Ends a test file in place of run_tests, and runs all of its tests on the first host. Each starts
# with need_first_host.
run_tests_on_first_host() {
    if [[ -z ${UX_LAUNCHER:-} ]] && on_two_hosts true 2>/dev/null; then
        on_two_hosts bash "$0" "$@"
    else
        run_tests "$@"
    fi
}

need_first_host() {
    [[ -n ${UX_LAUNCHER:-} ]] || skip "cannot make network namespaces"
}

# Usage: start_host NUMBER
# UCX looks for devices in sysfs, which shows the namespace of whoever mounted it.
start_host() {
    mount -t sysfs sysfs /sys
    ip link set lo up
    ip address add "192.0.2.$1/24" dev veth0
    ip link set veth0 up
}

# UCX ignores a device until the kernel has noticed its carrier, which can take a second.
await_carrier() {
    until [[ $(</sys/class/net/veth0/operstate) == up ]]; do
        sleep 0.02
    done
}

run_on_first_host() {
    local keeper second
    # The second host lasts while this process waits for input, so even SIGKILL ends both.
    exec {keeper}> >(exec unshare --net --ipc --mount cat >/dev/null 2>&1)
    second=$!
    while [[ /proc/$second/ns/net -ef /proc/self/ns/net ]]; do
        sleep 0.01
    done
    [[ -e /proc/$second/ns/net ]]
    until [[ $(<"/proc/$second/comm") == cat ]]; do
        sleep 0.01
    done
    local -a launcher=(nsenter --target "$second" --net --ipc --mount --root --wd)
    ip link add veth0 type veth peer name veth0 netns "$second"
    start_host 1
    "${launcher[@]}" bash "$namespaces_script" --second
    await_carrier
    UX_LAUNCHER=${launcher[*]} "$@" {keeper}>&-
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    set -eu
    PATH=$PATH:/usr/sbin:/sbin
    case ${1:?usage: namespaces.sh COMMAND...} in
    --inside) run_on_first_host "${@:2}" ;;
    --second) start_host 2 && await_carrier ;;
    *) on_two_hosts "$@" ;;
    esac
fi
