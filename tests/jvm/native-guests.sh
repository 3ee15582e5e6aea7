#!/usr/bin/env bash
# Under either walker, native threads that allocate, unwind, attach and end beside new thread-local
# storage neither hang nor crash, and a library's own SIGSEGV handler works with the JVM's.
. "$(dirname "$0")/../residents.sh"

# A thread's table of thread-local storage is reallocated for every 14 or so of these.
for number in {1..60}; do cp "$build/build-tests/jni/libframeless.so" "lib$number.so"; done
for walker in auto agct; do
    # With one arena, a handler that allocated would soon meet the lock that its own thread holds.
    MALLOC_ARENA_MAX=1 assert_status 0 profile threads.smp "interval=100us,wall=1ms,walker=$walker" \
        Guests threads lib*.so
    assert_equal "$(cat stdout stderr)" "errno changed 0 times"
    stacks threads.smp >all
    assert_matches all 'Guests.allocateUntilOver;.*(malloc|free)'
    assert_matches all 'Guests.visit;Spin.steps'
done

assert_equal "$(profile faults.smp interval=100us,walker=agct -Xbatch Guests faults 2>&1)" \
    "200 faults, 100 exceptions"
chaining=$(find -L "$jdk" -name libjsig.so | head -n 1)
assert_status 0 env "LD_PRELOAD=$chaining" "${java[@]}" -Xbatch -Xcheck:jni \
    "-agentpath:$agent=file=faults.smp,interval=100us" Guests faults
assert_contains stdout "200 faults, 100 exceptions"
assert_lacks <(cat stdout stderr) 'handler (modified|expected)|^sampler'
assert_contains <(stacks faults.smp) Guests.faults
