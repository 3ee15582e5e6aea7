#!/usr/bin/env bash
# Wall-clock sampling sees parked threads without waking them.
. "$(dirname "$0")/../residents.sh"

mkfifo input
exec 3<>input
resident Idlers 0 200 wait <input
mapfile -t crowd < <(grep -lx sampler-crowd "/proc/$pid"/task/*/comm)
assert_equal "${#crowd[@]}" 200
switches() { awk '/^voluntary/ { sum += $2 } END { print sum }' "${crowd[@]/%comm/status}"; }

before=$(switches)
"$sampler" record -d 1s --wall 1ms -o wall.smp "$pid"
assert_between $(($(switches) - before)) 0 "2 * 200" "wake-ups in a thousand periods"
assert_near "$(calculate "$(weight <(stacks wall.smp --event wall --thread sampler-crowd --total) \
    LockSupport.park) / $(info wall.smp .duration_ns)")" 200 20 "parked threads"
stop "$pid"
