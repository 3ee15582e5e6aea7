#!/usr/bin/env bash
# what grows in a busy JVM over 1,000 starts and stops, with and without tracing, and over 1,000 rotations
. "$(dirname "$0")/lib/crowded.sh"

drop_contender jfr
measures=("resident memory, KB" "Metaspace, KB" "code cache, KB" descriptors timers threads)
count=$(rounds 1000 | wc -l)

take_stock() {
    sleep 0.2
    ask
    stock=("$(awk '/^VmRSS/ { print $2 }' "/proc/$jvm/status")" $((metaspace_bytes / 1024))
        $((code_bytes / 1024)) "$(find "/proc/$jvm/fd" | wc -l)"
        "$(grep -c ^ID "/proc/$jvm/timers" || true)" "$(find "/proc/$jvm/task" -maxdepth 1 | wc -l)")
}

# growth CASE CONTENDER COMMAND...: runs it with a count, first a fifth as much to warm up.
growth() {
    "${@:3}" $((count / 5))
    take_stock
    local before=("${stock[@]}") start_us=${EPOCHREALTIME/./} i
    "${@:3}" "$count"
    record "time for each of $count $1, ms" "$2" "(${EPOCHREALTIME/./} - $start_us) / 1e3 / $count"
    take_stock
    for i in "${!measures[@]}"; do
        record "growth in $count $1: ${measures[i]}" "$2" "${stock[i]} - ${before[i]}"
    done
}

cycle() {
    for _ in $(seq "$2"); do
        switch "$1" start
        switch "$1" stop
    done
}

# Ten classes of the hundreds that the busy thread calls.
cycle_tracing() {
    for _ in $(seq "$1"); do
        "$sampler" start "$jvm" --trace 'Crowded.Part10001*.*' --file traced.smp >switch.log 2>&1
        assert_contains switch.log "matched 100 methods"
        "$sampler" stop "$jvm" >/dev/null
    done
}

await_rotations() {
    local newest
    rotations=$((rotations + $1))
    until newest=$(compgen -G 'rotated-*' | sort | tail -n 1) &&
        ((10#${newest//[^0-9]/} >= rotations)); do
        sleep 0.1
    done
}

if [[ ${BENCH_CASE:-cycles} == cycles ]]; then
    for name in "${contenders[@]}"; do
        start_crowded "$name" 2000
        growth cycles "$name" cycle "$name"
        stop "$jvm"
    done
fi
if [[ ${BENCH_CASE:-tracing} == tracing ]]; then
    start_crowded sampler 2000
    growth "cycles of tracing" sampler cycle_tracing
    stop "$jvm"
fi
if [[ ${BENCH_CASE:-rotations} == rotations ]]; then
    rotations=0
    start_crowded sampler 2000
    "$sampler" start "$jvm" --interval 1ms --file rotated.smp --rotate 10ms --keep 1s >/dev/null
    wait_for compgen -G 'rotated-*' >/dev/null
    growth rotations sampler await_rotations
    stop "$jvm"
fi
