#!/usr/bin/env bash
# A flood of other events costs no CPU sample, and what is lost of it is counted and shown.
. "$(dirname "$0")/../residents.sh"
need_tool jq

profile storm.smp interval=1ms,lock=1ns,alloc=4k,wall=5ms Storm flood >truth 2>/dev/null
read -r parks cpu_ns <truth
lost=$(info storm.smp .wait.lost)
assert_between "$lost" 1 "$parks" "waits lost"
kept=$("$sampler" info storm.smp --thread flooder --json | jq .wait.samples)
# The few waits of other threads may be among the lost.
assert_between $((kept + lost)) "$parks" $((parks + 50)) "waits kept or counted"

assert_equal "$(info storm.smp .cpu.lost)" 0 "CPU samples lost"
assert_near "$(calculate "$(weight <(stacks storm.smp --event cpu --thread bystander --total) \
    Storm.compute) / $cpu_ns")" 1 0.15 "the bystander's sampled time"

assert_matches <("$sampler" info storm.smp) '[1-9][0-9,]* lost'
assert_matches <("$sampler" report storm.smp --event wait 2>&1) 'lost'
assert_matches <("$sampler" convert storm.smp --event wait -o storm.collapsed 2>&1) 'lost'
