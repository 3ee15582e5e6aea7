#!/usr/bin/env bash
# size of a recording, and the speed of writing, reading and importing it, on javac at 1 ms
. "$(dirname "$0")/lib/frame.sh"

# BENCH_INPUTS names recordings or JFR files to use in place of fresh ones.
read -ra inputs <<<"${BENCH_INPUTS:-}"

record_javac() {
    need_jdk 11
    [[ -f $jdk/lib/src.zip ]] || fail "$jdk has no lib/src.zip: try SAMPLER_JDK=21"
    local module=${BENCH_MODULE:-java.base} name
    jar xf "$jdk/lib/src.zip" "$module"
    find "$module" -name '*.java' ! -name module-info.java >sources
    drop_contender empty
    drop_contender sampler-again
    for name in "${contenders[@]}"; do
        set_flags "$name" 1ms
        measure javac "${flags[@]/#/-J}" -nowarn -proc:none --patch-module "$module=$module" \
            -d classes @sources
        inputs+=("$(recording_of "$name")")
    done
}

# time_command MEASURE CONTENDER COMMAND...
time_command() {
    measure "${@:3}"
    record "$1, ms" "$2" "$wall_ms"
    record "$1, MB" "$2" "$peak_mb"
}

((${#inputs[@]})) || record_javac
for input in "${inputs[@]}"; do
    name=${input##*/}
    "$programs/recode" "$input" >figures
    while IFS=$'\t' read -r figure unit value; do
        record "$figure, $unit" "$name" "$value"
    done <figures
    "$sampler" convert "$input" --format collapsed -o stacks.txt
    for _ in $(rounds 5); do
        time_command "$name to a page" sampler "$sampler" convert "$input" -o page.html
        [[ $name != *.jfr || -z ${SAMPLER_PEER:-} ]] ||
            time_command "$name to a page" peer "$peer_tools/jfrconv" "$input" page.html
        time_command "$name to JFR" sampler "$sampler" convert "$input" -o exported.jfr
        time_command "$name, collapsed, to a page" sampler "$sampler" convert stacks.txt -o page.html
    done
done
