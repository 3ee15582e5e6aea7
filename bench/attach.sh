#!/usr/bin/env bash
# from a first attach to the first sample, and the longest pause, in a JVM with 20,000 classes
. "$(dirname "$0")/lib/crowded.sh"

for _ in $(rounds 7); do
    for name in bare "${contenders[@]}"; do
        start_crowded "$name" 20000
        start_us=${EPOCHREALTIME/./}
        switch "$name" start
        sleep 0.5
        switch "$name" stop
        ask
        stop "$jvm"
        record "longest pause from attach to stop, ms" "$name" "$pause_ns / 1e6"
        [[ $name != bare ]] || continue
        first_ns=$("$sampler" convert "$(recording_of "$name")" --format jsonl 2>/dev/null |
            jq -s 'map(select(.type == "cpu" and (.stack | length > 1)) | .time_ns) | min')
        record "time to the first sample, ms" "$name" "$first_ns / 1e6 - $start_us / 1e3"
    done
done
