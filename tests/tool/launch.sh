#!/usr/bin/env bash
# record -- COMMAND: its outputs, its exit status, and its signals.
. "$(dirname "$0")/../residents.sh"

assert_status 0 "$sampler" record -i 1ms -o 'a, 100%p.smp' -- "${java[@]}" Resident exit 300
assert_equal "$(cat stdout)" ready
assert_equal "$(info 'a, 100%p.smp' .closed)" true

assert_status 0 "$sampler" record -- java Hello
assert_contains stderr "wrote $(echo sampler-*.smp);"

# Selecting an event records it.
assert_status 0 "$sampler" record -e wall -o wall.smp -- java Hello
assert_equal "$(info wall.smp .wall.period)" 50000000
assert_status 2 "$sampler" record java Hello
assert_contains stderr "goes after --"

mkdir 'tmp "dir'
assert_status 7 env TMPDIR="$PWD/tmp \"dir" "$sampler" record --format jsonl -- \
    sh -c 'java Hello; java Hello; exit 7'
assert_equal "$(jq -s '[.[] | select(.type == "process") | .pid] | unique | length' stdout)" 2 JVMs
assert rmdir 'tmp "dir'

spawn "$sampler" record -o ended.collapsed -- java Resident >jvm.out
wait_for_line jvm.out ready
stop "$pid"
assert test -e ended.collapsed

assert_status 1 "$sampler" record -o missing/x.html -- sh -c 'touch ran'
assert_contains stderr "cannot write missing/x.html"
assert test ! -e ran
assert_status 1 "$sampler" record -o none.smp -- true
assert_contains stderr "nothing was recorded"
assert_status 1 "$sampler" record -- no-such-program
assert_contains stderr "cannot run no-such-program"
assert_status 2 "$sampler" record -i 1 -- java Hello
assert_contains stderr "a time with its unit"
assert_status 2 "$sampler" record -o x.htlm -- java Hello
assert_contains stderr "did you mean .html"

# What is on by default can be switched off.
cat >Once.java <<<'class Once { public static void main(String[] a) { Bookshop.order(1); } }'
javac -cp "$build/sampler.jar" -d . Once.java "$root/tools/example/Bookshop.java"
for flag in --traced --traced=off; do
    assert_status 0 "$sampler" record "$flag" -o "run$flag.smp" -- java -cp ".:$build/sampler.jar" Once
done
assert_contains <("$sampler" convert -f jsonl run--traced.smp) saveOrder
assert_lacks <("$sampler" convert -f jsonl run--traced=off.smp) '"type":"calls"'
assert_contains <("$sampler" convert -f jsonl run--traced=off.smp) bookshop.Order

assert_status 0 "$sampler" doctor
assert_matches stdout '^walker +vmstructs$'

# Nobody reads this pipe, so opening it hangs as a dead disk would.
mkfifo hung.smp
assert_status 0 profile hung.smp "" Hello
assert_contains stderr "exits with a recording unfinished"
