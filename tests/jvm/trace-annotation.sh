#!/usr/bin/env bash
# @Traced needs no option, however sampler.jar is packed, and a JVM without it gets no probes.
. "$(dirname "$0")/../tracing.sh"
classes=$CLASSPATH

assert_traced() {
    read_calls "$1"
    echo "TraceMarked.serve 1 0" | assert_tree
}

mkdir -p unpacked nested/BOOT-INF/lib modules
(cd unpacked && jar xf "$build/sampler.jar" sampler/Traced.class)
cp "$build/sampler.jar" nested/BOOT-INF/lib/sampler-1.2.jar
cp "$build/sampler.jar" modules
jar cfe merged.jar TraceMarked -C "$classes" TraceMarked.class -C unpacked sampler
jar cfe nested.jar TraceMarked -C "$classes" TraceMarked.class -C nested BOOT-INF
cat <(printf '#!/bin/sh\nexit\n') nested.jar >script.jar

launches=("-jar merged.jar" "-jar script.jar" "-cp missing.jar:$classes:unpacked TraceMarked")
((jdk_version == 8)) || launches+=("--module-path modules TraceMarked")
for launch in "${launches[@]}"; do
    read -ra words <<<"$launch"
    echo 1 | profile packed.smp interval=off "${quick[@]}" "${words[@]}" >/dev/null
    assert_traced packed.smp
done

# No path shows the jar here, as in a server with loaders of its own.
mkfifo input
exec 3<>input
resident -Xcheck:jni TraceMarked <input
for round in 1 2; do
    "$sampler" start "$pid" --file "$PWD/attached.smp" >/dev/null
    echo $round >&3
    wait_for_line jvm.out "^served $round\$"
    "$sampler" stop "$pid" >/dev/null
    assert_traced attached.smp
done
assert_lacks jvm.out 'WARNING in native|FATAL'
stop "$pid"

resident -verbose:class Resident idle
"$sampler" record -d 10ms -o plain.smp "$pid"
assert_lacks jvm.out SamplerProbe
assert_lacks <(profile plain.smp "" -verbose:class Hello) SamplerProbe
