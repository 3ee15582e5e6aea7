#!/usr/bin/env bash
# Events and labels stay whole and harmless in applications that are unusual.
. "$(dirname "$0")/../api.sh"

assert_status 0 profile direct.smp "" -XX:MaxDirectMemorySize=256k ApiHardships direct
assert_equal "$(events direct.smp work length)" 10 "events with the direct memory used up"

for stack in stack nostack; do
    assert_status 0 profile ids.smp "custom=*:$stack" ApiHardships ids
    assert_equal "$(events ids.smp work \
        'map(select(.worker == .thread and .worker == .labels.worker)) | length')" 300 \
        "events of threads that override getId, $stack"
done

assert_status 0 run_java "-agentpath:$agent=idle" ApiHardships stops
for file in calm-{0,1,2}.smp; do
    assert_equal "$(events "$file" work length)" 0 "events from before the start"
done

mkdir partial
cp "$build"/build-tests/classes/ApiHardships*.class partial
rm partial/*Absent.class
assert_status 0 profile absent.smp "" -cp "partial:$build/sampler.jar" ApiHardships absent
assert_matches stderr 'Incomplete are left out: .*NoClassDefFoundError.*Absent'
assert_equal "$(events absent.smp work length)" 1
