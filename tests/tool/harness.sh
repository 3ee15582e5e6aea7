#!/usr/bin/env bash
# The harness fails when it should, reads collapsed stacks, and leaves no process behind.
. "$(dirname "$0")/../harness.sh"

# script_ends_with STATUS TEXT
script_ends_with() {
    printf '. %q\n%s\n' "$root/tests/harness.sh" "$2" >inner.sh
    assert_status "$1" env "TMPDIR=$scratch" bash inner.sh
}

script_ends_with 1 'true'
script_ends_with 1 'assert true; false; true'
script_ends_with 1 'assert true; echo crashed >hs_err_pid1.log'
script_ends_with 1 'assert_equal a b'
script_ends_with 1 'assert_near 5.1 3 2'
script_ends_with 1 'assert_near "" 0 2'
script_ends_with 1 'assert_contains <(echo abc) a.c'
script_ends_with 1 'assert_lacks <(echo abc) a.c'
script_ends_with 1 'assert_lacks absent a.c'
script_ends_with 1 'CI=true need_tool no-such-tool'
script_ends_with 77 'need_jdk 1000'

script_ends_with 0 'spawn sleep 100; declare -p pid; assert true'
assert test ! -d "/proc/$(tr -dc 0-9 <stdout)"

printf '%s\n' 'main;a 30' 'main;a b;c 10' '[truncated];c 60' >stacks
assert_equal "$(weight stacks)" 100
assert_equal "$(weight stacks ';c$')" 70
assert_near "$(share stacks '^\[truncated\]')" 60 0
assert_near "$(share stacks 'a b' '^main')" 25 0

assert_equal "$("$no_perf" "${java[@]}" Hello)" hello
