# shellcheck shell=bash
# For tests that draw their cases. They seed RANDOM from $SEED.

# Sets $picked. A subshell would lose the generator's state.
pick() {
    # shellcheck disable=SC2034 # the caller reads it
    picked=${*:RANDOM % $# + 1:1}
}

# Usage: chance PERCENT
chance() {
    ((RANDOM % 100 < $1))
}
