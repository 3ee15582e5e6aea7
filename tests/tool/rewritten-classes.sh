#!/usr/bin/env bash
# With probes in every method, the JDK's core and the output of five compilers pass ASM's checks,
# and the latter the JVM's verifier too.
. "$(dirname "$0")/../tracing.sh"
need_jdk 11

use_jars
sources=(java.base java.xml "${jars[@]}")
asm=/usr/share/java/asm-all.jar
[[ -f $asm ]] || missing "$asm"
javac -Xlint:all,-path -Werror -cp "$asm" -d . \
    "$root/tests/tool/classfile/CheckRewritten.java"
assert_status 0 run_java -XX:+UseSerialGC -cp "$asm:." CheckRewritten "${sources[@]}"
cat stdout stderr

assert_equal "$(wc -l <stdout)" ${#sources[@]} sources
while read -r source methods; do
    assert_between "$methods" 3000 200000 "methods rewritten in $source"
done <stdout
assert_lacks stderr malformed
assert_between "$(wc -l <stderr)" 0 60 "methods and classes left out"

assert_verified 8000 "${jars[@]}"
