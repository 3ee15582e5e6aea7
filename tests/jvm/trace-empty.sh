#!/usr/bin/env bash
# The methods that the JVM relies on being empty are left alone, and listed.
. "$(dirname "$0")/../tracing.sh"

profile empty.smp 'trace=java.lang.Object.<init>,trace=java.lang.Enum.finalize,trace=TraceEmpty.<init>' \
    -Xbatch TraceEmpty
read_calls empty.smp
assert_tree <<<'TraceEmpty.<init> 200000 0'
"$sampler" calls empty.smp >text
assert_equal "$(grep -c 'relies on its being empty' text)" 2 "methods left alone"
