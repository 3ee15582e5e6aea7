#!/usr/bin/env bash
# Thousands of threads are all accounted for, and take none of the application's descriptors.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

(
    ulimit -n 256
    profile crowd.smp interval=200us -Xss256k Frames 2000
)
"$sampler" convert crowd.smp --format collapsed --threads --thread 'crowd-*' >stacks
assert_between "$(cut -d';' -f1 stacks | sort -u | wc -l)" 1980 2000 "threads that are in the profile"

# With hardly any timers to be had, the time is still there, and the recording says why.
(
    ulimit -i 8
    profile starved.smp interval=1ms Shares 300 >/dev/null
)
"$sampler" convert starved.smp --format collapsed --thread worker >stacks 2>notices
assert_between "$(weight stacks '^\[unsampled\]')" 280 400 "unsampled milliseconds"
assert_contains <("$sampler" info starved.smp) "ulimit -i"
