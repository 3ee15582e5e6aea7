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
