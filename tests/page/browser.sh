#!/usr/bin/env bash
# The page in headless Chromium. PAGE_TESTS, a regular expression, picks tests by their names.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

need_tool node "${CHROMIUM:-chromium}"
[[ -d $root/node_modules/playwright-core ]] || missing "playwright-core (run npm ci)"

javac "-J-agentpath:$agent=interval=1ms,file=javac.smp" -d . "$root/tools/example/Orders.java"

CLASSPATH+=:$build/sampler.jar
export JAVAC_RECORDING=javac.smp SAMPLER=$sampler WRITE_RECORDING=$build/build-tests/programs/write_recording
assert node --test-reporter=spec --test-name-pattern="${PAGE_TESTS:-.}" "$root/tests/page/all.test.js"
