#!/usr/bin/env bash
# The stacks of the JVM's compiler threads are named, and reach the thread's root.
. "$(dirname "$0")/../harness.sh"

javac "-J-agentpath:$agent=file=javac.smp,interval=1ms" -J-Xbatch -nowarn -d . \
    "$root"/tests/java/{NativeFrames,Spin}.java
"$sampler" convert javac.smp --threads --format collapsed |
    grep -E '^\[C[12] Compiler' | grep -v '\[unsampled\]' >stacks

assert_between "$(weight stacks)" 100 1e6 "samples of compiler threads"
assert_matches stacks '^\[C1 CompilerThread[0-9]+\]'
assert_between "$(share stacks 'unwalkable|unknown code')" 0 5 "% without their root"
assert_lacks stacks 'no unwind rule\];(start_thread|_*clone)'
if grep -q 'JavaThread::' stacks; then
    assert_between "$(share stacks 'JavaThread::thread_main_inner;.*compiler_thread_loop')" 90 100 \
        "% within the compiler's loop"
else
    assert_lacks <(readelf -S "$(find -L "$jdk" -name libjvm.so | head -n 1)") '\.symtab'
fi
