#!/usr/bin/env bash
# ASM accepts every class of the JDK's core and of five compilers' output with all methods probed.
. "$(dirname "$0")/../harness.sh"
need_jdk 11

jars=/usr/share/java
sources=(java.base java.xml "$jars"/{h2,groovy,scala-library,clojure}.jar)
# Kotlin's package is large, so only CI installs it.
[[ -z ${CI:-} && ! -f $jars/kotlin-stdlib.jar ]] || sources+=("$jars/kotlin-stdlib.jar")
for jar in "$jars/asm-all.jar" "${sources[@]:2}"; do
    [[ -f $jar ]] || missing "$jar"
done
javac -Xlint:all,-path -Werror -cp "$jars/asm-all.jar" -d . \
    "$root/tests/tool/classfile/CheckRewritten.java"
assert_status 0 run_java -XX:+UseSerialGC -cp "$jars/asm-all.jar:." CheckRewritten "${sources[@]}"
cat stdout stderr

assert_equal "$(wc -l <stdout)" ${#sources[@]} sources
while read -r source methods; do
    assert_between "$methods" 3000 200000 "methods rewritten in $source"
done <stdout
assert_lacks stderr malformed
assert_between "$(wc -l <stderr)" 0 60 "methods and classes left out"
