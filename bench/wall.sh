#!/usr/bin/env bash
# the CPU time and bytes that wall-clock sampling takes among thousands of idle threads
. "$(dirname "$0")/lib/frame.sh"
drop_contender jfr
drop_contender empty

seconds=${BENCH_SECONDS:-4}

# switch CONTENDER start|stop: at the default 50 ms. Only "sampler+cpu" takes CPU samples too.
switch() {
    case $1:$2 in
    bare:*) ;;
    sampler+cpu:start) "$sampler" start "$pid" --wall --file "$file" ;;
    sampler*:start) "$sampler" start "$pid" --wall --interval off --file "$file" ;;
    sampler*:stop) "$sampler" stop "$pid" ;;
    peer:start) "$peer_tools/asprof" start -e wall -i 50ms -f "$file" "$pid" ;;
    peer:stop) "$peer_tools/asprof" stop "$pid" ;;
    esac >switch.log 2>&1 || fail "cannot $2 $1: $(cat switch.log)"
}

# The share of the threads' time that the recording accounts for.
coverage() {
    "$sampler" convert "$file" --event wall --include '*Dormitory*' --total --format collapsed >stacks
    calculate "100 * $(weight stacks) / ($1 * $elapsed_us * 1e3)"
}

# turn CONTENDER: sets cpu_ns and elapsed_us.
turn() {
    file=$(recording_of "$1")
    rm -f "$file"
    switch "$1" start
    elapsed_us=${EPOCHREALTIME/./}
    sleep 1
    cpu_ns=$("$programs/process-cpu" "$pid")
    sleep "$seconds"
    cpu_ns=$(($("$programs/process-cpu" "$pid") - cpu_ns))
    elapsed_us=$((${EPOCHREALTIME/./} - elapsed_us))
    switch "$1" stop
}

for case in "5000 100" "2000 0 10000"; do
    [[ $case == "${BENCH_CASE:-$case}" ]] || continue
    read -r parked selectors wake_ms <<<"$case"
    what="$parked threads${wake_ms:+ that wake every $((wake_ms / 1000)) s}, $selectors selectors"
    spawn "${java[@]}" -Xss256k Dormitory "$parked" "$selectors" ${wake_ms:+"$wake_ms"} >jvm.out
    wait_for_line jvm.out ready
    for _ in $(rounds 3); do
        turn bare
        bare_ns=$cpu_ns
        for name in "${contenders[@]}" sampler+cpu; do
            turn "$name"
            record "$what: CPU, % of a core" "$name" "($cpu_ns - $bare_ns) / ($seconds * 1e7)"
            record "$what: time covered, %" "$name" "$(coverage $((parked + selectors)) 2>/dev/null)"
            record "$what: $((seconds + 1)) s recorded, KB" "$name" "$(wc -c <"$file") / 1024"
        done
    done
    stop "$pid" KILL
done
