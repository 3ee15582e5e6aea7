#!/usr/bin/env bash
# the commands that find and control a JVM: a small one, one with 5,000 threads, and many at once
. "$(dirname "$0")/lib/frame.sh"

contenders=(sampler ${SAMPLER_PEER:+peer} jfr)
[[ -z ${BENCH_CONTENDERS:-} ]] || read -ra contenders <<<"$BENCH_CONTENDERS"
asprof=$peer_tools/asprof

# start_jvm ARGUMENT...: sets $pid.
start_jvm() {
    rm -f jvm.out
    spawn "${java[@]}" -Xss256k "$@" >jvm.out 2>&1
    wait_for_line jvm.out '^ready$'
}

# set_command CONTENDER VERB: sets the array `command`, which is empty without a counterpart.
set_command() {
    case $1:$2 in
    sampler:start) command=("$sampler" start "$pid" --window 1m) ;;
    sampler:dump) command=("$sampler" dump "$pid" -o dump.collapsed) ;;
    sampler:record) command=("$sampler" record -d 1s -o record.collapsed "$pid") ;;
    sampler:*) command=("$sampler" "$2" "$pid") ;;
    peer:start) command=("$asprof" start -e cpu "$pid") ;;
    peer:dump) command=("$asprof" dump -o collapsed -f "$PWD/peer.collapsed" "$pid") ;;
    peer:record) command=("$asprof" -d 1 -e cpu -o collapsed -f "$PWD/peer.collapsed" "$pid") ;;
    peer:status) command=("$asprof" status "$pid") ;;
    peer:stop) command=("$asprof" stop -o collapsed "$pid") ;;
    jfr:start) command=(jcmd "$pid" JFR.start name=on) ;;
    jfr:dump) command=(jcmd "$pid" JFR.dump name=on "filename=$PWD/dump.jfr") ;;
    jfr:status) command=(jcmd "$pid" JFR.check) ;;
    jfr:stop) command=(jcmd "$pid" JFR.stop name=on) ;;
    *) command=() ;;
    esac
}

# time_verb MEASURE CONTENDER VERB [MILLISECONDS TO TAKE OFF]
time_verb() {
    set_command "$2" "$3"
    ((${#command[@]})) || return 0
    measure "${command[@]}"
    record "$1, ms" "$2" "$wall_ms - ${4:-0}"
}

# time_verbs CASE ARGUMENT...: each contender has a JVM of its own. Every jcmd starts another.
time_verbs() {
    local name verb count
    for name in "${contenders[@]}"; do
        start_jvm "${@:2}"
        time_verb "$1: doctor" "$name" doctor
        time_verb "$1: first start" "$name" start
        time_verb "$1: stop" "$name" stop
        [[ $name == jfr ]] && count=1 || count=7
        for _ in $(rounds $count); do
            for verb in start status dump stop; do time_verb "$1: $verb" "$name" $verb; done
        done
        for _ in $(rounds 2); do
            time_verb "$1: record, beyond its duration" "$name" record 1000
        done
        stop "$pid" KILL
        rm -f "/tmp/.java_pid$pid"
    done
}

time_listing() {
    for _ in $(rounds 3); do
        measure "$sampler" ps
        record "$1: ps, ms" sampler "$wall_ms"
        measure jps
        record "$1: ps, ms" jps "$wall_ms"
    done
}

time_verbs "small JVM" Resident idle
time_verbs "5,000 threads" Dormitory 5000 0

start_jvm "-agentpath:$agent=window=1m,interval=100us" Wanderer
sleep 4
for _ in $(rounds 3); do
    measure "$sampler" dump "$pid" -o window.smp
    record "large window: dump, ms" sampler "$wall_ms"
    measure cp window.smp copy.smp
    record "large window: dump, ms" cp "$wall_ms"
done
record "large window: size, MB" sampler "$(stat -c %s window.smp) / 1e6"
stop "$pid"

start_jvm Resident idle
time_listing "one JVM"
measure "$sampler" doctor
record "doctor without a target, ms" sampler "$wall_ms"
for _ in {1..28}; do start_jvm Resident idle; done
start_jvm Dormitory 5000 0
time_listing "30 JVMs, one with 5,000 threads"
