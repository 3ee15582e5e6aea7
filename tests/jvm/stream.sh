#!/usr/bin/env bash
# stream prints a running JVM's events as JSON lines, and a stalled reader delays nobody.
. "$(dirname "$0")/../residents.sh"

resident -Xmn16m Shop
jvm=$pid

"$sampler" stream "$jvm" -d 1s -i 1ms --thread 'clerk-*' --event cpu,gc >events
assert_equal "$(jq -rs 'map(.type) - ["notice"] | unique | join(" ")' events)" "cpu gc" "types"
assert_equal "$(jq -rs 'map(select(.type == "cpu").thread) | unique | join(" ")' events)" "clerk-1 clerk-2"
assert_near "$(jq -s 'map(.time_ns) | max / 1e9 | floor' events)" "$(date +%s)" 60 "seconds since the epoch"

# Events arrive while it runs, naming one is enough to get it, and an interrupt is a clean end.
spawn "$sampler" stream "$jvm" --event lock >locks
wait_for_line locks '"type":"lock".*Shop.Till'
kill -TERM "$pid"
assert wait "$pid"

spawn "$sampler" stream "$jvm" >stalled
stalled=$pid
wait_for_line stalled '"type":"cpu"'
kill -STOP "$stalled"
assert_matches <("$sampler" stream "$jvm" -d 500ms -i 1ms) 'Shop.price'
kill -KILL "$stalled"
wait_for has_recordings "$jvm" 0

assert_status 0 "$sampler" stream "$jvm" -d 10ms --event gcc
assert_contains stderr "did you mean gc?"
assert_status 2 "$sampler" stream "$jvm" --slower-than p99
assert_contains stderr "needs a finished recording"
