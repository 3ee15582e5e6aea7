#!/usr/bin/env bash
# Every selector, and merging, on a recording whose figures are known.
# shellcheck disable=SC2016
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/tool/lib/recording.sh
. "$root/tests/tool/lib/recording.sh"

make_shop a.smp 7 web-1
make_shop b.smp 7 web-2
main='shop.Main.main;shop.Cart.add'
pool='shop.Pool.run;shop.Cart.add;Monitor::wait 2'
query='[truncated];shop.Db.query 1'

assert_stacks "$query|[unsampled] 2|$main 5|$pool" a.smp
assert_stacks "$main 50000000" a.smp --thread main --total
assert_stacks "[main];$main 5|[pool-1];$pool" a.smp --threads --thread 'pool-[1]' --thread 'm?in'
assert_stacks "shop.Main.main:3;shop.Cart.add:10 4|shop.Main.main:3;shop.Cart.add:11 1" \
    a.smp --thread main --lines
assert_stacks "[main];shop.Cart.add;shop.Main.main 5" a.smp --thread main --reverse --threads

assert_stacks "$main 5|$pool" a.smp --include '*Cart*'
assert_stacks "$main 5" a.smp --include Cart.add --exclude 'Monitor::*'
assert_stacks "$query|$pool" a.smp --exclude '[unsampled]' --exclude shop.Main.main
assert_stacks "shop.Main.main:3;shop.Cart.add:11 1" a.smp --lines --include Cart.add:11
assert_stacks "$pool" a.smp --label endpoint=/pay
assert_stacks "$query|$pool" a.smp --label endpoint=/pay --label 'endpoint=/l*' --label pid=7
assert_stacks "" a.smp --label endpoint=/pay --label pid=8
assert_status 0 "$sampler" convert a.smp --include Cart
assert_matches stderr "no samples match.*glob"
assert_stacks "$main 5|$pool" a.smp --include add
assert_stacks "$main 5|$pool" a.smp --include shop/Cart.add
assert_status 0 "$sampler" convert a.smp --from 1h
assert_matches stderr "no samples match.*when the input was recorded"

# The recording starts at 2023-11-14T22:13:20Z.
assert_stacks "$main 1|$pool" a.smp --from 1s --to 3s
assert_stacks "$main 1|$pool" a.smp --from -3s --to -1s
assert_stacks "$main 1|$pool" - --from 1s --to -1s <a.smp
assert_stacks "$main 1|$pool" <(cat a.smp) --from 2023-11-14T23:13:21+01:00 --to 3s
TZ=UTC-2 assert_stacks "$main 1|$pool" a.smp --from 00:13:21 --to '2023-11-15 00:13:22.5'
assert_equal "$("$sampler" info a.smp --from 1s --to 3s --json | jq .duration_ns)" 2000000000

assert_stacks "shop.Main.main;byte[] 3" a.smp --event alloc
assert_stacks "byte[];shop.Main.main 3000" a.smp --event alloc --total --reverse --include 'byte[]'
assert_stacks "shop.Pool.run;shop.Db.query 10" a.smp --event wall --label state=RUNNABLE
assert_stacks "shop.Pool.run;shop.Db.query 2|shop.Pool.run;shop.Pool.idle 5" \
    a.smp --event wall --from 1.5s --to 2.2s
assert_status 1 "$sampler" convert a.smp --event live
assert_matches stderr "no live events.*cpu"
assert_status 1 "$sampler" convert a.smp --event gc
assert_status 1 "$sampler" convert a.smp --event CPU
assert_contains stderr "did you mean cpu"

assert_stacks "$query|$pool" a.smp --slower-than 100ms
assert_stacks "$pool" a.smp --slower-than 200ms
assert_stacks "$pool" a.smp --slower-than p99
assert_stacks "$query|$pool" a.smp --slower-than p85
assert_stacks "shop.Pool.run;shop.Db.query 5" a.smp --slower-than 200ms --event wall

assert_stacks "$main 10" a.smp b.smp --thread main
assert_stacks "$main 5" a.smp b.smp --thread main --label host=web-2
assert_equal "$("$sampler" convert a.smp b.smp -f jsonl --event gc | jq -r .labels.host | xargs)" \
    "web-1 web-2"
