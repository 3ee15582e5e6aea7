#!/usr/bin/env bash
# walker=agct hands over to the default walker before its method ids harm the JVM: by their time on
# JDK 8, and by their number later, since they are never freed.
. "$(dirname "$0")/../residents.sh"
need_jdk 8 11

{
    echo 'public class Wide0000 implements Runnable {'
    echo 'public void run() { Generator.work(); }'
    printf 'native void m%d();\n' {1..4998}
    echo '}'
} >Wide0000.java
javac Wide0000.java

# check CAUSE: the JVM said so once, and the last class is named.
check() {
    assert_equal "$(grep -c '^sampler' jvm.out)" 1 "the number of messages"
    assert_contains jvm.out "$1"
    assert_matches <(stacks ids.smp) 'Generator.main;Wide[0-9]+.run;'
}

if ((jdk_version > 8)); then
    profile ids.smp walker=agct -XX:TraceJVMTI=GetClassMethods+i -Xlog:jvmti=trace \
        -XX:MaxMetaspaceSize=64m Generator 830 1 200 >jvm.out 2>&1
    check "never frees"
    assert_contains <("$sampler" report ids.smp) "never frees"
    assert_between "$(grep -c 'GetClassMethods.*Wide' jvm.out)" 790 800 "classes that got ids"
    exit
fi

profile ids.smp walker=agct Generator 80 80 200 >jvm.out 2>&1
check "too slowly"

resident Generator 80 80 300000
assert_status 0 "$sampler" record -d 100ms -i 1ms --walker agct -o ids.smp "$pid"
assert_contains stderr "walker=agct is ignored"
check "too slowly"
stop "$pid"
