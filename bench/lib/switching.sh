# shellcheck shell=bash
# The cost to a real program. Two JVMs never compile it alike, so each contender is switched on
# and off within one warm JVM. Nothing is switched in the bare JVM: its row shows the noise.

# shellcheck source=bench/lib/turns.sh
. "$(dirname "${BASH_SOURCE[0]}")/turns.sh"

drop_contender empty
drop_contender sampler-again
# Collections are short and frequent, so that every turn has its share of them.
# shellcheck disable=SC2034
steady_heap=(-Xms512m -Xmx512m -Xmn16m -XX:+UseSerialGC -XX:+AlwaysPreTouch)

# switch CONTENDER start|stop
switch() {
    local pid=${pids[$1]} file more=()
    [[ $1 != *+* ]] || IFS=, read -ra more <<<"${1#*+}"
    more=("${more[@]/#/--}")
    file=$(recording_of "$1")
    case $1:$2 in
    bare:*) ;;
    sampler*:start) "$sampler" start "$pid" --interval 1ms --file "$file" "${more[@]}" ;;
    sampler*:stop) "$sampler" stop "$pid" ;;
    peer:start) "$peer_tools/asprof" start -e cpu -i 1ms -f "$file" "$pid" ;;
    peer:stop) "$peer_tools/asprof" stop "$pid" ;;
    jfr:start) jcmd "$pid" JFR.start name=on "settings=$(jfr_settings 1ms)" "filename=$file" ;;
    jfr:stop) jcmd "$pid" JFR.stop name=on ;;
    esac >switch.log 2>&1 || fail "cannot $2 $1: $(cat switch.log)"
}

# Sets cpu_ns and operations. A first turn absorbs the after-effects of switching, such as the
# loading of symbols, so that the figure is that of a profiler which has been running.
measure_work() {
    work "$1" "${3:-50}"
    cpu_ns=$(cpu_ns_of "$1")
    work "$1" "$2"
    cpu_ns=$(($(cpu_ns_of "$1") - cpu_ns))
}

# switched_cost ROUNDS MILLISECONDS: the benchmark has started the JVMs, and defines
# `work CONTENDER MILLISECONDS`, which sets `operations`. Turns go off, on, off.
switched_cost() {
    local name before on
    # A profiler's first start may discard compiled code, so it comes before the warm-up.
    for name in bare "${contenders[@]}"; do
        switch "$name" start
        switch "$name" stop
        work "$name" 6000
        # Where the scheduler puts threads changes their CPU time by more than a profiler does.
        taskset --all-tasks --cpu-list --pid 0 "${pids[$name]}" >/dev/null
    done
    for _ in $(rounds "$1"); do
        for name in bare "${contenders[@]}"; do
            measure_work "$name" "$2"
            before="$cpu_ns / ${operations:?}"
            switch "$name" start
            measure_work "$name" "$2" 800
            on="$cpu_ns / $operations"
            switch "$name" stop
            measure_work "$name" "$2"
            record "added CPU time an operation at 1 ms, %" "$name" \
                "100 * (2 * $on / ($before + $cpu_ns / $operations) - 1)"
        done
    done
    for name in bare "${contenders[@]}"; do
        end_jvm "$name"
        [[ $name == bare ]] ||
            record "samples in the last turn" "$name" "$(samples_of "$name" 2>/dev/null)"
    done
}
