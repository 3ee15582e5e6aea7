#!/usr/bin/env bash
# what the agent, idle and recording, costs a million short virtual threads
. "$(dirname "$0")/lib/frame.sh"
need_jdk 21
drop_contender jfr
drop_contender empty
[[ -n ${BENCH_CONTENDERS:-} ]] || contenders+=(bare sampler+idle sampler+alloc sampler+wall)

for _ in $(rounds 5); do
    for name in "${contenders[@]}"; do
        set_flags "$name" 10ms
        rm -f "$(recording_of "$name")"
        measure "${java[@]}" "${flags[@]}" Swarm
        record "time a million, ms" "$name" "$(tail -n 1 output)"
        record "CPU time a million, warm-up included, ms" "$name" "$cpu_ms / 2"
        record "peak memory, MB" "$name" "$peak_mb"
    done
done
