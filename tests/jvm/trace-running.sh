#!/usr/bin/env bash
# Tracing by attach: a class that cannot be retransformed costs no other its probes, a method that
# is running keeps its name under both walkers, and the loss of compiled code is announced.
. "$(dirname "$0")/../tracing.sh"

printf 'Premain-Class: Meddler\nCan-Retransform-Classes: true\n' >manifest
jar cfm meddler.jar manifest
resident -javaagent:meddler.jar Meddler
for walker in auto agct; do
    "$sampler" start "$pid" -i 1ms --walker $walker --trace 'Meddler*.step' --file $walker.smp >$walker.said
    wait_for has_samples "$pid" 100
    "$sampler" stop "$pid"
    read_calls $walker.smp
    assert_between "$(figure Looper.step .calls)" 1 1e9 "calls beside the refused class"
    assert_contains <(figure Stubborn.step .state) "left alone"
    stacks $walker.smp --thread main >all
    assert_between "$(share all '^Meddler.main;Meddler.Looper.loop;.*Spin.steps' Spin.steps)" 90 100 \
        "$walker: stacks through the old method"
done
stop "$pid"

((jdk_version >= 25)) || assert_contains auto.said "discards all its compiled code"

# With the agent there from the start, tracing a cold method leaves other compiled code alone.
resident -XX:+PrintCompilation -Xbatch "-agentpath:$agent=idle" Resident
wait_for_line jvm.out ' 4 +Resident::serve'
# The JDK's methods whose latest code is in use. Going up a tier discards only the earlier code.
compiled() {
    awk 'match($0, /java\.lang\.String[A-Za-z0-9]*::[^ ]+ \([0-9]+/) {
        name = substr($0, RSTART, RLENGTH)
        if (!/ made /) latest[name] = $2
        else if (latest[name] == $2) delete latest[name]
    } END { for (name in latest) if (latest[name]) print name }' jvm.out | sort
}
compiled >before
"$sampler" start "$pid" --window 1s --trace Resident.main >said
assert_contains said "matched 1 method"
assert_lacks said compiled
stop "$pid"
assert_matches before 'String::'
assert_equal "$(compiled | comm -23 before -)" "" "the JDK's methods that lost their code"
