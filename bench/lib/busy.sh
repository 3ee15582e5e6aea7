# shellcheck shell=bash
# What sampling costs the workload Busy, as a percentage of its useful time and net of a bare JVM.

# shellcheck source=bench/lib/turns.sh
. "$(dirname "${BASH_SOURCE[0]}")/turns.sh"

# A profiler's own threads work in arrears and by the second, so they are measured over a long
# turn that follows another without a pause.
other_threads_percent() {
    local before
    take_turn "$1" 500
    before=$(cpu_ns_of "$1")
    take_turn "$1" "$((2000 * $(rounds 1 | tail -n 1)))"
    calculate "100 * ($(cpu_ns_of "$1") - $before - ${reply[3]}) / ${reply[1]}"
}

working_samples() {
    local file
    file=$(recording_of "$1")
    case $1 in
    sampler*) "$sampler" convert "$file" --format jsonl --thread main --thread 'worker*' |
        grep -F '"type":"cpu"' | grep -cvF '[unsampled]' ;;
    empty) cat "$file" ;;
    *) jfr print --events jdk.ExecutionSample --stack-depth 0 "$file" |
        grep -cE 'sampledThread = "(main|worker)' ;;
    esac
}

# busy_cost CASE ROUNDS INTERVAL DEPTH THREADS: see Busy.java for the last two.
busy_cost() {
    local name taken bare_taken own
    local -A others cpu_ns
    [[ $1 == "${BENCH_CASE:-$1}" ]] || return 0
    for name in bare "${contenders[@]}"; do
        set_flags "$name" "$3"
        start_jvm "$name" "${flags[@]}" Busy "$4" "$5"
    done
    for name in bare "${contenders[@]}"; do
        others[$name]=$(other_threads_percent "$name")
    done
    for _ in $(rounds "$2"); do
        for name in bare "${contenders[@]}"; do
            take_turn "$name" 100
            cpu_ns[$name]=${reply[4]}
            taken="100 * ${reply[2]} / ${reply[1]}"
            [[ $name != bare ]] || { bare_taken=$taken && continue; }
            own="${others[$name]} - (${others[bare]})"
            record "$1: whole cost, %" "$name" "$taken - $bare_taken + $own"
        done
    done
    end_jvm bare
    for name in "${contenders[@]}"; do
        end_jvm "$name"
        record "$1: of that, on other threads, %" "$name" "${others[$name]} - (${others[bare]})"
        record "$1: samples a CPU second of the working threads" "$name" \
            "$(working_samples "$name") * 1e9 / ${cpu_ns[$name]}"
    done
}
