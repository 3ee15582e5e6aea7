#!/usr/bin/env bash
# what sampler.jar's events, labels and streams cost, beside those of JFR
. "$(dirname "$0")/lib/frame.sh"

need_jdk 17
CLASSPATH+=:$build/sampler.jar:$PWD
javac -d . "$root/bench/java17/ApiCost.java"
[[ -n ${BENCH_CONTENDERS:-} ]] || contenders=(sampler jfr sampler-again)

# api_flags CONTENDER RECORDS: RECORDS is stack, nostack, or empty for no recording.
api_flags() {
    local file stack=false
    file=$(recording_of "$1")
    rm -f "$file"
    [[ $2 != stack ]] || stack=true
    case $1:$2 in
    *:) flags=("-Dsampler.library=$agent") ;;
    sampler*) flags=("-agentpath:$agent=file=$file,interval=off,custom=*:$2") ;;
    jfr*) flags=("-XX:StartFlightRecording=settings=none,filename=$file,$(printf \
        '+bench.Order#%s,' enabled=true stackTrace=$stack)maxsize=1g") ;;
    esac
}

# compare CASE RECORDS WORK [BURSTS PAUSE_NS]
compare() {
    [[ $1 =~ ${BENCH_CASE:-} ]] || return 0
    local name first second third kept
    for _ in $(rounds 5); do
        for name in "${contenders[@]}"; do
            [[ $name == sampler* || $3 == event* || $3 == stream ]] || continue
            api_flags "$name" "$2"
            measure "${java[@]}" "${flags[@]}" ApiCost "$3" "$name" "${@:4}"
            read -r _ first second third < <(grep '^result ' output)
            if [[ $3 == stream ]]; then
                record "opening a JVM's first stream, ms" "$name" "$first"
                record "from commit to callback: median, ms" "$name" "$second"
                record "from commit to callback: p99, ms" "$name" "$third"
                continue
            fi
            record "$1: time, ns" "$name" "$first"
            [[ $3 == event* && -n $2 ]] || continue
            record "$1: CPU time of all threads, ns" "$name" "$second"
            [[ $name == sampler* ]] || continue
            kept=$("$sampler" info "$(recording_of "$name")" --json | jq '.events["bench.Order"]')
            record "$1: kept, %" "$name" "100 * $kept / (2000 * $4)"
        done
    done
}

compare "event without a stack" nostack event 1000 200000
((jdk_version < 21)) || compare "event without a stack on a virtual thread" nostack event-virtual 1000 200000
compare "event with a stack" stack event 300 300000
compare "disabled event" "" event 100000 0
compare "label of 4 to 11 characters" stack label 20000 0
compare "label of 36 characters" stack id 10000 0
((jdk_version < 21)) || compare "label on a virtual thread" stack label-virtual 20000 0
compare stream "" stream
