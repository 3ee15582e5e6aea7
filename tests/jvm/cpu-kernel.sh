#!/usr/bin/env bash
# The option kernel adds kernel frames, or says why it cannot.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

"$no_perf" "${java[@]}" "-agentpath:$agent=file=refused.smp,interval=1ms,kernel" Shares 200 >/dev/null
assert_contains <("$sampler" info refused.smp) "There are no kernel frames"
assert_matches <("$sampler" convert refused.smp --format collapsed) Shares.heavy

read -r _ _ kernel total <<<"$(profile kernel.smp interval=1ms,kernel Shares 2500)"
"$sampler" info kernel.smp | grep -q perf-kernel || skip "this machine allows no kernel profiling"
"$sampler" convert kernel.smp --format collapsed --thread worker >stacks
assert_near "$(share stacks Shares.kernel)" "100 * $kernel / $total" 2 "reading"
assert_between "$(share stacks 'Shares.kernel;.*read.*;.*(sys_read|vfs_read|\[kernel)' Shares.kernel)" 70 100 \
    "of that, with kernel frames"
assert_equal "$(profile waits.smp interval=100us,kernel NativeWaits)" "own signal: 4"
