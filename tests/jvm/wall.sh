#!/usr/bin/env bash
# Wall-clock samples agree with what each thread timed, name its state, and break no wait.
. "$(dirname "$0")/../residents.sh"
need_tool jq

declare -A states=([compute]=running [nap]=sleeping [doze]=sleeping [select]='native wait'
    [await]=waiting [park]=parked [enter]=blocked [lock]=blocked)

# check FILE TRUTH
check() {
    local thread method nanos total state
    stacks "$1" --event wall --threads --total >all
    for state in "${states[@]}"; do
        stacks "$1" --event wall --threads --total --label "state=$state" >"$state"
    done
    assert_equal "$(grep -c '[0-9]$' "$2")" 12 "lines of truth"
    while read -r thread method nanos; do
        total=$(awk -v thread="$thread" '$1 == thread { sum += $3 } END { printf "%.0f", sum }' "$2")
        assert_near "$(calculate "$(weight all "^.?${thread}[] ;]") / $total")" 1 0.05 "$thread"
        assert_near "$(calculate "($(weight "${states[$method]}" \
            "^.?${thread}[] ;].*Idlers.$method(;|$)") - $nanos) / $total")" 0 0.1 "$thread in $method"
    done < <(grep '[0-9]$' "$2")
}

profile wall.smp wall=5ms,interval=off Idlers 2000 0 >truth
check wall.smp truth
assert_matches all '^.?VM Thread.*no Java frames'

# By attach, beside CPU samples, among so many threads that idle ones are looked at in turns.
mkfifo input
exec 3<>input
resident Idlers 2000 500 wait <input
"$sampler" start --wall=5ms --walker agct --file attached.smp "$pid"
echo >&3
wait "$pid"
check attached.smp jvm.out
assert_near "$(calculate "$(weight parked '^.?sampler-crowd') / $(info attached.smp .duration_ns)")" 500 25 \
    "parked threads"
assert_lacks <(grep -v sampler-crowd all) sampler-
events=$("$sampler" convert attached.smp --event wall --thread '*crowd' --format jsonl | grep -c '"wall"')
assert_between "$events" 500 "500 * (2 + $(info attached.smp .duration_ns) / 2e9)" "their events"

for options in interval=off interval=1ms; do
    assert_equal "$(profile waits.smp wall=1ms,$options NativeWaits)" "own signal: 4" "with $options"
    assert_matches <(stacks waits.smp --event wall --label 'state=native wait') 'NativeWaits.await '
done

# Virtual threads count with and without a carrier, until they end or the recording does.
((jdk_version >= 21)) || exit 0
use_java 21
profile virtual.smp wall=5ms,interval=off -Djdk.virtualThreadScheduler.parallelism=8 \
    VirtualIdlers 2000 500 >truth
check virtual.smp truth
assert_between "$(calculate "$(weight parked '^.?sampler-crowd') / 500")" 2e9 \
    "$(info virtual.smp .duration_ns)" "a parked virtual thread's time"
assert_contains <("$sampler" report virtual.smp --event wall) sampler-crowd
assert_lacks parked notifyJvmtiUnmount
assert_between "$(weight all '^.?brief')" 0 "$(sed -n 's/^brief \(.*\) ns/\1/p' truth) + 20e6" \
    "the time of one that ended"

# More of them than there is room for are sampled by lot.
truth=$(profile throng.smp wall,interval=off VirtualIdlers 100000 | tail -n 1)
stacks throng.smp --event wall --total --label state=parked >all
assert_near "$(calculate "$(weight all 'lambda.throng.*await') / $truth")" 1 0.05 "a throng's time"
