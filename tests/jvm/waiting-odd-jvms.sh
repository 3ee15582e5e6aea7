#!/usr/bin/env bash
# Wall and lock recordings survive a JVM in turmoil, and do what they can on an unknown one.
. "$(dirname "$0")/../residents.sh"

assert_contains <(profile turmoil.smp wall=1ms,lock=1us,interval=off -Xmx128m \
    -XX:ReservedCodeCacheSize=4m -XX:-PrintWarnings Turmoil 600) survived
assert_contains <(stacks turmoil.smp --event wall --label state=running) Turmoil.

# This owner took the lock before it had a monitor, so it is found by the object's address.
if ((jdk_version >= 21)); then
    profile coloured.smp lock -XX:+UseZGC Idlers 300 0 >/dev/null
    assert_contains <(stacks coloured.smp --event lock --label owner=main) Idlers.enter
fi

agent=$build/build-tests/agents/libchecked.so
CHECKED_MODE=unknown profile unknown.smp wall=5ms,lock Idlers 400 0 >/dev/null
assert_contains <(stacks unknown.smp --event wall --label state=sleeping) Idlers.nap
assert_contains <(stacks unknown.smp --event wall --label state=running) Idlers.compute
assert_contains <(stacks unknown.smp --event wall --label 'state=native wait') Idlers.select
assert_contains <(stacks unknown.smp --event lock) Idlers.enter
assert_contains <("$sampler" info unknown.smp 2>&1) "Unsafe.park cannot be hooked"
