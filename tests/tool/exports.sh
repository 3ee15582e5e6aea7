#!/usr/bin/env bash
# Each export is opened by its own reader, and odd names arrive whole and as text.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/tool/lib/recording.sh
. "$root/tests/tool/lib/recording.sh"

need_tool go xmllint
make_shop a.smp 7 web-1
make_shop b.smp 7 web-2

pprof() {
    HOME=$scratch GOFLAGS='' go tool pprof -symbolize=none "$@"
}

"$sampler" convert a.smp b.smp -o cpu.pb.gz
pprof -top cpu.pb.gz >top
assert_contains top "Duration: 4s, Total samples = 200ms"
assert_matches top '100ms +50.00% .* 140ms +70.00% +shop.Cart.add$'
assert_matches <(pprof -top -lines cpu.pb.gz) '20ms .* shop.Cart.add Source.java:11$'
assert_matches <(pprof -top -sample_index=samples cpu.pb.gz) 'of 8 total'
assert_matches <(pprof -top -tagfocus=host=web-2 -tagshow=. cpu.pb.gz) 'accounting for 100ms'
assert_matches <(pprof -top -tagfocus=endpoint=/pay cpu.pb.gz) '40ms .* Monitor::wait$'
"$sampler" convert a.smp --event alloc -o alloc.pprof
assert_matches <(pprof -top -sample_index=alloc_objects alloc.pprof) '30 +100% .* byte\[\]$'
assert_matches <(pprof -top -unit=B alloc.pprof) 'Type: alloc_space'
"$sampler" convert a.smp --thread nobody -o empty.pprof
assert_contains <(pprof -raw empty.pprof) "cpu/nanoseconds"

# A custom event weighs its duration, and its texts and booleans are labels.
make_recording pay.smp 1 <<<'cpu(0; "main"; ["A.main"]; 10), payment(1; ["A.main", "A.pay"]; 0; "visa"; 0),
    (range(3) | payment(2; ["A.main", "A.pay"]; 10; "visa"; 0)), payment(3; ["A.main", "A.retry"]; 70; "amex"; 1)'
paid=(pay.smp --event shop.Payment)
"$sampler" convert "${paid[@]}" -o pay.pprof
assert_matches <(pprof -top pay.pprof) '70ms +70.00% .* A.retry$'
assert_matches <(pprof -top -sample_index=events pay.pprof) '^ +4 +80.00% .* A.pay$'
assert_matches <(pprof -top -tagfocus=card=visa pay.pprof) 'accounting for 30ms'
assert_matches <(pprof -top -tagfocus=failed=true pay.pprof) 'accounting for 70ms'
assert_stacks "A.main;A.pay 4|A.main;A.retry 1" "${paid[@]}"
assert_stacks "A.main;A.retry 70000000" "${paid[@]}" --total --label card=amex
assert_equal "$("$sampler" convert "${paid[@]}" -f jsonl --label failed=true | jq -r .card)" amex
assert_contains <("$sampler" convert "${paid[@]}" -f svg) 'Card payment: 100 ms'
assert_equal "$("$sampler" convert "${paid[@]}" -f speedscope | jq -c '.profiles[] | [.name, .weights]')" \
    '["Card payment",[30000000,70000000]]'
assert_status 0 "$sampler" report "${paid[@]}"
assert_matches stdout '^Card payment: 100 ms in 5 events$'
assert_matches stdout '70.0% +70.0 ms +amex$'
assert_contains <("$sampler" convert pay.smp 2>&1) 'showing cpu; --event chooses another: shop.Payment.'
# Events that never have a duration are counted.
"$sampler" convert "${paid[@]}" --to 2ms -o instant.pprof
assert_matches <(pprof -top instant.pprof) '^ +1 +100% .* A.pay$'

"$sampler" convert a.smp b.smp -o a.trace.json
assert_equal "$(jq -c '[.traceEvents[] | select(.ph == "X" and .pid == 7) |
    [.name, .ts - 1700000000000000, .dur, .args.threw]] | sort' a.trace.json)" \
    '[["gc",1500000,7000,null],["shop.Pool.run",2050000,500000,"java.io.IOException"],["shop.Pool.run",3000000,150000,null]]'
assert_equal "$(jq '[.traceEvents[] | select(.ph == "X") | .pid] | unique | length' a.trace.json)" 2
assert_equal "$(jq -r '.traceEvents | (.[] | select(.pid == 7 and .args.threw).tid) as $tid |
    .[] | select(.name == "thread_name" and .pid == 7 and .tid == $tid).args.name' a.trace.json)" pool-1

"$sampler" convert a.smp -o a.jsonl
assert jq -se 'all(.type and .time_ns >= 1700000000000000000)' a.jsonl
assert_equal "$(jq -c 'select(.labels.endpoint == "/pay") | [.type, .thread, .cpu_ns, .stack]' a.jsonl)" \
    '["cpu","pool-1",20000000,["shop.Pool.run","shop.Cart.add","Monitor::wait"]]'
assert_equal "$("$sampler" convert a.smp -f jsonl --event gc,alloc | jq -r .type | sort | xargs)" "alloc gc"

"$sampler" convert a.smp -o a.svg
width_of() {
    xmllint --xpath "string(//*[starts-with(*[local-name() = 'title'], '$1')]/*/@width)" a.svg
}
assert_near "$(calculate "$(width_of shop.Main.main) / $(width_of all)")" 0.5 0.001

name='a;b\n<i>&\"\\ \u001b[2J\u009b\u202e漢🔥'
shown='a;b\n<i>&"\ \x1b[2J\u009b\u202e漢🔥'
make_recording odd.smp 1 <<<"process(1; \"$name\"), span(0; \"$name\"; 2; \"$name\"),
    [\"notice\", 0, \"\", {}, \"$name\"],
    (cpu(1; \"$name\"; [\"$name.m\"]; 10) | labelled({\"$name\": \"$name\"}))"
assert_stacks "[${shown/;/\\x3b}];${shown/;/\\x3b}.m 1" odd.smp --threads --thread '*漢?'
for command in report info "info --json" "diff --all odd.smp" convert\ -f\ {svg,jsonl,chrome,speedscope}; do
    read -ra words <<<"$command"
    assert_status 0 "$sampler" "${words[@]}" odd.smp --threads
    assert_lacks <(cat stdout stderr) $'\e|\u009b|\u202e|^<i>'
    case $command in
    *svg) assert_contains <(xmllint --xpath 'string(/*)' stdout) "$shown.m" ;;
    *json* | convert*) assert jq -se "[.. | strings] | any(startswith(\"$name\"))" stdout ;;
    *) assert_contains stdout "$shown" ;;
    esac
done
"$sampler" convert odd.smp -o odd.pprof
assert_contains <(pprof -raw odd.pprof) '漢🔥.m'
