#!/usr/bin/env bash
# By the JVM's own trace: a recording asks for few events and no method ids, an idle agent for
# none, and starting and stopping binds no native method twice.
. "$(dirname "$0")/../residents.sh"

tracing=("-XX:TraceJVMTI=ec+,GetClassMethods+i" -verbose:jni)
((jdk_version == 8)) || tracing+=(-Xlog:jvmti=trace)
resident "${tracing[@]}" "-agentpath:$agent=idle" Resident idle

# The events that are on, but for the two that mark the JVM's life.
events() {
    awk '/# user (en|dis)abled event/ && $NF !~ /^VM(Init|Death)$/ { on[$NF] = /enabled/ }
        END { for (name in on) if (on[name]) print name }' jvm.out | sort | xargs
}

assert_equal "$(events)" "" "an idle agent's events"
"$sampler" start "$pid" --window 1s
assert_equal "$(events)" "GarbageCollectionFinish GarbageCollectionStart ThreadEnd ThreadStart"
"$sampler" stop "$pid"
assert_lacks jvm.out 'GetClassMethods \{'

for _ in {1..5}; do
    "$sampler" start "$pid" --window 1s --walker agct --lock --wall --live --trace Spin.steps
    assert_contains <(events) ClassPrepare
    "$sampler" stop "$pid"
    assert_equal "$(events)" "" "the events after a stop"
done >/dev/null
assert_contains jvm.out 'GetClassMethods {'
assert_equal "$(grep -Ec 'Registering JNI native method .*Unsafe\.park' jvm.out)" 2 \
    "bindings of park, the JDK's own included"
stop "$pid"
