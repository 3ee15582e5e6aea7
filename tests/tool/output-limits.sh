#!/usr/bin/env bash
# A file that may not grow, a folder that may not be written and a name that is too long each end
# the recording with one message, and the application runs on.
. "$(dirname "$0")/../residents.sh"

# is_told TEXT
is_told() {
    assert_equal "$(grep -c . stderr)" 1 "the number of messages"
    assert_contains stderr "$1"
}

limited() { ulimit -f "$1" && exec "${@:2}"; }
spawn limited 40 "${java[@]}" -XX:-UsePerfData \
    "-agentpath:$agent=file=limited.smp,interval=1ms,flush=20ms" Wanderer >jvm.out 2>stderr
wait_for_line stderr 'runs on'
is_told "cannot write $PWD/limited.smp: File too large"
wait_for has_recordings "$pid" 0
assert_contains <("$sampler" status "$pid") "it failed: cannot write"
assert_contains <(stacks limited.smp) Wanderer.wander
assert_status 0 "$sampler" record -d 10ms -o later.smp "$pid"
stop "$pid"

assert_status 0 profile "$(printf 'x%.0s' {1..300}).smp" "" Hello
is_told "File name too long"
assert_status 0 profile /proc/self/x.smp "" Hello
is_told "give file= a path that the JVM's user can write"
