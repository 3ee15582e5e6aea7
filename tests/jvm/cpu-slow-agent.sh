#!/usr/bin/env bash
# The agent's own delays neither starve a thread nor leave a timer behind.
# shellcheck source=tests/residents.sh
. "$(dirname "$0")/../residents.sh"
agent=$build/build-tests/agents/libchecked.so
export CHECKED_MODE=slow

# Each walk outlasts five intervals.
read -r _ _ _ total <<<"$(profile slow.smp interval=1ms Shares 300)"
stacks slow.smp --thread worker >collapsed
assert_between "$(weight collapsed Shares.work)" "0.7 * $total" "1.1 * $total" "sampled milliseconds"
assert_between "$("$sampler" convert slow.smp --format jsonl | jq -s '
    (map(select(.name == "cpu.handler_calls").added) | add) /
    (map(select(.type == "cpu" and .stack != ["[unsampled]"])) | length)')" 0.95 1.05 \
    "walks that were charged, for each sample"

# CPU sampling stops while threads are setting up their clocks. The engine runs on.
resident "-agentpath:$agent=file=other.smp,interval=off,lock=1s" Nursery
"$sampler" record -d 100ms -o brief.smp "$pid" 2>/dev/null
children() { cat "/proc/$pid"/task/*/comm | grep -c '^child$'; }
has_children() { (($(children) >= $1)); }
wait_for has_children $(($(children) + 10))
has_no_timers() { ! grep -q ^ID "/proc/$pid/timers"; }
wait_for has_no_timers
