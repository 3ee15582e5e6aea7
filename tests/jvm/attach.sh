#!/usr/bin/env bash
# A JVM that was started without the agent is found, profiled by several clients, and left idle.
. "$(dirname "$0")/../residents.sh"

name=attach-$$
resident "-Dsampler.name=$name" Resident
jvm=$pid
assert_matches <("$sampler" ps) "^ *$jvm .* - .* $name\$"
assert_equal "$("$sampler" status "$name")" "not loaded"
assert_status 0 "$sampler" doctor "$name"
assert_matches stdout '^walker +vmstructs'
assert_matches stdout '^clock +monotonic'

# Both attach at once, and each gets its own period and depth.
spawn "$sampler" record -i 1ms -o fine.smp "$name" 2>fine.err
fine=$pid
spawn "$sampler" record -i 10ms --depth 5 -o coarse.smp "$jvm" 2>coarse.err
coarse=$pid
wait_for has_recordings "$jvm" 2
wait_for has_samples "$jvm" 30
kill -INT "$fine" "$coarse"
assert wait "$fine"
assert wait "$coarse"
assert_contains fine.err "compiled before"
assert_equal "$(info fine.smp .closed) $(info coarse.smp .closed)" "true true"
stacks fine.smp --thread worker >fine.txt
stacks coarse.smp --thread worker >coarse.txt
assert_between "$(share fine.txt "^java.lang.Thread.run.*$(printf ';Resident.serve%.0s' {0..20})" Resident.serve)" 90 100 \
    "the share of whole stacks"
assert_matches coarse.txt '^\[truncated\](;Resident.serve){4};Spin.steps '
assert_lacks coarse.txt '(;[^;]*){6}'
assert_between "$(info coarse.smp .cpu.samples)" 20 "3 * $(weight <(stacks coarse.smp))" \
    "the coarse samples, of which there would be ten an interval without thinning"

# When the tool dies, its recording stops, and nothing of the engine is left.
spawn "$sampler" record -o killed.smp "$jvm" 2>/dev/null
wait_for has_recordings "$jvm" 1
stop "$pid" KILL
is_idle() { [[ $(cat "/proc/$jvm"/task/*/comm 2>/dev/null | grep -P '^sampler(?!-parked)') == sampler-keeper ]]; }
wait_for is_idle
assert_equal "$("$sampler" status "$jvm")" idle
[[ ! -e /proc/$jvm/timers ]] || assert_equal "$(grep -c ^ID "/proc/$jvm/timers")" 0 timers

assert_status 0 "$sampler" record -d 200ms -i 1ms -o page.html "$name"
assert_contains page.html '<html'

assert_status 0 "$sampler" start "$name" --interval 1ms --file 'a,b %p.smp'
assert_contains stdout "$PWD/a,b $jvm.smp"
wait_for has_samples "$jvm" 20
assert_status 0 "$sampler" stop "$name" -o fetched.collapsed
assert_contains fetched.collapsed Resident.serve
assert_equal "$(info "a,b $jvm.smp" .closed)" true
assert_status 1 "$sampler" stop "$name"
assert_contains stderr "no recording is running"

# A JVM that exits ends the recording in good order.
spawn "$sampler" record -o last.smp "$jvm" 2>last.err
wait_for has_recordings "$jvm" 1
stop "$jvm"
assert wait "$pid"
assert_contains last.err "the JVM has exited"
assert_equal "$(info last.smp .closed)" true
assert_lacks jvm.out 'Full thread dump|^sampler'
