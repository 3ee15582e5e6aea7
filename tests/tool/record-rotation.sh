#!/usr/bin/env bash
# record --rotate puts a running JVM's events in our own files, and stop names the last of the JVM's.
# Notices come while it records, and once.
. "$(dirname "$0")/../residents.sh"

resident Resident
jvm=$pid
spawn "$sampler" record -i 1ms --rotate 50ms -o '100%p.smp' "$jvm" 2>said
wait_for has_files 4 '100%p-*.smp'
stop "$pid" INT
parts=(100%p-*.smp)
assert_contains said "up to $PWD/${parts[-1]}"
for part in "${parts[@]}"; do
    assert_equal "$(info "$part" '.closed and .cpu.clock != null')" true "$part alone"
done
samples=$("$sampler" convert "${parts[@]}" --format jsonl 2>/dev/null | grep -c '"type":"cpu"')
assert_contains <(tr -d , <said) "recorded $samples samples"

spawn "$sampler" record -i 1ms --rotate 20ms --keep 100ms -o kept.smp "$jvm" 2>/dev/null
has_moved_on() { has_files 2 'kept-*' && [[ ! -e kept-000003.smp && ! -e kept-000001.smp ]]; }
wait_for has_moved_on
stop "$pid"
assert test ! -e kept-000002.smp
assert_contains <(stacks kept-*) Resident.serve

spawn "$sampler" record -i 1ms --rotate 20ms -o all.collapsed "$jvm" 2>said
wait_for_line said 'compiled before'
wait_for has_samples "$jvm" 100
stop "$pid"
assert_equal "$(grep -c 'compiled before' said)" 1 "the notice's count"
assert_between "$(weight all.collapsed Resident.serve)" 50 1e9 "samples of all the files"

# A stop that follows a rotation writes one more file.
for round in {1..5}; do
    "$sampler" start "$jvm" --file "own$round.smp" --rotate 10ms >/dev/null
    wait_for has_files 2 "own$round-*"
    "$sampler" stop "$jvm" >said
    parts=("own$round"-*)
    assert_contains said "to $PWD/${parts[-1]}"
    assert_contains <("$sampler" status "$jvm") "to $PWD/${parts[-1]}"
done

# A copy of the library that another tool attaches hands its options to the first.
cp "$agent" libsampler-copy.so
jcmd "$jvm" JVMTI.agent_load "$PWD/libsampler-copy.so" '"window=1s"' >/dev/null
assert has_recordings "$jvm" 1
assert_equal "$(grep -c " 00010000 .*@sampler/$jvm/" /proc/net/unix)" 1 "control sockets"
stop "$jvm"
