#!/usr/bin/env bash
# walker=agct stops making method ids, which the JVM never frees, when classes come without end.
. "$(dirname "$0")/../residents.sh"
need_jdk 11 25

{
    echo 'public class Wide implements Runnable {'
    echo 'public void run() { for (long end = System.nanoTime() + 100_000_000; System.nanoTime() < end;) {} }'
    printf 'native void m%d();\n' {1..4998}
    echo '}'
} >Wide.java
javac Wide.java
assert_status 0 profile ids.smp walker=agct -XX:TraceJVMTI=GetClassMethods+i \
    -Xlog:jvmti=trace -XX:MaxMetaspaceSize=64m Generator Wide.class 830
assert_equal "$(grep -c . stderr)" 1 "the number of messages"
assert_contains stderr "4000000 method ids"
assert_between "$(grep -c 'GetClassMethods.*Wide' stdout)" 790 800 "classes of 5,000 methods given ids"
assert_matches <(stacks ids.smp) 'Generator.main;\[unloaded\]'
