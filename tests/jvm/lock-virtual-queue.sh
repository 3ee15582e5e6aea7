#!/usr/bin/env bash
# No wait is lost when a thousand virtual threads queue, and resume on other carriers.
. "$(dirname "$0")/../residents.sh"
use_java 21

profile queue.smp lock,interval=off -Djdk.virtualThreadScheduler.parallelism=4 VirtualQueue >truth
stacks queue.smp --event lock --total >locks
while read -r method waited_ns; do
    assert_near "$(calculate "$(weight locks "VirtualQueue.$method;") / $waited_ns")" 1 0.05 "$method"
done <truth
