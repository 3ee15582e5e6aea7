#!/usr/bin/env bash
# An attach at any moment of a JVM's start waits for it, and then records its warm-up.
. "$(dirname "$0")/../residents.sh"

for delay in 0 0.01 0.02 0.04 0.08; do
    spawn "${java[@]}" Resident >jvm.out 2>&1
    until [[ $(<"/proc/$pid/comm") == java ]]; do :; done
    sleep "$delay"
    assert_status 0 "$sampler" record -d 50ms -i 100us -o early.smp "$pid"
    assert_equal "$(info early.smp .closed)" true
    wait_for_line jvm.out '^ready$'
    stop "$pid"
    assert_equal "$(grep -v '^WARNING: .*\(agent\|serviceability\)' jvm.out)" ready "the JVM's output"
done

# This one has all its threads, and later JDKs take commands, but it has no JVMTI yet.
spawn "${java[@]}" -Djava.system.class.loader=Laggard Resident idle >jvm.out 2>&1
wait_for_line jvm.out '^lagging$'
assert_status 0 "$sampler" record -d 10ms -o early.smp "$pid"
assert_lacks jvm.out '^sampler|Full thread dump'
stop "$pid"
