#!/usr/bin/env bash
# Waits in Java and in native code end as they would without the profiler.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

for interval in 100us 1ms 10ms; do
    assert_equal "$(profile waits.smp interval=$interval NativeWaits)" "own signal: 4" "at $interval"
done
assert_matches <("$sampler" info waits.smp --json | jq -r .cpu.clock) tick

assert_equal "$("$no_perf" "${java[@]}" "-agentpath:$agent=file=waits.smp,interval=500us" NativeWaits)" \
    "own signal: 4" "without perf events"
assert_matches <("$sampler" info waits.smp --json | jq -r .cpu.clock) monotonic
