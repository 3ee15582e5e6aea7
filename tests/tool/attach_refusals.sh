#!/usr/bin/env bash
# Each obstacle to an attach has its own message, in doctor too, and the process is unharmed.
. "$(dirname "$0")/../residents.sh"

# refused PID TEXT
refused() {
    assert_status 1 "$sampler" record -d 10ms -o out.smp "$1"
    assert_contains stderr "$2"
    assert_status 1 "$sampler" doctor "$1"
    assert_contains stdout "$2"
    assert kill -0 "$1"
    assert test ! -e out.smp
    assert_lacks jvm.out 'Full thread dump'
}

resident "-Dsampler.name=twin-$$-a" -XX:+DisableAttachMechanism -XX:-UsePerfData Resident idle
first=$pid
refused "$pid" -XX:+DisableAttachMechanism
assert_contains stdout "-agentpath:$(realpath "$agent")=idle"

JAVA_TOOL_OPTIONS=-XX:-EnableDynamicAgentLoading resident "-Dsampler.name=twin-$$-b" \
    -XX:+IgnoreUnrecognizedVMOptions Resident idle
refused "$pid" -XX:-EnableDynamicAgentLoading
assert_status 1 "$sampler" status "twin-$$"
assert_matches stderr "$first +twin-$$-a"
assert_matches stderr "$pid +twin-$$-b"
assert_status 1 "$sampler" status "twin-$$-c"
assert_contains stderr "did you mean twin-$$-"
stop "$first"
stop "$pid"

resident -Xrs Resident idle
mv "/tmp/.java_pid$pid" "/tmp/.java_pid$pid.moved"
refused "$pid" "was deleted"
mv "/tmp/.java_pid$pid.moved" "/tmp/.java_pid$pid"
assert_status 1 "$sampler" record -d 10ms -o missing/out.smp "$pid"
assert_equal "$("$sampler" status "$pid")" "not loaded"
assert_status 0 "$sampler" record -d 10ms -o xrs.smp "$pid"
assert_status 1 "$sampler" start "$pid" --file missing/out.smp
assert_contains stderr "cannot open $PWD/missing/out.smp"
assert_lacks jvm.out sampler
kill -STOP "$pid"
wait_for grep -q 'State:.T' "/proc/$pid/status"
refused "$pid" "kill -CONT $pid"
stop "$pid" KILL
rm -f "/tmp/.java_pid$pid"

spawn sleep 100
wait_for grep -qx sleep "/proc/$pid/comm"
refused "$pid" "it is not a JVM, but sleep"
stop "$pid"
assert_status 1 "$sampler" status "$pid"
assert_contains stderr "there is no process $pid"

# This one waits early in its start for as long as the file exists.
spawn "${java[@]}" -XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup \
    -XX:PauseAtStartupFile=paused Resident idle >jvm.out
wait_for test -e paused
refused "$pid" "it is still starting"
rm paused
wait_for_line jvm.out ready
assert_status 0 "$sampler" record -d 10ms -o late.smp "$pid"
stop "$pid"
