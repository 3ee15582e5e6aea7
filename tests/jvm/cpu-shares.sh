#!/usr/bin/env bash
# A thread's shares and total agree with its own CPU clock, system calls included.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

check() {
    local heavy light kernel total
    read -r heavy light kernel total <<<"$("${@:2}" "-agentpath:$agent=file=shares.smp,$1" Shares 1500)"
    "$sampler" convert shares.smp --format collapsed --thread worker --total >stacks
    assert_near "$(share stacks 'Shares.work;Shares.heavy')" "100 * $heavy / $total" 2 "heavy, $1"
    assert_near "$(share stacks 'Shares.work;Shares.light')" "100 * $light / $total" 2 "light, $1"
    assert_near "$(share stacks 'Shares.work;Shares.kernel')" "100 * $kernel / $total" 2 "kernel, $1"
    assert_near "$(calculate "$(weight stacks) / 1e6")" "$total" "$total / 50" "milliseconds, $1"
}

check interval=1ms "$no_perf" "${java[@]}"
assert_matches <("$sampler" info shares.smp --json | jq -r .cpu.clock) '^monotonic\+tick$'
# The tick alone would give 375.
assert_between "$("$sampler" info shares.smp --json | jq .cpu.samples)" 1200 2500 samples

check interval=1ms,walker=agct "${java[@]}"

# A thread that sleeps often gets a perf event, which does not see the kernel's time. There are
# only some 200 ticks to count that by.
read -r touching computing <<<"$(profile faults.smp interval=1ms PageFaults pages)"
"$sampler" convert faults.smp --format collapsed --thread main >stacks
assert_near "$(share stacks PageFaults.touch 'PageFaults.(touch|compute)|unsampled')" \
    "100 * $touching / ($touching + $computing)" 10 "page faults"
