#!/usr/bin/env bash
# A short, fine recording beside a lasting one is not left on the kernel's tick.
. "$(dirname "$0")/../residents.sh"

resident "-agentpath:$agent=window=1m" Resident
wait_for has_samples "$pid" 30
"$sampler" record -d 450ms -i 100us -o fine.smp "$pid"
stop "$pid"
worked_ms=$(calculate "$(weight <(stacks fine.smp --thread worker --total)) / 1e6")
assert_between "$("$sampler" info fine.smp --thread worker --json | jq .cpu.samples)" \
    "1.5 * $worked_ms" 1e9 "samples, of which the fastest tick gives one a millisecond"
