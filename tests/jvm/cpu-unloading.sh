#!/usr/bin/env bash
# Methods keep their names when their class is unloaded, and lend them to no other.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

for walker in auto agct; do
    profile unloading.smp interval=1ms,walker=$walker -Xmx64m -verbose:class Throwaway 30 >log
    assert_matches log '[Uu]nloading class Throwaway.Copy0020'
    "$sampler" convert unloading.smp --format collapsed >stacks
    assert_between "$(share stacks 'Throwaway.burn;Throwaway.Copy' 'Throwaway.burn;(Throw|\[)')" 95 100 "named"
    assert_lacks stacks 'Throwaway.even;.*Copy[0-9]*[13579]\.|Throwaway.odd;.*Copy[0-9]*[02468]\.'
done
