#!/usr/bin/env bash
# A connect times out, and an accept does not, under signals far more frequent than the timeout.
# Older JDKs retry an interrupted connect with its whole timeout.
. "$(dirname "$0")/../residents.sh"

assert_equal "$(profile waits.smp interval=100us,wall=1ms Timeouts 2>&1)" \
    $'connect timed out\naccepted'
stacks waits.smp --event wall --label 'state=native wait' >waits
assert_contains waits Timeouts.connect
assert_contains waits Timeouts.accept
