#!/usr/bin/env bash
# how soon top, stream and serve answer, and the CPU time and memory that they take themselves
. "$(dirname "$0")/lib/frame.sh"

need_tool curl
CLASSPATH+=:$build/sampler.jar
seconds=${BENCH_SECONDS:-4}

# follow VERB ARGUMENT...: lets it watch, with its output thrown away.
follow() {
    "$programs/measure" usage "$sampler" "$1" "$jvm" -d "${seconds}s" "${@:2}" >/dev/null
    read -r _ cpu_ms peak_mb <usage
    record "$1: CPU, % of a core" "$size" "$cpu_ms / ($seconds * 10)"
    record "$1: memory, MB" "$size" "$peak_mb"
}

time_stream() {
    local start_us=${EPOCHREALTIME/./}
    "$sampler" stream "$jvm" -d 1500ms --event city.Beat |
        jq -r 'select(.type == "city.Beat") | "\(now * 1e3) \(now * 1e3 - .time_ns / 1e6)"' >arrivals
    record "stream: first event, ms" "$size" "$(awk 'NR == 1 { print $1 }' arrivals) - $start_us / 1e3"
    record "stream: from commit to reader, p99, ms" "$size" \
        "$(sort -gk 2 arrivals | awk '{ ms[NR] = $2 } END { print ms[int(NR * 0.99)] }')"
}

# request PATH WAIT_MS: the wait that the request asks for is not counted.
request() {
    local answer
    answer=$(curl -sSf --noproxy '*' -o /dev/null -w '%{time_total} %{size_download}' "$url$1")
    record "serve $1: ms" "$size" "${answer% *} * 1000 - $2"
    record "serve $1: KB" "$size" "${answer#* } / 1024"
}

time_serve() {
    local cpu_ns
    spawn "$sampler" serve "$jvm" --listen 0 "$@" 2>"$size.log"
    wait_for_line "$size.log" 'serving http'
    url=$(grep -o 'http://[0-9.:]*' "$size.log")
    sleep 1
    cpu_ns=$("$programs/process-cpu" "$pid")
    sleep "$seconds"
    record "serve: CPU between requests, % of a core" "$size" \
        "($("$programs/process-cpu" "$pid") - $cpu_ns) / ($seconds * 1e7)"
    for _ in $(rounds 5); do
        request /metrics 0
        request / 0
    done
    request '/debug/pprof/profile?seconds=1' 1000
    record "serve: memory, MB" "$size" "$(awk '/^VmHWM/ { print $2 }' "/proc/$pid/status") / 1024"
    stop "$pid"
}

# Threads, their depth, custom events a request, and what to trace.
for case in "small 8 20 1 City.respond" "large 3000 200 20 City.respond java.time.* java.util.regex.*"; do
    read -ra words <<<"$case"
    size=${words[0]} traces=("${words[@]:4}")
    [[ $size == "${BENCH_CASE:-$size}" ]] || continue
    traces=("${traces[@]/#/--trace=}")
    spawn "${java[@]}" -Xss256k -Xmx256m "-agentpath:$agent=idle" City "${words[@]:1:3}" >"$size.out"
    jvm=$pid
    wait_for_line "$size.out" ready
    time_stream
    follow stream "${traces[@]}"
    follow top --delay 1s "${traces[@]}"
    time_serve "${traces[@]}"
    stop "$jvm" KILL
done
