#!/usr/bin/env bash
# Event streams in Java get what they asked for, whatever their callbacks do.
. "$(dirname "$0")/../api.sh"

assert_status 0 run_java "-agentpath:$agent=idle" -Xcheck:jni ApiStream
assert_matches stdout '^done$'
assert_lacks <(grep -A 3 'WARNING' stdout) 'sampler\.'
assert_lacks <(grep -v Clashing stderr) .
