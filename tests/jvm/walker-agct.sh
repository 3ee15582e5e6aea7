#!/usr/bin/env bash
# AsyncGetCallTrace crashes no JVM, whatever it meets, and what it cannot walk still counts.
. "$(dirname "$0")/../residents.sh"

# Swept code, unloaded and redefined classes, and three kinds of event, under the collector whose
# barriers take locks during a walk.
collector=G1
((jdk_version < 17)) || collector=Z
assert_contains <(profile turmoil.smp 'walker=agct,interval=100us,wall=1ms,lock,trace=Turmoil.*,follow=1' \
    "-XX:+Use${collector}GC" -Xmx128m -XX:ReservedCodeCacheSize=4m -XX:-PrintWarnings Turmoil 900) survived
assert_matches <(stacks turmoil.smp) 'Turmoil.allocate;.*Method.invoke;.*Turmoil.reflected'

profile stubs.smp walker=agct,interval=100us Stubs 60
for kind in arraycopy builder crc megamorphic exceptions nanotime; do
    stacks stubs.smp --thread $kind --total >"$kind"
    assert_between "$(weight "$kind")" 54e6 1e9 "the time of $kind"
    assert_between "$(share "$kind" '^(java.lang.Thread.run|\[unwalkable: [a-z ]+\]|\[unsampled\])')" \
        85 100 "whole, or marked with the reason"
done

# Where the layout is unknown, JVMTI names the methods, of classes that may have gone.
CHECKED_MODE=unknown agent=$build/build-tests/agents/libchecked.so \
    profile unloading.smp interval=200us -Xmx64m -verbose:class Throwaway 12 >log
assert_matches log '[Uu]nloading class Throwaway.Copy0008'
stacks unloading.smp >all
assert_matches all 'Throwaway.burn;(Throwaway.Copy|\[unloaded\])'
assert_lacks all 'Throwaway.burn;(;| |\.|\[unknown)'
assert_lacks all 'Throwaway.even;.*Copy[0-9]*[13579]\.|Throwaway.odd;.*Copy[0-9]*[02468]\.'
assert_lacks all 'Throwaway.burn;.*(JavaMain|start_thread)'

# On JDK 8 it takes 0 for a limit, where exceptions take it for none.
for walker in auto agct; do
    profile unlimited.smp "walker=$walker,interval=1ms" -XX:MaxJavaStackTraceDepth=0 \
        Resident exit 100 >/dev/null
    assert_matches <(stacks unlimited.smp --thread worker) '^java.lang.Thread.run.*Resident.serve'
done
