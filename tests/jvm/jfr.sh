#!/usr/bin/env bash
# JFR files, imported and exported, say the same to us as to the JDK's own parser.
. "$(dirname "$0")/../harness.sh"

javac -J-XX:TieredStopAtLevel=1 -Xlint:all,-path -Werror -d . "$root/tests/java11/ReadJfr.java"
read_jfr() {
    run_java -XX:TieredStopAtLevel=1 -cp . ReadJfr "$1" "$1"
}

# The JDK's parser writes a dot for the slash in a hidden class's name.
normal() {
    tr / . | awk '{ count = $NF; $NF = ""; sums[$0] += count }
        END { for (stack in sums) printf "%s%.0f\n", stack, sums[stack] }' | sort
}

# same_stacks FILE JFR: the cpu samples of one, as we read them, and of the other, as the JDK does.
same_stacks() {
    "$sampler" convert "$1" --event cpu --lines --format collapsed | normal >ours
    assert diff ours <(normal <"$2.cpu")
}

total() {
    "$sampler" convert "$1" --event "$2" --total --format collapsed >"$2.txt"
    weight "$2.txt" "${3:-}"
}

events() {
    "$sampler" convert "$1" --format jsonl | jq -c "select(.type == \"$2\")"
}

{
    echo '<configuration version="2.0">'
    for event in ExecutionSample ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB \
        JavaMonitorEnter ThreadPark GCPhasePause GCHeapSummary GarbageCollection \
        JVMInformation ActiveSetting; do
        period=beginChunk
        [[ $event != ExecutionSample ]] || period="11 ms"
        echo "<event name=\"jdk.$event\"><setting name=\"enabled\">true</setting>" \
            "<setting name=\"stackTrace\">true</setting><setting name=\"period\">$period</setting>" \
            '<setting name="threshold">0 ms</setting></event>'
    done
    echo '</configuration>'
} >events.jfc
run_java -Xmx64m -XX:StartFlightRecording=settings=./events.jfc,filename=jdk.jfr Mixed secret

# Import.
read_jfr jdk.jfr
same_stacks jdk.jfr jdk.jfr
assert_contains ours Mixed.compute:
samples=$(weight jdk.jfr.cpu)
assert_equal "$(total jdk.jfr cpu)" "$((samples * 11000000))" "cpu time"
assert_equal "$(total jdk.jfr alloc)" "$(weight jdk.jfr.alloc)" "allocated bytes"
assert_matches alloc.txt 'Mixed.compute;long\[\] '
for lock in ';Mixed$' ReentrantLock.NonfairSync$; do
    assert_near "$(total jdk.jfr lock "$lock")" "$(weight jdk.jfr.lock "$lock")" 1000 "wait, ns"
    assert_matches lock.txt "${lock%$} [1-9]"
done
assert_lacks lock.txt parkNanos
assert_equal "$(events jdk.jfr gc | wc -l)" "$(weight jdk.jfr.gc)" pauses
assert_matches <(events jdk.jfr gc) '"heap_used":[1-9].*"cause":"System.gc'
assert_contains <(events jdk.jfr process) '"main":"Mixed"'
assert_contains <("$sampler" convert jdk.jfr --threads --format collapsed) 'wörker 漢🔥'

# A file of several chunks, the last of them cut.
cat jdk.jfr jdk.jfr <(head -c 5000 jdk.jfr) >cut.jfr
assert_equal "$("$sampler" info cut.jfr --json | jq -c '[.closed, .cpu.samples]')" \
    "[false,$((2 * samples))]"
assert_status 1 "$sampler" report <(head -c 5000 jdk.jfr)
assert_contains stderr "JFR file that was cut"

# Export of every standard event.
"$sampler" convert jdk.jfr -o again.jfr
read_jfr again.jfr
same_stacks jdk.jfr again.jfr
same_stacks again.jfr again.jfr
assert diff <(normal <jdk.jfr.alloc) <(normal <again.jfr.alloc)
assert_equal "$(weight again.jfr.lock)" "$(total jdk.jfr lock)" "waits, ns"
assert_near "$(awk 'NR == 1 { print $2 }' again.jfr.gc)" "$(awk 'NR == 1 { print $2 }' jdk.jfr.gc)" \
    1 "first pause, ms since the epoch"

# Export of our own recording, with native frames and events that JFR has no type for.
profile own.smp interval=1ms Mixed
"$sampler" convert own.smp -o own.jfr
read_jfr own.jfr
same_stacks own.jfr own.jfr
own=$("$sampler" convert own.smp --format collapsed | weight /dev/stdin Mixed.compute)
assert_near "$(weight own.jfr.cpu Mixed.compute)" "$own" "0.05 * $own" "exported periods"
jfr -J-XX:TieredStopAtLevel=1 -J-Dfile.encoding=UTF-8 print --stack-depth 100 own.jfr >printed
assert_contains printed 'Mixed.compute()'
assert_contains printed 'sampler.Setting {'
assert_contains printed 'wörker 漢🔥'
jfr print --stack-depth 1 again.jfr >printed
assert_contains printed 'cause = "System.gc()"'
for type in ExecutionSample ObjectAllocationSample JavaMonitorEnter ThreadPark GarbageCollection; do
    assert_contains printed "jdk.$type {"
done

if (($(jdk_major_version) >= 21)); then
    assert_matches <(jfr -J-XX:TieredStopAtLevel=1 view gc again.jfr) '^[0-9:]+ +0 .*[0-9] [kM]B .*[0-9] ms$'
fi

# A key must mean the same in every chunk.
long=$(head -c 1000000 /dev/zero | tr '\0' x)
printf '%s\n' 'A.a;B.b 3' "A.a;C.$long"{1..14}' 1' 'D.d;B.b 2' 'A.a;B.b 1' >long.txt
"$sampler" convert long.txt -o long.jfr
assert_matches <(jfr summary long.jfr) 'Chunks: 2'
read_jfr long.jfr
same_stacks long.txt long.jfr

# Custom events whose names mean something else to Java or to JFR. 4612811918334230528 is 2.5.
"$build/build-tests/programs/write_recording" >custom.smp <<'END'
{"duration_ns": 1000000000,
 "types": [{"name": "9 lives.class..漢", "label": "Odd", "fields": [["startTime", 6], ["a b", 3],
            ["ok", 4], ["ratio", 5], ["first", 7], ["second", 7], ["duration_ns", 1]]},
           {"name": "int", "label": "Keyword", "fields": []}],
 "events": [["9 lives.class..漢", 5000, "main", {"user": "ann"}, "early", -7, 1, 4612811918334230528,
             [["A", "one", 3, 3]], [["B", "two", 4, 3]], 1500000], ["int", 0, "", {}]]}
END
"$sampler" convert custom.smp -o custom.jfr
jfr -J-XX:TieredStopAtLevel=1 print --json custom.jfr >custom.json
assert_equal "$(jq -c '.recording.events[].values | select(.ok) |
    [.startTime_, .["a b"], .ok, .ratio, .duration,
    .labels, (.stackTrace, .second | .frames[0].method.name)]' custom.json)" \
    '["early",-7,true,2.5,"PT0.0015S","user=ann","one","two"]'
