#!/usr/bin/env bash
# async-profiler's JFR files give us the totals that they give its own converter, and so do ours.
. "$(dirname "$0")/../harness.sh"

[[ -n ${SAMPLER_PEER:-} ]] || skip "SAMPLER_PEER does not name async-profiler's library"

theirs() {
    "$(dirname "$SAMPLER_PEER")/../bin/jfrconv" "--$2" "${@:3}" -o collapsed "$1" theirs.txt >/dev/null
    weight theirs.txt
}

ours() {
    "$sampler" convert "$1" --event "$2" "${@:3}" --format collapsed >ours.txt
    weight ours.txt
}

options=start,event=cpu,interval=2ms,wall=5ms,alloc=64k,lock=1us,file=peer.jfr
run_java "-agentpath:$SAMPLER_PEER=$options" Mixed
"$sampler" convert peer.jfr -o again.jfr
for event in cpu wall; do
    assert_equal "$(ours peer.jfr "$event")" "$(theirs peer.jfr "$event")" "$event samples"
    assert_equal "$(ours again.jfr "$event")" "$(weight theirs.txt)" "exported $event samples"
    assert_contains ours.txt ';Mixed.compute'
done
for event in alloc lock; do
    total=$(ours peer.jfr "$event" --total)
    assert_between "$total" 1 1e12 "$event total"
    assert_near "$(theirs peer.jfr "$event" --total)" "$total" 100 "their $event total"
    assert_near "$(theirs again.jfr "$event" --total)" "$total" 100 "their total of our export"
done
