#!/usr/bin/env bash
# A label marks every event of its thread, platform or virtual, and no other.
. "$(dirname "$0")/../api.sh"

# of_type TYPE FILTER: as `events`, from those lines of the recording that matter here.
of_type() {
    grep "\"type\": *\"$1\"" lines | jq -cs "$2"
}

# pairs TYPE: each working method that was seen, with the label that it had. JDK 21 lets a virtual
# thread act as its carrier while it parks.
pairs() {
    of_type "$1" 'map(select(.thread // "" | startswith("ForkJoinPool") | not) | (.stack[] | capture("^ApiLabels.(?<m>pay|search|bare)$").m) + "=" +
        .labels.endpoint) | unique | join(" ")'
}

labels_at() {
    of_type mark "map(select(.step == \"$1\"))[0].labels | $2"
}

# check KIND CROWD EVENT...
check() {
    assert_status 0 profile labels.smp \
        "interval=1ms,wall=2ms,lock,trace=ApiLabels.work:0${alloc:+,alloc=64k}" ApiLabels "$1"
    assert_lacks stderr .
    "$sampler" convert --format jsonl labels.smp 2>/dev/null |
        grep -E '"mark"|ApiLabels\.(pay|search|bare)' >lines
    local event
    for event in "${@:3}"; do
        assert_equal "$(pairs "$event")" '"bare= pay=pay search=search"' "$event on $1 threads"
    done
    assert_equal "$(labels_at stale .)" '{"c":"3","d":""}'
    assert_equal "$(labels_at long '.long == "€" * 66')" true
    assert_equal "$(labels_at crowded length)" 16
    assert_equal "$(labels_at full 'map_values(length)')" '{"a":60,"b":60,"d":1}'
    assert_equal "$(labels_at after .)" null
    assert_equal "$(labels_at heir .)" '{"heir":"2"}'
    assert_contains <("$sampler" report labels.smp) 'Some labels were left out'
    assert_equal "$(of_type mark 'map(select(.labels.request == .thread)) | length')" "$2"
}

alloc=
((jdk_version < 11)) || alloc=alloc
check platform 50 cpu wall lock wait call $alloc
for state in running sleeping; do
    assert_contains <(stacks labels.smp --event wall --label endpoint=search --label state=$state) \
        ApiLabels.search
done
assert_contains <(stacks labels.smp --label endpoint=search) ApiLabels.search
assert_lacks <(stacks labels.smp --label endpoint=search) 'ApiLabels.(pay|bare)'
((jdk_version < 21)) || check virtual 10000 cpu wall lock wait call alloc
