#!/usr/bin/env bash
# Rotation, keep, window, duration and budget, in a JVM that refuses attach.
. "$(dirname "$0")/../residents.sh"

# The two start-up recordings end at the same instant, and whole.smp begins first.
resident -XX:+DisableAttachMechanism "-agentpath:$agent=interval=1ms,file=whole.smp" \
    "-agentpath:$agent=interval=1ms,file=part.smp,rotate=100ms" Resident
touch kept-000002.smp
"$sampler" start "$pid" -i 1ms --file kept.smp --rotate 50ms --keep 200ms
"$sampler" start "$pid" -i 1ms --window 400ms
"$sampler" start "$pid" --file brief.smp --duration 100ms
wait_for has_recordings "$pid" 4
assert_equal "$(info brief.smp .closed)" true
assert_between "$(info brief.smp .duration_ns)" 1e8 1e11 "the brief recording's length"

wait_for has_files 15 'part-*.smp'
assert_status 0 "$sampler" dump "$pid" -o window.smp
assert_equal "$(info window.smp .closed)" true
assert_contains <(stacks window.smp) Resident.serve
assert_status 0 "$sampler" dump "$pid" --id 1 -o so-far.smp
assert_between "$(info window.smp .duration_ns)" 4e8 "$(info so-far.smp .duration_ns) - 2e8" \
    "the window's length"
stop "$pid"

assert test ! -e kept-000001.smp
assert test -e kept-000002.smp -a ! -s kept-000002.smp
assert_between "$(compgen -G 'kept-*' | wc -l)" 2 8 "the files kept"
for part in part-00000[1-3].smp; do
    assert_equal "$(info "$part" '[.closed, .cpu.clock != null] | all')" true "$part alone"
done
stacks --total --thread worker whole.smp | sort >whole.txt
stacks --total --thread worker part-*.smp | sort >parts.txt
assert_contains whole.txt Resident.serve
assert cmp whole.txt parts.txt

# A budget far under the cost lowers the rate, and the total stays that of the thread's clock.
resident "-agentpath:$agent=interval=100us,budget=0.5%,file=budget.smp" Resident
is_stretched() { "$sampler" status "$pid" | grep -Eq 'stretched the periods by [0-9]{4,} %'; }
wait_for is_stretched
worker=$(dirname "$(grep -lx worker "/proc/$pid"/task/*/comm)")
read -r before_ns _ <"$worker/schedstat"
"$sampler" dump "$pid" -o dumped.smp
read -r after_ns _ <"$worker/schedstat"
stop "$pid"
assert_between "$(weight <(stacks dumped.smp --total --thread worker))" "0.9 * $before_ns" \
    "1.1 * $after_ns" "the worker's time"
