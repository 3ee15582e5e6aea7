#!/usr/bin/env bash
# what a traced call costs, beside the method timing and tracing of JFR on JDK 25 and later
. "$(dirname "$0")/lib/frame.sh"

# trace_flags CONTENDER KEEPS: the JVM's flags, to keep every call with its stack or only to time it.
trace_flags() {
    local file event=MethodTiming
    file=$(recording_of "$1")
    [[ -z $2 ]] || event=MethodTrace
    case $1 in
    sampler*) flags=("-agentpath:$agent=file=$file,interval=off,trace=TraceCost.work${2:+:0}") ;;
    peer) flags=("-agentpath:$SAMPLER_PEER=start,file=$file,trace=TraceCost.work") ;;
    jfr) flags=("-XX:StartFlightRecording=settings=none,filename=$file,$(printf \
        '+jdk.%s#%s,' $event enabled=true $event filter=TraceCost::work $event stackTrace=true \
        $event threshold=0ms $event period=endChunk)maxsize=1g") ;;
    esac
}

# compare CASE KEEPS ARGUMENT...
compare() {
    [[ $1 == "${BENCH_CASE:-$1}" ]] || return 0
    local name elapsed_ns cpu_ns kept
    for _ in $(rounds 5); do
        for name in "${contenders[@]}"; do
            [[ $name != peer || -n $2 ]] || continue
            trace_flags "$name" "$2"
            rm -f "$(recording_of "$name")"
            measure "${java[@]}" "${flags[@]}" ${2:+-Dpauses=true} TraceCost "${@:3}"
            read -r _ elapsed_ns cpu_ns < <(grep '^call ' output)
            record "$1: time of a call, ns" "$name" "$elapsed_ns"
            record "$1: CPU time of all threads, ns" "$name" "$cpu_ns"
            [[ -n $2 && $name == sampler* ]] || continue
            kept=$("$sampler" info "$(recording_of "$name")" --json 2>/dev/null | jq .events.call)
            record "$1: calls kept, %" "$name" "100 * $kept / (1.5 * $5)"
        done
    done
}

[[ -n ${BENCH_CONTENDERS:-} ]] || contenders=(sampler jfr ${SAMPLER_PEER:+peer} sampler-again)
((jdk_version >= 25)) || drop_contender jfr
compare "one thread" "" platform 1 10000000
compare "16 threads" "" platform 16 16000000
((jdk_version < 21)) || compare "virtual threads" "" virtual 1000 16000000
compare "kept with its stack" keeps platform 1 600000