assert_equal "$("$sampler" info a.smp b.smp --json | jq -c '[.duration_ns, .cpu.samples]')" \
    "[4000000000,8]"

# Each JVM numbers its lambdas, so only the files of one JVM keep the numbers.
for pid in 1 2; do
    make_recording "jvm$pid.smp" 1 <<<"process($pid; \"web\"), cpu(0; \"t\"; [\"A\$\$Lambda/0x7f$pid.run\", \"A.work\"]; 10)"
    "$sampler" convert "jvm$pid.smp" -o "jvm$pid.jfr"
    "$sampler" convert "jvm$pid.smp" -o "jvm$pid.folded"
done
for extension in smp jfr folded; do
    assert_stacks 'A$$Lambda.run;A.work 2' "jvm1.$extension" "jvm2.$extension"
done
assert_stacks 'A$$Lambda.run;A.work 2' jvm1.smp - <jvm2.smp
assert_stacks 'A$$Lambda/0x7f1.run;A.work 2' jvm1.smp jvm1.smp
assert_stacks 'A$$Lambda/0x7f1.run;A.work 2' jvm1.jfr jvm1.jfr

# assert_calls "METHOD CALLS THREW TOTAL_MS SELF_MS|..." SELECTOR...: the call tree, depth first.
assert_calls() {
    assert_equal "$("$sampler" calls nested.smp --json "${@:2}" | jq -r '[.tree[] | recurse(.children[]) |
        "\(.method) \(.calls) \(.threw) \(.total_ns / 1e6) \(.self_ns / 1e6)"] | join("|")')" "$1" "calls ${*:2}"
}
# Starts are a little off, so the first callee seems to begin before its caller.
make_recording nested.smp 1 <<<'
    ((span(10; "web"; 30; "A.pay"), ["call", 10000000, "web", {}, 30000000, [], "A.pay", "Declined", 0],
      span(50; "web"; 20; "A.pay"), span(10.005; "web"; 100; "A.buy")) | labelled({user: "ann"})),
    span(110.01; "web"; 5; "A.buy"), span(20; "batch"; 8; "A.pay"),
    ["calls", 900000000, "", {}, (["A.buy"] | frames), "A.buy", "", 9, 107000000, 57000000, 100000000,
        "285000:7 5000000:1 100000000:1"]'
assert_calls "A.buy 9 0 107 57"
assert_calls "A.buy 9 0 107 57" --thread '*'
assert_calls "A.buy 2 0 105 55|A.pay 2 1 50 50" --thread web
assert_calls "A.pay 1 0 8 8" --thread batch
assert_calls "A.buy 1 0 100 50|A.pay 2 1 50 50" --label user=ann
assert_calls "A.buy 2 0 105 55" --thread web --exclude pay
assert_calls "A.pay 1 0 8 8" --thread batch --slower-than 6ms
assert_calls "A.buy 1 0 100 50|A.pay 2 1 50 50" --slower-than 60ms
assert_contains <("$sampler" calls nested.smp --thread web) "only calls that were recorded singly"
assert_matches <("$sampler" report nested.smp --thread batch --event calls) '^ +1 +0 +8.00 ms .* A.pay$'

# One process's slow call selects nothing of another's, though their threads have the same ids.
make_recording c.smp 4 <<<'process(8; "web-1"), cpu(0; "main"; ["A.a"]; 10),
    cpu(2100; "pool-1"; ["B.b"]; 10)'
assert_stacks "$pool" a.smp c.smp --slower-than 200ms
assert_status 1 "$sampler" convert c.smp --slower-than p99
assert_contains stderr "trace="

# Shares stay true across intervals, and parts of an interval are not rounded away.
make_recording d.smp 4 <<<'setting("cpu.period"; "1000000"),
    (range(10) as $i | cpu(0; "main"; ["A.a", "A.m\($i)"]; 0.4))'
"$sampler" convert a.smp d.smp --thread main >merged
assert_equal "$(weight merged shop) $(weight merged '^A')" "50 4"
