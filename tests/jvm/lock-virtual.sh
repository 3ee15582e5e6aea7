#!/usr/bin/env bash
# The waits of virtual threads are timed and blamed as those of platform threads are.
. "$(dirname "$0")/../contention.sh"
use_java 21

profile lock.smp lock,wall -Djdk.virtualThreadScheduler.parallelism=4 VirtualContention >truth
check_contention lock.smp truth "stamped semaphore"
