#!/usr/bin/env bash
# how long sampler.jar takes to start, stop, dump, snapshot and stream, beside JFR and JMX
. "$(dirname "$0")/lib/frame.sh"

need_jdk 17
CLASSPATH+=:$build/sampler.jar:$PWD
javac -d . "$root"/bench/java17/Api{Cost,Calls}.java

for threads in 10 3000; do
    for _ in $(rounds 3); do
        for name in sampler jfr; do
            rm -f ./*.smp ./*.jfr
            measure "${java[@]}" "-Dsampler.library=$agent" ApiCalls "$name" "$threads"
            while read -r _ ms call; do
                record "$threads threads: $call, ms" "$name" "$ms"
            done < <(grep '^result ' output)
        done
    done
done
