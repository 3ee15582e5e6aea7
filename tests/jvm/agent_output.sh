#!/usr/bin/env bash
# Bad options stop the JVM's start; trouble with the output is reported and stops nothing.
. "$(dirname "$0")/../residents.sh"

refuses() {
    assert_status 1 run_java "-agentpath:$agent=$1" Hello
    assert_equal "$(grep -c '^sampler: ' stderr)" 1 "the number of messages"
    assert_contains stderr "$2"
}
refuses intervall=1ms "unknown option 'intervall'; the nearest is 'interval'"
refuses interval=fast "interval=fast is not valid"
refuses file=x.html "sampler convert x.smp -o x.html"

run_java "-agentpath:$agent" Hello >hello.out
assert has_files 1 'sampler-[0-9]*-[0-9]*-[0-9]*.smp'
assert_equal "$(info sampler-*.smp .closed)" true

echo precious >kept.smp
profile kept.smp "" Hello >/dev/null
assert_equal "$(cat kept.smp.old)" precious
assert_equal "$(info kept.smp .closed)" true

runs_on() {
    assert_status 0 profile "$1" "" Hello
    assert cmp stdout hello.out
    assert_contains stderr "$2"
}
runs_on missing/x.smp "cannot open $PWD/missing/x.smp: No such file or directory"
runs_on /dev/full "cannot write /dev/full: No space left on device"

# A second JVM on the same path leaves the first one's file alone, which then survives a kill.
resident "-agentpath:$agent=file=shared.smp,interval=1ms" Resident
assert_status 0 profile shared.smp "" Hello
assert_contains stderr "another recording is writing that file"
assert_equal "$(info shared-*.smp .closed)" true
assert test ! -e shared.smp.old
has_worked() { (($(weight <(stacks shared.smp) 'Resident.serve') > 50)); }
wait_for has_worked
stop "$pid" KILL
assert_equal "$(info shared.smp .closed)" false
assert has_worked

# A second copy of the library hands its recording to the first.
cp "$agent" libsampler-copy.so
run_java "-agentpath:$agent=file=first.smp" "-agentpath:$PWD/libsampler-copy.so=file=second.smp" \
    Hello >/dev/null
assert_equal "$(info first.smp .closed) $(info second.smp .closed)" "true true"
