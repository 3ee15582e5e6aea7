#!/usr/bin/env bash
# The first thing a user does, on javac and on H2, gives whole stacks and keeps their secrets out.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

# check ROOT: the recording in this folder has nearly all its main thread under that method.
check() {
    "$sampler" convert sampler-*.smp -o profile.html
    assert_contains profile.html '<canvas'
    assert_between "$("$sampler" info sampler-*.smp --json | jq '100 * .cpu.partial / .cpu.samples')" \
        0 3 "% of all samples that miss their root"
    "$sampler" convert sampler-*.smp --format collapsed --thread main >stacks
    assert_between "$(share stacks "^$1;.*$2" "$2")" 99.5 100 "% under $1"
}

mkdir classes
javac "-J-agentpath:$agent=interval=1ms" -encoding UTF-8 -cp "$build/sampler.jar" -d classes "$root"/tests/java/*.java
check com.sun.tools.javac.Main.main JavaCompiler.compile
assert_matches stacks 'Attr\.visitMethodDef'
rm sampler-*.smp

((jdk_version >= 11)) || exit 0 # Debian's H2 is compiled for Java 11
h2=/usr/share/java/h2.jar
[[ -f $h2 ]] || missing libh2-java
IN_ENVIRONMENT=hunter2-environment run_java "-agentpath:$agent=interval=1ms" -Dkey=hunter2-property \
    -cp "$h2" org.h2.tools.Shell -url jdbc:h2:mem: -user sa -password hunter2-argument -sql \
    'select count(distinct mod(a.x * b.x, 1009)) from system_range(1, 1200) a, system_range(1, 1200) b' >answer
assert_matches answer '^1009$'
check org.h2.tools.Shell.main Select.query
assert_between "$(share stacks Select.query)" 15 100 "% in the query"
"$sampler" convert sampler-*.smp --format jsonl >events
assert_contains events '"main":"org.h2.tools.Shell"'
assert_lacks events hunter2
