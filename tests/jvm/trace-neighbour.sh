#!/usr/bin/env bash
# Beside another bytecode agent, each keeps its changes. A class is retransformed once at the start
# and once, to what it was, at the stop; rotation leaves it alone.
# shellcheck disable=SC2016
. "$(dirname "$0")/../tracing.sh"

printf 'Premain-Class: TraceNeighbour\nCan-Retransform-Classes: true\n' >manifest
jar cfm neighbour.jar manifest
mkfifo input
exec 3<>input
spawn "${java[@]}" -javaagent:neighbour.jar TraceNeighbour <input >output 2>&1 3>&-
# ask LINE ANSWER
ask() {
    echo "$1" >&3
    wait_for_line output "^$1 "
    assert_contains output "$1 $2"
}

ask before "CHANGED-1 3 1"
"$sampler" start "$pid" --trace 'TraceNeighbour$Target.word' --rotate 20ms --file "$PWD/beside.smp"
wait_for has_files 4 'beside*.smp'
ask during "CHANGED-1 23 2"
ask retransform "CHANGED-2 23 3"
"$sampler" stop "$pid"
ask after "CHANGED-2 3 4"
read_calls beside*.smp
echo "Target.word 2 0" | assert_tree

# Our probes go in first when we are loaded first.
echo once | profile first.smp 'trace=TraceNeighbour$Target.word' -javaagent:neighbour.jar \
    TraceNeighbour >first
assert_contains first "once CHANGED-1 23 1"
read_calls first.smp
echo "Target.word 1 0" | assert_tree

# Each retransformation costs Metaspace, so a pattern that keeps coming back keeps its probes for a
# while. They count nothing meanwhile, outlast the other agent's changes, and go in the end.
for cycle in {1..16}; do
    "$sampler" start "$pid" --trace 'TraceNeighbour$Target.word' --interval off \
        --file "$PWD/again$cycle.smp" >/dev/null
    ask "on$cycle" "CHANGED-2 23"
    "$sampler" stop "$pid" >/dev/null
    ask "off$cycle" CHANGED-2
    ((cycle != 8)) || ask retransform-again CHANGED-2
done
assert_between "$(awk '/^off16/ { print $4 }' output)" 12 18 transformations
read_calls again*.smp
echo "Target.word 16 0" | assert_tree
is_restored() {
    echo later >&3
    grep -q '^later CHANGED-2 3 ' output
}
wait_for is_restored
