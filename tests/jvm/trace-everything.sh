#!/usr/bin/env bash
# With probes in every method, the JDK's core passes the verifier, and
# javac writes the same class files.
. "$(dirname "$0")/../tracing.sh"

if ((jdk_version > 8)); then
    assert_verified 7000 java.base java.xml
else
    assert_verified 7000 "$jdk/jre/lib/rt.jar"
fi

mkdir plain traced
sources=("$root"/tests/java/Trace{Exits,Shop}.java)
javac "${quick[@]/#/-J}" -g -d plain "${sources[@]}"
javac "${quick[@]/#/-J}" -g -d traced "${sources[@]}" \
    "-J-agentpath:$agent=file=javac.smp,trace=com.sun.tools.javac.*"
assert diff -r plain traced
"$sampler" calls javac.smp --limit 0 2>/dev/null | sed -n '/  Method$/,/^$/p' >methods
assert_matches methods "^ +${#sources[@]} +0 .*JavacParser.parseCompilationUnit\$"
assert_between "$(wc -l <methods)" 2000 20000 "methods of javac called"
