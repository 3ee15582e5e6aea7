#!/usr/bin/env bash
# serve's memory stays bounded under texts that never repeat, and under clients that never read.
. "$(dirname "$0")/../serving.sh"

peak_mb() { awk '/^VmHWM/ { print int($2 / 1024) }' "/proc/$server/status"; }
connect() { exec {socket}<>"/dev/tcp/127.0.0.1/${url##*:}"; }

# 240 MB of text pass through its catalog, and every event is counted or known to be lost.
events=30000
resident -Xmx64m "-agentpath:$agent=idle" Market $events
serve "$pid"
wait_for_line jvm.out '^done$'
has_all() {
    has_metric '^sampler_event_duration_seconds_count' || return
    counted=$(metric 'sampler_event_duration_seconds_count{event="shop.Payment"}')
    lost=$(awk '/^sampler_lost_events_total/ { sum += $NF } END { print sum }' scraped)
    ((counted + lost >= events))
}
wait_for has_all
assert_between "$counted" $((events / 2)) $events "events"
assert_between "$(peak_mb)" 32 128 "megabytes"
assert_equal "$(grep -c watching log)" 1 "connections to the JVM"
assert_contains <(get /) 'shop.Payment'
stop "$server"

# Each of these pages is larger than a socket's buffers.
resident -Xmx64m "-agentpath:$agent=idle" Market $((events = 2500))
serve "$pid"
wait_for has_all
stalled=()
is_refused() {
    connect && stalled+=("$socket") && printf 'GET / HTTP/1.1\r\nHost: localhost\r\n\r\n' >&"$socket"
    read -r -u "$socket" _ status _ && ((status == 429))
}
wait_for is_refused
assert_between "$(peak_mb)" 64 256 "megabytes"
for socket in "${stalled[@]}"; do exec {socket}>&-; done
wait_for has_metric '^sampler_up 1'

# What is asked of custom events replaces the usual.
resident ApiEvents forever
serve "$pid" --custom '*Rare:0'
wait_for has_metric 'event="ApiEvents.Rare"'
assert_lacks scraped shop.Payment

# Without descriptors it waits, and then goes on.
prlimit --pid "$server" --nofile=24
stalled=()
for _ in {1..30}; do connect && stalled+=("$socket"); done
is_asleep() { [[ -e /proc/$server/fd/23 ]] && grep -q '^State:.S' "/proc/$server/status"; }
wait_for is_asleep
for socket in "${stalled[@]}"; do exec {socket}>&-; done
wait_for has_metric '^sampler_up 1'
