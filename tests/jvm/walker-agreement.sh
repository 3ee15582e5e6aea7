#!/usr/bin/env bash
# Our walker and AsyncGetCallTrace give the same methods and bytecode indices for the same signals.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

agent=$build/build-tests/agents/libchecked.so
export CHECKED_MODE=compare
mkdir classes
javac "-J-agentpath:$agent=file=javac.smp,interval=100us" -encoding UTF-8 -cp "$build/sampler.jar" -d classes \
    "$root"/tests/java/*.java 2>log
read -r _ compared _ agreed _ _ _ skipping < <(grep ^compared log)
head -n 40 log
assert_between "$compared" 3000 1e9 "stacks that both finished"
assert_between "$(calculate "100 * $skipping / $compared")" 0 2 "stacks where it skipped frames"
assert_between "$(calculate "100 * $agreed / ($compared - $skipping)")" 99.9 100 "agreement"
