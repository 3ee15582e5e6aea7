#!/usr/bin/env bash
# ASM accepts every class of the JDK's core and of five compilers' output with all methods probed.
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
