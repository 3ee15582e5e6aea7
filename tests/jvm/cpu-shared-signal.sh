#!/usr/bin/env bash
# Another user of SIGPROF and the agent both keep working.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

# About 110 are due, but a process-wide timer loses signals whenever the machine is busy.
assert_between "$(profile shared.smp interval=1ms OtherProfiler)" 20 200 "the other profiler's ticks"
"$sampler" convert shared.smp --format collapsed >stacks
assert_between "$(weight stacks OtherProfiler.after)" 700 1050 "our samples afterwards"

if ((jdk_version >= 25)); then
    profile beside.smp interval=1ms \
        '-XX:StartFlightRecording:filename=flight.jfr,jdk.CPUTimeSample#enabled=true' Shares 500 >/dev/null
    assert_matches <(jfr print --events jdk.CPUTimeSample flight.jfr) Shares.heavy
    assert_matches <("$sampler" convert beside.smp --format collapsed) Shares.heavy
fi
