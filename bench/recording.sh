#!/usr/bin/env bash
# size of a recording, and the speed of writing, reading and importing it, on javac at 1 ms
. "$(dirname "$0")/lib/recordings.sh"

for input in "${inputs[@]}"; do
    name=${input##*/}
    "$programs/recode" "$input" >figures
    while IFS=$'\t' read -r figure unit value; do
        record "$figure, $unit" "$name" "$value"
    done <figures
    "$sampler" convert "$input" --format collapsed -o stacks.txt
    for _ in $(rounds 5); do
        time_command "$name to a page" sampler "$sampler" convert "$input" -o page.html
        [[ $name != *.jfr || -z ${SAMPLER_PEER:-} ]] ||
            time_command "$name to a page" peer "$peer_tools/jfrconv" "$input" page.html
        time_command "$name to JFR" sampler "$sampler" convert "$input" -o exported.jfr
        time_command "$name, collapsed, to a page" sampler "$sampler" convert stacks.txt -o page.html
    done
done
