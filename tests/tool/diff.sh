#!/usr/bin/env bash
# diff from the command line. Its statistics have unit tests.
# shellcheck disable=SC2016
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/tool/lib/recording.sh
. "$root/tests/tool/lib/recording.sh"

# run FILE SECONDS LAMBDA PARSES: every 100 ms, 50 ms of work in a lambda and PARSES ms of parsing.
run() {
    make_recording "$1" "$2" <<<"range($2 * 10) as \$round | (
        (range(10) | cpu(\$round * 100 + .; \"t\"; [\"A.main\", \"A\$\$Lambda$3.run\"]; 5)),
        (range($4 / 5) | cpu(\$round * 100 + 50 + .; \"t\"; [\"A.main\", \"A.parse\"]; 5)))"
}
run before.smp 10 "\$14/0x000071f0" 10
run same.smp 5 "/0x00007e12" 10
run slower.smp 5 "\$9/1831932724" 30

assert_status 0 "$sampler" diff before.smp same.smp --fail-above 0
assert_contains stdout "No method changed"
assert_matches <("$sampler" diff before.smp same.smp --all) '~\+0.00% .* A\$\$Lambda.run$'
assert_contains <("$sampler" diff before.smp --split 4s) "No method changed"

assert_status 0 "$sampler" diff before.smp slower.smp --fail-above 40%
assert_matches <(grep -A1 'by self' stdout) '\+33.33% .* 1.00 s +3.00 s +x3.00 +A.parse$'
assert_lacks stdout Lambda
assert_status 1 "$sampler" diff before.smp slower.smp --fail-above 30 -o diff.txt
assert_contains stderr "A.parse grew by 33.33%"
assert_contains diff.txt A.parse
assert_status 0 "$sampler" diff slower.smp before.smp --fail-above 1
assert_matches <("$sampler" diff before.smp same.smp --scale none) '-41.67% .* A\$\$Lambda.run$'
assert_status 0 "$sampler" diff before.smp slower.smp -o diff.html
assert_matches diff.html '^<!(doctype|DOCTYPE) html'
assert_status 2 "$sampler" diff before.smp slower.smp -o diff.svg
assert_status 1 "$sampler" diff before.smp slower.smp --thread nobody

# Collapsed stacks say nothing of time, so their shares are compared.
printf 'A.main;A.parse 1000\nA.main;A.emit 9000\n' >before.folded
printf 'A.main;A.parse 3000\nA.main;A.emit 17000\n' >after.folded
assert_matches <("$sampler" diff before.folded after.folded | grep -A1 'by self') '\+5.00% .* A.parse$'
assert_status 1 "$sampler" diff before.folded after.folded --scale duration

# When everything doubles, the table compares shares, and the limit still sees the doubling.
for weight in 1 2; do
    make_recording "load$weight.smp" 1 <<<"range(1000) | cpu(.; \"t\"; [\"A.m\(. % 5)\"]; $weight)"
done
assert_status 1 "$sampler" diff load1.smp load2.smp --fail-above 50
assert_matches stdout "changed by \+100.0%, for most methods alike"
assert_contains stderr "the whole profile grew by 100.00%"
assert_matches <("$sampler" diff load1.smp load2.smp --scale duration) '\+20.00% .* A.m4$'

# An idle thread's long wall sample is many observations, so it does not hide a change elsewhere.
for wait_ms in 20 40; do
    make_recording "wait$wait_ms.smp" 10 <<<"setting(\"wall.period\"; \"10000000\"),
        (range(30) | wall(0; \"idle-\(.)\"; [\"A.idle\"]; 10000; \"parked\")),
        (range(100) | wall(. * 100; \"t\"; [\"A.query\"]; $wait_ms; \"native wait\"),
            wall(. * 100 + $wait_ms; \"t\"; [\"A.idle\"]; 100 - $wait_ms; \"parked\"))"
done
assert_matches <("$sampler" diff wait20.smp wait40.smp --thread '*') '^ +\+0.65% .* A.query$'
assert_status 0 "$sampler" diff wait20.smp wait40.smp
assert_matches stdout '^ +\+20.00% .* A.query$'
assert_contains stdout "left out: 30 threads that were idle"
assert_contains <("$sampler" diff wait20.smp wait40.smp -o idle.html && cat idle.html) "left out: 30 threads"
make_recording new.smp 10 <<<'setting("wall.period"; "10000000"),
    (range(29) | wall(0; "idle-\(.)"; ["A.idle"]; 10000; "parked")),
    wall(0; "t"; ["A.stuck"]; 10000; "blocked")'
assert_matches <("$sampler" diff wait20.smp new.smp --thread '*') '^ +\+3.23% .* new +A.stuck$'

# A thread that is busy on one side counts on both, or its waits would look new.
make_recording woken.smp 10 <<<'setting("wall.period"; "10000000"),
    wall(0; "idle-0"; ["A.idle"]; 5000; "parked"), wall(5000; "idle-0"; ["A.query"]; 5000; "running"),
    wall(0; "t"; ["A.idle"]; 8000; "parked"), wall(8000; "t"; ["A.query"]; 2000; "running")'
assert_matches <("$sampler" diff wait20.smp woken.smp --all) ' -25.00% .* 18.0 s +13.0 s .* A.idle$'
