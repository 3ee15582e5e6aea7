#!/usr/bin/env bash
# The agent's memory stays bounded when no stack ever comes twice.
. "$(dirname "$0")/../residents.sh"

resident -Xmx16m "-agentpath:$agent=file=endless.smp,interval=250us" Wanderer
wait_for has_samples "$pid" 4000
early_kb=$(awk '/^VmHWM/ { print $2 }' "/proc/$pid/status")
wait_for has_samples "$pid" 16000
late_kb=$(awk '/^VmHWM/ { print $2 }' "/proc/$pid/status")
stop "$pid"
# Ten million further frames, each on a new path, would take over 100 MB.
assert_between $((late_kb - early_kb)) 0 40000 "growth of the peak, KB"
assert_equal "$(info endless.smp .closed)" true
