#!/usr/bin/env bash
# A recording that the agent made in a released format still reads as it did then.
. "$(dirname "$0")/../harness.sh"

kept=$root/tests/recordings/version-1
assert_status 0 "$sampler" convert "$kept.smp" --event cpu --threads --lines --total --format collapsed
assert diff <(sort stdout) "$kept.collapsed"
assert_equal "$("$sampler" info "$kept.smp" --json | jq .closed)" true
