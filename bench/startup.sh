#!/usr/bin/env bash
# what loading the profiler at 1 ms adds to Hello World
. "$(dirname "$0")/lib/frame.sh"

for _ in $(rounds 20); do
    measure "${java[@]}" Hello
    bare_ms=$wall_ms bare_cpu_ms=$cpu_ms bare_mb=$peak_mb
    record "time without a profiler, ms" bare "$bare_ms"
    for name in "${contenders[@]}"; do
        set_flags "$name" 1ms
        rm -f "$(recording_of "$name")"
        measure "${java[@]}" "${flags[@]}" Hello
        record "added time, ms" "$name" "$wall_ms - $bare_ms"
        record "added CPU time, ms" "$name" "$cpu_ms - $bare_cpu_ms"
        record "added peak memory, MB" "$name" "$peak_mb - $bare_mb"
    done
done
