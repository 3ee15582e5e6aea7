#!/usr/bin/env bash
# A label marks every event of its thread, platform or virtual, and no other.
. "$(dirname "$0")/../api.sh"

# pairs TYPE: each working method that was seen, with the label that it had. JDK 21 lets a virtual
# thread act as its carrier while it parks.
pairs() {
    events labels.smp "$1" 'map(select(.thread // "" | startswith("ForkJoinPool") | not) | (.stack[] | capture("^ApiLabels.(?<m>pay|search|bare)$").m) + "=" +
        .labels.endpoint) | unique | join(" ")'
}

labels_at() {
    events labels.smp mark "map(select(.step == \"$1\"))[0].labels | $2"
}

# check KIND CROWD EVENT...
check() {
    assert_status 0 profile labels.smp "interval=1ms,wall=2ms${alloc:+,alloc=64k}" ApiLabels "$1"
    assert_lacks stderr .
    local event
    for event in "${@:3}"; do
        assert_equal "$(pairs "$event")" '"bare= pay=pay search=search"' "$event on $1 threads"
    done
    assert_equal "$(labels_at stale .)" '{"c":"3","d":""}'
    assert_equal "$(labels_at long '.long == "€" * 66')" true
    assert_equal "$(labels_at crowded length)" 16
    assert_equal "$(labels_at after .)" null
    assert_equal "$(labels_at heir .)" '{"heir":"2"}'
    assert_contains <("$sampler" report labels.smp) 'Some labels were left out'
    assert_equal "$(events labels.smp mark 'map(select(.labels.request == .thread)) | length')" "$2"
}

alloc=
((jdk_version < 11)) || alloc=alloc
check platform 50 cpu $alloc
for state in running sleeping; do
    assert_contains <(stacks labels.smp --event wall --label endpoint=search --label state=$state) \
        ApiLabels.search
done
assert_contains <(stacks labels.smp --label endpoint=search) ApiLabels.search
assert_lacks <(stacks labels.smp --label endpoint=search) 'ApiLabels.(pay|bare)'
((jdk_version < 21)) || check virtual 10000 cpu alloc
