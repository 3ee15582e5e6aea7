#!/usr/bin/env bash
# Wall and lock recordings start and stop amid threads that contend and end, and leave nothing.
. "$(dirname "$0")/../residents.sh"
need_tool jq

resident -Xcheck:jni Storm churn
for round in $(seq "${SAMPLER_ROUNDS:-12}"); do
    options=(--wall=1ms --lock=1us)
    "$sampler" record -d 30ms --interval off "${options[@]:round % 3 / 2:2 - (round % 3 > 0)}" \
        -o "round-$round.smp" "$pid" 2>/dev/null
done
is_clean() { ! grep -q ^ID "/proc/$pid/timers"; }
wait_for is_clean
assert_lacks <(sed '1,/^ready$/d' jvm.out) 'WARNING in|FATAL|Re-registering'
assert_matches <(stacks round-*.smp --event lock --label owner=brief) 'Storm.contend;java.lang.Object '
assert_matches <(stacks round-*.smp --event lock --label owner=brief) 'ReentrantLock.NonfairSync '
assert_contains <(stacks round-*.smp --event wall --label state=blocked) Storm.contend
