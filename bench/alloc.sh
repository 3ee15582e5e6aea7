#!/usr/bin/env bash
# the cost of an allocation sample, to the allocating thread and in all
. "$(dirname "$0")/lib/frame.sh"
need_jdk 11
drop_contender jfr
drop_contender empty

# A short period makes the samples' cost stand out from the noise of the allocations themselves.
period_kb=${BENCH_PERIOD_KB:-16} gigabytes=2
samples=$((gigabytes * 1024 * 1024 / period_kb))

# allocate CONTENDER DEPTH KIND: sets own_ns and all_ns.
allocate() {
    local file flags=()
    file=$(recording_of "$1")
    rm -f "$file"
    case $1 in
    sampler+*) flags=("-agentpath:$agent=interval=off,alloc=${period_kb}k,file=$file,${1#*+}") ;;
    sampler*) flags=("-agentpath:$agent=interval=off,alloc=${period_kb}k,file=$file") ;;
    peer) flags=("-agentpath:$SAMPLER_PEER=start,alloc=${period_kb}k,file=$file") ;;
    esac
    run_java -XX:+UseSerialGC -Xmn8m "${flags[@]}" Allocator "$gigabytes" "$2" "$3" >output
    read -r own_ns all_ns < <(tail -n 1 output)
}

# The samples that it took for each that the period asks for; the warm-up adds half a gigabyte.
density() {
    local file taken
    file=$(recording_of "$1")
    case $1 in
    sampler*) taken=$("$sampler" info "$file" --json | jq -e .alloc.samples) ;;
    *) taken=$(jfr summary "$file" | awk '/ObjectAllocation/ { sum += $2 } END { print sum }') ;;
    esac
    calculate "$taken / ($samples * ($gigabytes + 0.5) / $gigabytes)"
}

for _ in $(rounds 5); do
    for case in "10 small" "60 small" "60 mixed"; do
        [[ $case == "${BENCH_CASE:-$case}" ]] || continue
        read -r depth kind <<<"$case"
        allocate bare "$depth" "$kind"
        bare_own_ns=$own_ns bare_all_ns=$all_ns
        for name in "${contenders[@]}"; do
            allocate "$name" "$depth" "$kind"
            taken="($samples * $(density "$name"))"
            what="$kind objects at depth $depth"
            record "$what, thread's time a sample, ns" "$name" "($own_ns - $bare_own_ns) / $taken"
            record "$what, all CPU time a sample, ns" "$name" "($all_ns - $bare_all_ns) / $taken"
        done
    done
done
