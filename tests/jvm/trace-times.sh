#!/usr/bin/env bash
# Traced times agree with those that the application takes itself; slow calls are kept, and select
# samples; counts are exact on many threads; a budget drops tiny hot methods.
. "$(dirname "$0")/../tracing.sh"

profile slow.smp interval=1ms,trace=TraceRequests.handle:100ms,trace=TraceRequests.between \
    TraceRequests requests >truth
read_calls slow.smp
{ read -ra inside && read -ra outside; } <truth
figures=(p50_ns p99_ns max_ns total_ns)
for i in 0 1 2 3; do
    assert_between "$(figure .handle ".${figures[i]}")" "0.98 * ${inside[i]}" \
        "1.02 * ${outside[i]}" "${figures[i]}"
done

"$sampler" convert slow.smp --format jsonl | jq -c 'select(.type == "call")' >kept
jq -c 'select(.method == "TraceRequests.handle")' kept >handled
assert_between "$(wc -l <handled)" 2 10 "calls above the threshold"
assert_equal "$(jq -s 'all(.duration_ns >= 1e8)' handled)" true
assert_contains handled TraceRequests.requests
assert_contains handled '"main"'
assert_lacks kept SamplerProbe
assert_between "$(jq -s 'map(select(.method == "TraceRequests.between").duration_ns) | max' kept)" \
    "0.96 * $(figure .between .max_ns)" "$(figure .between .max_ns)" "the slowest call kept"
assert_between "$(grep -c TraceRequests.between kept)" 3 150 "calls kept without a threshold"

"$sampler" convert slow.smp --slower-than 100ms >slow
assert_between "$(weight slow 'TraceRequests.rare')" 150 300 "samples of slow calls"
assert_between "$(share slow 'TraceRequests.rare')" 90 100 "their share"
"$sampler" convert slow.smp --slower-than p99 --include TraceRequests.handle >slow 2>/dev/null
assert_between "$(share slow 'TraceRequests.rare')" 90 100 "their share above p99"

profile threads.smp trace=TraceRequests.batch,follow=1 TraceRequests threads
read_calls threads.smp
assert_tree <<'END'
TraceRequests.batch 40 0
TraceRequests.batch > TraceRequests.tiny 4000000 0
END

mkfifo input
exec 3<>input
spawn "${java[@]}" "-agentpath:$agent=file=hot.smp,trace=TraceRequests.batch,follow=1,budget=2%" \
    TraceRequests hot <input >batches 3>&-
is_dropped() {
    "$sampler" calls hot.smp 2>/dev/null >text && grep -q 'TraceRequests.tiny: dropped' text
}
wait_for is_dropped
exec 3>&-
wait "$pid"
read_calls hot.smp
assert_equal "$(figure .batch '[.state, .calls]')" "[\"matched\",$(cat batches)]"
