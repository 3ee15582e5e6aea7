#!/usr/bin/env bash
# Allocated bytes and objects are within a tenth of what the JVM counts, for small and large objects
# on old and fresh threads.
. "$(dirname "$0")/../harness.sh"
need_tool jq

if ((jdk_version < 11)); then
    profile old.smp live,interval=1ms Leaks 2>stderr
    assert_contains stderr "Allocations are not recorded: this JVM has no heap sampling"
    assert_between "$("$sampler" info old.smp --json | jq .cpu.samples)" 1 1e6 "CPU samples"
    exit
fi

objects_at() {
    grep "Allocations\\.$1\"" events | grep -o '"count": *[0-9]*' |
        awk -F: '{ sum += $2 } END { print sum }'
}

# check OPTIONS FLAG...
check() {
    profile alloc.smp "$1" -Xmn32m "${@:2}" Allocations >truth
    "$sampler" convert alloc.smp --event alloc --total --format collapsed >stacks
    "$sampler" convert alloc.smp --event alloc --format jsonl >events
    local site class bytes objects
    for site in 'small;Allocations.Order' 'medium;byte\[\]' 'large;long\[\]' 'fresh;int\[\]'; do
        class=${site#*;} site=${site%;*}
        read -r _ bytes objects < <(grep "^$site " truth)
        assert_near "$(calculate "$(weight stacks "measure;Allocations.$site;$class$") / $bytes")" \
            1 0.1 "$* $site bytes"
        assert_near "$(calculate "$(objects_at "$site") / $objects")" 1 0.1 "$site objects"
    done
    assert_equal "$("$sampler" info alloc.smp --json | jq '.alloc.lost')" 0 "lost samples"
}

check alloc=128k -XX:+UseSerialGC
# Small TLABs put many objects outside them.
check alloc=128k -XX:+UseG1GC -XX:TLABSize=200k -XX:-ResizeTLAB
check alloc=128k,walker=agct -Xcheck:jni
assert_lacks truth WARNING

# Only one agent can hold heap sampling.
run_java "-agentpath:$build/build-tests/jni/libheap_sampler.so" \
    "-agentpath:$agent=file=second.smp,alloc,interval=1ms" Leaks 2>stderr
assert_contains stderr "Allocations are not recorded: another agent holds"
assert_between "$("$sampler" info second.smp --json | jq .cpu.samples)" 1 1e6 "CPU samples"
