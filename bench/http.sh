#!/usr/bin/env bash
# the cost at 1 ms to an HTTP service with 16 threads, under wrk on loopback
. "$(dirname "$0")/lib/switching.sh"

need_tool wrk
declare -A ports

# wrk runs for whole seconds, or until it is interrupted.
work() {
    timeout --preserve-status --signal=INT "$(calculate "$2 / 1000")" \
        taskset --cpu-list "$(($(nproc) - 1))" wrk --threads 1 --connections 16 --duration 30s \
        "http://127.0.0.1:${ports[$1]}/" >wrk.txt
    operations=$(awk '/ requests in / { print $1 }' wrk.txt)
}

for name in bare "${contenders[@]}"; do
    start_jvm "$name" "${steady_heap[@]}" Service
    ports[$name]=${reply[1]}
done
switched_cost 10 200
