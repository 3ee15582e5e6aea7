#!/usr/bin/env bash
# time and memory of every format and verb that reads, on javac at 1 ms and on ten times as much
. "$(dirname "$0")/lib/recordings.sh"

mapfile -t formats < <("$sampler" convert --help | sed -n 's/^        \([a-z]\+\) \+\..*/\1/p')

# time_reading SIZE FILE...
time_reading() {
    local format
    for format in "${formats[@]}"; do
        time_command "$format, $1" sampler "$sampler" convert "${@:2}" --format "$format" -o /dev/null
    done
    time_command "report, $1" sampler "$sampler" report "${@:2}"
    time_command "info, $1" sampler "$sampler" info "${@:2}"
}

for input in "${inputs[@]}"; do
    record "samples" "${input##*/}" "$("$sampler" info "$input" --json | jq -e .cpu.samples)"
done

for _ in $(rounds 5); do
    for input in "${inputs[@]}"; do
        if [[ $input == *.jfr ]]; then
            time_command "JFR to a page" sampler "$sampler" convert "$input" -o page.html
            [[ -n ${SAMPLER_PEER:-} ]] || continue
            time_command "JFR to a page" peer "$peer_tools/jfrconv" "$input" page.html
            record "own recording to a page, ms" peer "$wall_ms"
            record "own recording to a page, MB" peer "$peak_mb"
        else
            time_command "own recording to a page" sampler "$sampler" convert "$input" -o page.html
            time_reading "1x" "$input"
            time_command "diff, 1x" sampler "$sampler" diff "$input" --split 10s
        fi
    done
done

# Ten times the samples, and the same distinct stacks.
for input in "${inputs[@]}"; do
    [[ $input != *.jfr ]] || continue
    for _ in {1..10}; do cat "$input"; done >tenfold.smp
    for _ in $(rounds 2); do
        time_reading "10x" tenfold.smp
        time_command "diff, 10x" sampler "$sampler" diff tenfold.smp --split 10s
    done
done
