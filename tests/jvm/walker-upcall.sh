#!/usr/bin/env bash
# A stack goes on through the native frames between a downcall and an upcall.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

use_java 25
profile upcall.smp interval=1ms Upcall
"$sampler" convert upcall.smp --format collapsed >stacks
assert_between "$(share stacks '^Upcall.main;.*qsort.*;Upcall.compare' Upcall.compare)" 95 100 whole
