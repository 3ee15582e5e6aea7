#!/usr/bin/env bash
# Samples and pauses bear the times at which they happened, two competing threads get their true
# shares, and another profiler that had SIGPROF first sees none of our signals.
. "$(dirname "$0")/../residents.sh"

profile times.smp interval=1ms Timetable >truth
"$sampler" convert times.smp --format jsonl >events 2>/dev/null

# check NAME FILTER
check() {
    local start end earliest latest
    read -r _ start end < <(grep "^$1 " truth)
    read -r earliest latest < <(jq -rs "map(select($2).time_ns / 1e6 - $start) | \"\(min) \(max)\"" events)
    assert_between "$earliest" -1 $((end - start + 2)) "$1: earliest, in ms from its start"
    assert_between "$latest" -1 $((end - start + 2)) "$1: latest"
}
for method in first second; do
    check $method ".type == \"cpu\" and any(.stack[]; . == \"Timetable.$method\")"
done
check collection '.type == "gc" and .cause == "System.gc()"'

stacks times.smp --total >all
for side in left right; do
    assert_near "$(calculate "$(weight all "Timetable.$side") / $(sed -n "s/^$side //p" truth)")" \
        1 0.05 "$side"
done

run_java "-agentpath:$build/build-tests/jni/libearly_profiler.so" \
    "-agentpath:$agent=file=second.smp,interval=1ms" Shares 300 >/dev/null 2>signals
read -r own foreign <signals
assert_between "$own" 1 1000 "the other profiler's ticks"
assert_equal "$foreign" 0 "our signals that reached it"
assert_between "$(weight <(stacks second.smp) Shares.work)" 250 400 "our samples"
