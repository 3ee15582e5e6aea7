#!/usr/bin/env bash
# Every entry has exactly one exit, in every kind of method, and the application sees no change.
# shellcheck disable=SC2016
. "$(dirname "$0")/../tracing.sh"

patterns=('TraceExits$Ways' 'TraceExits.Greeter.greet' 'TraceExits$Built.<init>'
    'TraceExits$Listed.<init>' '@TraceExits$Timed' 'TraceExits$Isolated.run'
    'TraceExits$Confined.run' java.util.StringTokenizer.countTokens 'TraceExits$Wais.retruns')
run_java -Xss400k TraceExits >expected
profile exits.smp "$(printf 'trace=%s,' "${patterns[@]}")interval=off" -Xss400k TraceExits \
    >actual 2>messages
assert diff expected actual
assert_contains actual 'TraceExits$Built.<init>(TraceExits.java:'
assert_equal "$(cat messages)" \
    'sampler: trace=TraceExits$Wais.retruns matched no method; did you mean TraceExits$Ways.returns?'

read_calls exits.smp 2>messages
assert_contains messages 'did you mean TraceExits$Ways.returns?'
assert_equal "$(figure .overflows '.calls == .threw and .calls > 1000')" true
assert_equal "$(figure .recurses .calls)" 3500
assert_equal "$(figure .recurses '.total_ns')" \
    "$(jq '.tree[] | select(.method | endswith("recurses")) | .total_ns' calls.json)" \
    "the time of a recursive method"
sed -i '/overflows/d; /recurses >/d; /truncated/d' tree
assert_tree <<'END'
AllAnnotated.any 1000 0
Annotated.marked 1000 0
Built.<init> 1000 750
Greeter.greet 1000 0
Isolated.run 1000 0
Listed.<init> 1000 500
Ways.<clinit> 1 0
Ways.<init> 1 0
Ways.calleeThrows 1000 1000
Ways.catches 1000 0
Ways.lambda 1000 0
Ways.lambda$lambda$0 1000 0
Ways.locks 1000 0
Ways.recurses 1001 0
Ways.returns 1000 0
Ways.throwsItself 1000 1000
java.util.StringTokenizer.countTokens 1000 0
END
assert_equal "$(figure .throwsItself .exceptions)" \
    '{"java.lang.IllegalStateException":750,"java.lang.IllegalArgumentException":250}'
assert_equal "$(figure 'Built.<init>' '.exceptions["java.lang.UnsupportedOperationException"]')" 250
assert_equal "$(figure Confined.run '.state + ": " + .detail')" \
    "left alone: its class loader hides the probes"

"$sampler" calls exits.smp >text 2>/dev/null
assert_matches text '1,000 +1,000 .*Ways.calleeThrows  threw 1,000 java.lang.NumberFormatException'
assert_contains text 'Confined.run: left alone; its class loader hides the probes'

# A call that ends the JVM has neither returned nor thrown.
profile exit.smp trace=Resident.main,interval=off Resident exit 1 >/dev/null
read_calls exit.smp
assert_equal "$(figure Resident.main '.calls // 0')" 0
