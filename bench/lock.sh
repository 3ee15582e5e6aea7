#!/usr/bin/env bash
# the cost of a lock event, to the waiting thread and in all
. "$(dirname "$0")/lib/frame.sh"
drop_contender jfr
drop_contender empty
((jdk_version == 8)) || java+=(--add-opens java.base/java.util.concurrent.locks=ALL-UNNAMED)

# wait_often CONTENDER COUNT DEPTH KIND: sets own_ns and all_ns. Every wait is an event.
wait_often() {
    local flags=()
    file=$(recording_of "$1")
    rm -f "$file"
    case $1 in
    sampler*) flags=("-agentpath:$agent=interval=off,lock=1ns,file=$file") ;;
    peer) flags=("-agentpath:$SAMPLER_PEER=start,lock=0,file=$file") ;;
    esac
    run_java -XX:+UseSerialGC "${flags[@]}" Waiter "${@:2}" >output
    read -r own_ns all_ns < <(tail -n 1 output)
}

for _ in $(rounds 5); do
    for case in "park 10 200000" "park 60 100000" "monitor 10 10000" "monitor 60 10000"; do
        read -r kind depth count <<<"$case"
        [[ "$kind $depth" == "${BENCH_CASE:-$kind $depth}" ]] || continue
        wait_often bare "$count" "$depth" "$kind"
        bare_own_ns=$own_ns bare_all_ns=$all_ns
        for name in "${contenders[@]}"; do
            wait_often "$name" "$count" "$depth" "$kind"
            # The warm-up adds half as many.
            events="($("$sampler" info "$file" --json | jq -e .lock.samples) / 1.5)"
            what="$kind at depth $depth"
            record "$what, waits recorded, %" "$name" "100 * $events / $count"
            record "$what, thread's time an event, ns" "$name" "($own_ns - $bare_own_ns) / $events"
            record "$what, all CPU time an event, ns" "$name" "($all_ns - $bare_all_ns) / $events"
        done
    done
done
