#!/usr/bin/env bash
# time and memory of every format and verb that reads, on javac at 1 ms and on ten times as much
. "$(dirname "$0")/lib/recordings.sh"

mapfile -t formats < <("$sampler" convert --help | sed -n 's/^        \([a-z]\+\) \+\..*/\1/p')

time_page() {
    rm -f page.html
    if [[ $1 != *.jfr ]]; then
        time_command "own recording to a page" sampler "$sampler" convert "$1" -o page.html
        return
    fi
    time_command "JFR to a page" sampler "$sampler" convert "$1" -o page.html
    [[ -n ${SAMPLER_PEER:-} ]] || return 0
    rm page.html
    time_command "JFR to a page" peer "$peer_tools/jfrconv" "$1" page.html
    record "own recording to a page, ms" peer "$wall_ms"
    record "own recording to a page, MB" peer "$peak_mb"
}

# time_reading SIZE FILE
time_reading() {
    local format
    for format in "${formats[@]}"; do
        time_command "$format, $1" sampler "$sampler" convert "$2" --format "$format" -o /dev/null
    done
    time_command "report, $1" sampler "$sampler" report "$2"
    time_command "info, $1" sampler "$sampler" info "$2"
    time_command "diff, $1" sampler "$sampler" diff "$2" "$2"
}

for input in "${inputs[@]}"; do
    record "samples" "${input##*/}" "$("$sampler" info "$input" --json | jq -e .cpu.samples)"
done

if [[ ${BENCH_CASE:-page} == page ]]; then
    for _ in $(rounds 11); do
        for input in "${inputs[@]}"; do time_page "$input"; done
    done
fi

for input in "${inputs[@]}"; do
    [[ ${BENCH_CASE:-formats} == formats && $input != *.jfr ]] || continue
    # Ten times the samples, and the same distinct stacks.
    for _ in {1..10}; do cat "$input"; done >tenfold.smp
    for _ in $(rounds 3); do
        time_reading 1x "$input"
        time_reading 10x tenfold.smp
    done
done
