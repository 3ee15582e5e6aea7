#!/usr/bin/env bash
# Custom events, labels and @Traced reach the recording and every output, and need no agent to run.
. "$(dirname "$0")/../api.sh"
odd='"\"<b>é😀\\"'

assert_status 0 run_java ApiEvents
assert_contains stdout 'loaded false, enabled false'
assert_lacks stderr .

assert_status 0 profile all.smp "" -Xcheck:jni ApiEvents
assert_contains stdout 'loaded true, enabled true'
assert_lacks <(grep -A 3 'WARNING' stdout) 'sampler\.'
assert_equal "$(grep -c . stderr)" 1
assert_matches stderr 'events of ApiEvents.Clashing are left out: the name is the profiler'
assert_equal "$(events all.smp shop.Payment '[length, (map(.cents) | add), (map(select(.failed)) | length)]')" \
    '[100,-4950,25]'
assert_equal "$(events all.smp shop.Payment 'max_by(.cents) |
    [.customer, .size, .rate, .grade, .unit, .kind, .waited, .shop, .labels.endpoint, .thread]')" \
    "[$odd,1024,0.5,\"A\",\"DAYS\",\"java.lang.String\",3000000,7,$odd,\"main\"]"
assert_equal "$(events all.smp shop.Payment 'map(.stack | join(";")) | unique')" \
    '["ApiEvents.main;ApiEvents.trade;ApiEvents.pay"]'
assert_equal "$(events all.smp shop.Payment 'all(.duration_ns > 0) and (.[0] |
    has("ignored") or has("skipped") or has("opaque") | not)')" true
assert_equal "$(events all.smp "ApiEvents\$Rare" length)" 0
assert_equal "$("$sampler" calls all.smp --json | jq -c '.methods | map([.method, .calls]) | sort')" \
    "[[\"ApiEvents\$Store.load\",100],[\"ApiEvents.pay\",100]]"
assert_matches <("$sampler" report all.smp) '^ *100 .*(Card payment|shop.Payment)'
assert_contains <("$sampler" convert all.smp --format html) '"shop.Payment"'
assert_matches <("$sampler" convert all.smp --format chrome) 'Card payment|shop.Payment'
"$sampler" convert all.smp -o all.jfr
((jdk_version < 11)) || assert_matches <(jfr summary all.jfr) 'Payment +100 '

# A program that has the jar and no annotation hears nothing of it.
assert_status 0 profile plain.smp "" Hello
assert_lacks stderr .
assert_equal "$(events plain.smp traced length)" 0

profile some.smp 'custom=*Rare:0,custom=shop.*:nostack,traced=off' ApiEvents >/dev/null 2>&1
assert_equal "$(events some.smp "ApiEvents\$Rare" '[length, .[0].stack_, .[0].stack]')" '[100,0,[]]'
assert_equal "$(events some.smp shop.Payment '[length, (map(.stack) | add)]')" '[100,[]]'
assert_equal "$(events some.smp calls length)" 0
assert_status 0 profile none.smp custom=off ApiEvents
assert_contains stdout 'loaded true, enabled false'

# flood KIND STACK: every event arrives once, with its own text, label, thread and duration.
flood() {
    assert_status 0 profile flood.smp "interval=off,custom=*:$2" ApiFlood "$1"
    assert_equal "$(events flood.smp bare length)" 3
    # shellcheck disable=SC2016
    assert_equal "$(events flood.smp flood 'def times(n): if n > 0 then . * n else "" end;
        map(select(.empty == "" and .duration_ns < .elapsed + 1000 and
            .labels.rest == [null, "1", "2"][.number % 3] and
            .text == (.number as $n | ("x" | times(if $n % 500 == 499 then 3 * $n else $n % 19 end)) +
                ["a", "é", "Ā", "\ufffd", "😀"][$n % 5] + ("y" | times($n % 11))))) |
        group_by(.thread) | map([.[0].thread, (map(.number) | sort == [range(2000)])])')" \
        '[["flood-0",true],["flood-1",true],["flood-2",true]]' "$1 threads, $2"
}
flood platform nostack
flood platform stack
((jdk_version < 21)) || flood virtual nostack

# The agent arrives after the jar has looked for it.
resident ApiEvents forever
"$sampler" start "$pid" --file late.smp >/dev/null 2>&1
has_events() {
    [[ $(events late.smp shop.Payment 'any(.labels.endpoint)') == true &&
        $(events late.smp calls 'any(.method == "ApiEvents.pay")') == true ]]
}
wait_for has_events
