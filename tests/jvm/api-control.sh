#!/usr/bin/env bash
# Java and C load the agent, control recordings and take snapshots.
. "$(dirname "$0")/../api.sh"

assert_status 0 run_java ApiControl
assert_lacks stderr .
assert_equal "$(info whole-é.smp .closed) $(events whole-é.smp shop.Payment length)" "true 11"
assert_equal "$(info part.smp .closed) $(events part.smp shop.Payment length)" "true 10"
assert_contains <(stacks whole-é.smp) 'ApiControl.main;Spin.cpuMillis;Spin.steps'

assert_status 1 run_java -Dsampler.library=absent.so ApiControl
assert_matches stderr 'cannot load libsampler.so: .*absent.so.*-Dsampler.library'

assert_status 0 run_java ApiFromC
assert_matches stdout '^refused: .*depth'
assert_matches stdout '^done$'
assert_equal "$(info c-part.smp .closed)" true
for phase in inner outer; do
    assert_between "$(weight <(stacks c.smp --label phase=$phase))" 75 200 "milliseconds in $phase"
done
assert_equal "$(events both.smp mark 'sort_by(.step) | map(.labels)')" '[{"also":"C","from":"Java"},null]'
