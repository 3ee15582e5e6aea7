#!/usr/bin/env bash
# Events from a virtual thread carry its id and name, and its stack is whole after it resumes.
. "$(dirname "$0")/../residents.sh"
use_java 21
need_tool jq
java+=(-Xmx64m -Dstdout.encoding=UTF-8)

whole='Resumed\.task;(Resumed\.descend;){50}Resumed\.work'
frozen='^\[frozen frames\];(Resumed\.[a-z]*;)*Resumed\.work'

# count FILE PATTERN: the weight of the stacks that match; not every awk takes {50}.
count() { weight <(grep -E "$2" "$1" || true); }

# check FILE EVENT LEAST_WHOLE_PERCENT
check() {
    stacks "$1" --event "$2" --include Resumed.work >"$2.txt"
    assert_between "$(weight "$2.txt")" 20 1e6 "$1: $2 samples"
    assert_between "$(calculate "100 * $(count "$2.txt" "$whole") / $(weight "$2.txt")")" "$3" 100 "whole, %"
    assert_between "$(calculate "100 * $(count "$2.txt" "$whole|$frozen") / $(weight "$2.txt")")" 97 100 \
        "whole or marked, %"
}

# check_names FILE: the threads of the work's allocations are the ones that the workload printed.
check_names() {
    "$sampler" convert "$1" --event alloc --include Resumed.work --format jsonl |
        jq -r 'select(.type == "alloc") | "\(.virtual) \(.java_id) \(.thread)"' | sort | uniq -c >seen
    local id name
    while read -r _ id name; do
        assert_matches seen "^ *[0-9]{2,} true $id ${name:-(virtual thread)?}\$"
    done < <(grep '^thread ' jvm.out)
    assert_equal "$(grep -c '^thread ' jvm.out)" 4 threads
}

for flags in -XX:+UseG1GC -XX:+UseZGC "-XX:+UseSerialGC -XX:-UseCompressedOops -Xcheck:jni"; do
    # shellcheck disable=SC2086
    profile v.smp interval=1ms,alloc=256k $flags Resumed 200 >jvm.out
    assert_lacks jvm.out WARNING
    check v.smp cpu 90
    check v.smp alloc 90
    check_names v.smp
done

# AsyncGetCallTrace sees no frozen frames, and such stacks say so.
profile agct.smp interval=1ms,alloc=256k,walker=agct Resumed 200 >jvm.out
check agct.smp cpu 0
assert_between "$(info agct.smp .cpu.partial)" "$(count cpu.txt "$frozen") / 10" 1e6 "partial stacks"
assert_matches cpu.txt "$frozen"
check_names agct.smp

# By attach, with carriers that are older than the agent.
mkfifo input
exec 3<>input
resident Resumed 200 wait <input
"$sampler" start --interval 1ms --alloc 256k --file attached.smp "$pid"
echo >&3
wait "$pid"
check attached.smp cpu 90
check_names attached.smp
