#!/usr/bin/env bash
# On a JVM whose layout is unknown, AsyncGetCallTrace and JVMTI take over.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

agent=$build/build-tests/agents/libchecked.so
CHECKED_MODE=unknown profile unknown.smp interval=1ms Shares 300 >/dev/null
assert_contains <("$sampler" info unknown.smp) walker=agct
"$sampler" convert unknown.smp --format collapsed --thread worker --lines >stacks
assert_between "$(share stacks '^java.lang.Thread.run:.*;Shares.work:[0-9]+;Shares.(heavy|light|kernel):')" \
    85 100 "whole stacks, with lines"
