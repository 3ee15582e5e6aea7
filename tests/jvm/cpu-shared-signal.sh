#!/usr/bin/env bash
# Another user of SIGPROF and the agent both keep working.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

# ITIMER_PROF counts kernel ticks, not CPU time. On a shared CPU, a thread that reads its CPU clock
# is switched out between ticks and misses most of them. So its signals are held against that count.
read -r ticks due <<<"$(profile shared.smp interval=1ms OtherProfiler)"
assert_between "$ticks" 100 1e6 "the other profiler's ticks"
assert_near "$ticks" "$due" 3 "the same, against those that were due"
"$sampler" convert shared.smp --format collapsed >stacks
assert_between "$(weight stacks OtherProfiler.after)" 700 1050 "our samples afterwards"

if ((jdk_version >= 25)); then
    profile beside.smp interval=1ms \
        '-XX:StartFlightRecording:filename=flight.jfr,jdk.CPUTimeSample#enabled=true' Shares 500 >/dev/null
    assert_matches <(jfr print --events jdk.CPUTimeSample flight.jfr) Shares.heavy
    assert_matches <("$sampler" convert beside.smp --format collapsed) Shares.heavy
fi
