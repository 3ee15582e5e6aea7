#!/usr/bin/env bash
# writing, opening and using the page of a million samples of javac, or of $BENCH_RECORDING
. "$(dirname "$0")/lib/frame.sh"

need_tool node "${CHROMIUM:-chromium}"

# Compiles a module again and again, as one run takes too few samples on a fast machine.
record_javac() {
    unpack_module
    until [[ -f all.smp ]] && (($("$sampler" info all.smp --json | jq .cpu.samples) >= 1000000)); do
        javac "-J-agentpath:$agent=interval=100us,file=one.smp" -nowarn -proc:none \
            --patch-module "$module=$module" -d classes @sources >javac.log 2>&1
        cat one.smp >>all.smp
    done
}

recording=${BENCH_RECORDING:-all.smp}
[[ -n ${BENCH_RECORDING:-} ]] || record_javac
record "samples" sampler "$("$sampler" info "$recording" --json | jq -e .cpu.samples)"
for _ in $(rounds 5); do
    measure "$sampler" convert "$recording" -o page.html
    record "writing the page, ms" sampler "$wall_ms"
    record "writing the page, MB of memory" sampler "$peak_mb"
done
record "the page, MB" sampler "$(stat -c %s page.html) / 1e6"

node "$root/bench/lib/page.js" page.html "$(rounds 5 | tail -n 1)" >timings
while IFS=$'\t' read -r action milliseconds; do
    record "$action, ms" sampler "$milliseconds"
done <timings
