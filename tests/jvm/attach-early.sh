#!/usr/bin/env bash
# An attach at any moment of a JVM's start waits for it, and then records its warm-up. Its outcome
# is the JVM's own answer.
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

# A cleaner of /tmp has taken the socket, and the JVM makes another.
resident -XX:+StartAttachListener Resident idle
wait_for test -S "/tmp/.java_pid$pid"
rm "/tmp/.java_pid$pid"
assert_status 0 "$sampler" record -d 10ms -o cleaned.smp "$pid"
assert_lacks jvm.out 'Full thread dump'
stop "$pid"

# Nothing outside the JVM shows this flag.
((jdk_version >= 11)) || exit 0
echo -XX:-EnableDynamicAgentLoading >flags
resident -XX:-UsePerfData @flags Resident idle
assert_status 1 "$sampler" record -d 10ms -o refused.smp "$pid"
assert_contains stderr "it was started with -XX:-EnableDynamicAgentLoading"
stop "$pid"
