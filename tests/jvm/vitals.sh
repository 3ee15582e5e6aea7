#!/usr/bin/env bash
# Every recording has GC pauses, heap use, classes and threads, as the JVM itself reports them.
. "$(dirname "$0")/../harness.sh"
need_tool jq

# record THREADS FLAG...
record() {
    profile vitals.smp interval=off -Xmx256m "${@:2}" Vitals "$1" >truth
    "$sampler" convert vitals.smp --format jsonl >events 2>notices
}
truth() { awk -v name="$1" '$1 == name { print $2 }' truth; }
# of TYPE FILTER
of() { jq -s --arg type "$1" "map(select(.type == \$type)) | $2" events; }

for collector in Serial G1; do
    record 20 "-XX:+Use${collector}GC"
    [[ $collector != Serial ]] ||
        assert_near "$(of gc length)" "$(truth collections)" 1 "pauses"
    explicit='map(select(.cause == "System.gc()"))'
    assert_equal "$(of gc "$explicit | length")" 5 "$collector's pauses for System.gc"
    assert_between "$(of gc "$explicit | map(.duration_ns) | add")" 1e6 "$(truth collecting_ns)" \
        "their time"
    assert_between "$(of gc 'last.heap_used')" 40e6 "$(truth heap_used) + 2e6" "heap after the last"
    assert_near "$(of jvm 'last.heap_used')" "$(truth heap_used)" 8e6 "heap at the end"
done
assert_equal "$(of jvm 'last.heap_max')" "$(truth heap_max)" "the heap's limit"
assert_near "$(of jvm 'last.classes')" "$(truth classes)" 30 "classes"
assert_between "$(of jvm 'map(.classes_loaded) | add')" 200 2000 "classes loaded"
assert_between "$(of jvm 'map(.classes_unloaded) | add')" 190 250 "classes unloaded"
for type in thread_start thread_end; do
    assert_equal "$(grep "\"$type\"" events | grep -c '"brief-')" 20 "$type events"
done
assert_lacks <(grep '"thread_' events) sampler-

# Under churn the totals stay exact, and the single events are bounded.
record 1500 -XX:-UsePerfData
assert_between "$(of jvm 'map(.threads_started) | add')" 1500 1510 "threads started"
assert_between "$(of jvm 'map(.threads_ended) | add')" 1500 1510 "threads ended"
seconds=$("$sampler" info vitals.smp --json | jq '.duration_ns / 1e9')
assert_between "$(grep -c '"type": *"thread_' events)" 1000 "1001 + 100 * $seconds" "those listed"
assert_contains events threads.unlisted
assert_between "$(of gc length)" 5 100 "pauses without counters"
assert_contains events "classes are not counted"
