#!/usr/bin/env bash
# Work that keeps step with the kernel's tick gets its true share, with and without perf events.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

check() {
    local early late first second
    read -r early late first second <<<"$("${@:2}" "-agentpath:$agent=file=bursts.smp,interval=400us" Bursts 4000 "$1")"
    "$sampler" convert bursts.smp --format collapsed >stacks
    local all="($early + $late + $first + $second)" phases='Bursts\.(early|late|first|second)' phase
    for phase in early late first second; do
        assert_near "$(share stacks "Bursts\\.$phase" "$phases")" "100 * ${!phase} / $all" 2 "$phase"
    done
}

check 500 "${java[@]}"
check 1700 "$no_perf" "${java[@]}"
