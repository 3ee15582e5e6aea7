#!/usr/bin/env bash
# Stacks have inlined frames and lines, say when they are cut, and carry their thread's name.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

assert_equal "$(profile frames.smp interval=1ms Frames)" "threads in the application's group: 1"
stacks_of() {
    "$sampler" convert frames.smp --format collapsed --thread "$@" >stacks
}

stacks_of loop --lines
line=$(grep -n 'hot line' "$root/tests/java/Frames.java" | cut -d: -f1)
assert_between "$(share stacks "Frames.loop:[0-9]+;Frames.inlined:$line\$")" 40 100 "the inlined leaf"

stacks_of deep
assert_between "$(share stacks '^java.lang.Thread.run;.*;Spin.cpuMillis')" 80 100 "whole at depth 1500"
assert_equal "$(grep -m1 Spin.cpuMillis stacks | grep -o Frames.descend | wc -l)" 1501 "recursion"

stacks_of too-deep
assert_equal "$(share stacks '^\[truncated\];Frames.descend;' Spin.cpuMillis)" 100.000 "marked as cut"
assert_equal "$(grep -m1 Spin.cpuMillis stacks | tr ';' '\n' | wc -l)" 2049 "frames kept"

stacks_of upcall
assert_between "$(share stacks '^java.lang.Thread.run;.*;Frames.Initialised.<clinit>;' Spin.cpuMillis)" \
    95 100 "through the JVM and back into Java"

stacks_of 'renamed; <b>日本😀 with a name longer than the kernel keeps'
assert_between "$(weight stacks)" 150 340 "under the new name"

stacks_of main
assert_matches stacks '^Frames.main;Spin.cpuMillis'
