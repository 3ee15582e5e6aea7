#!/usr/bin/env bash
# Time in stubs and intrinsics keeps its callers.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

profile stubs.smp interval=500us Stubs 200
for kind in arraycopy builder crc megamorphic exceptions nanotime; do
    "$sampler" convert stubs.smp --format collapsed --thread $kind >stacks
    assert_between "$(share stacks '^java.lang.Thread.run;.*;Stubs.caller' '^[^[]|^\[unwalk')" 95 100 $kind
done
"$sampler" convert stubs.smp --format collapsed >stacks
assert_matches stacks 'Stubs.once;[a-z_]*arraycopy'

agent=$build/build-tests/agents/libchecked.so
CHECKED_MODE=stale profile stale.smp interval=500us Stubs 100 2>log
read -r _ compared _ agreed _ < <(grep ^compared log)
assert_between "$compared" 50 1e9 "walks with a stale register"
assert_between "$(calculate "100 * $agreed / $compared")" 99 100 "those that it did not change"
