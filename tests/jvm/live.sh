#!/usr/bin/env bash
# Live objects are those of the last census, whatever the collector and however files are combined.
. "$(dirname "$0")/../residents.sh"
need_jdk 11
need_tool jq

# check HELD_MB ARGUMENT...: the megabytes at each of the workload's sites.
check() {
    "$sampler" convert --event live --total --format collapsed "${@:2}" >stacks
    local site
    for site in "leak;long 32" "cache;char 8" "hold;int $1" "litter;byte 0"; do
        assert_near "$(calculate "$(weight stacks "Leaks.main;Leaks.${site% *}") / 1048576")" \
            "${site#* }" "(0.16 * ${site#* } + 1.5)" "${*:2}: ${site%;*}, MB"
    done
}

collectors=(Serial G1)
((jdk_version < 17)) || collectors+=(Z)
for collector in "${collectors[@]}"; do
    profile "$collector.smp" live,alloc=8k -Xmx512m "-XX:+Use${collector}GC" Leaks >output
    assert_contains output released
    check 0 "$collector.smp"
done
"$sampler" report G1.smp --event live >tables
assert_matches <(grep -A1 -m1 ' Method$' tables) ' Leaks\.leak$'
assert_matches <(grep -A1 ' Class$' tables) ' long\[\]$'
check 0 G1.smp G1.smp
"$sampler" convert --event live --total --format collapsed Serial.smp G1.smp >stacks
assert_near "$(weight stacks 'Leaks.leak;long')" "64 * 1048576" 1e7 "the leaks of two processes"

# Every object is a sample here, far more than can be tracked.
profile crowded.smp live,alloc=1k,interval=off -Xmx512m -Xmn400m -XX:+UseSerialGC Leaks >output
"$sampler" convert --event live --total --format collapsed crowded.smp >stacks
assert_between "$(weight stacks 'Leaks.leak;long')" 1e6 "1.2 * 32 * 1048576" "leak, thinned"
assert_between "$("$sampler" info crowded.smp --json | jq .live.samples)" 100 16384 "tracked"

mkfifo input
exec 3<>input
spawn "${java[@]}" "-agentpath:$agent=file=part.smp,live,alloc=8k,rotate=300ms" -Xmx512m \
    Leaks wait <input >output
wait_for_line output holding
parts=$(find . -name 'part*.smp' | wc -l)
wait_for has_files $((parts + 3)) 'part*.smp'
held=$(find . -name 'part*.smp' | sort -V | sed -n "$((parts + 2))p")
echo >&3
echo >&3
wait "$pid"
check 64 "$held"
check 0 part*.smp
mapfile -t reversed < <(find . -name 'part*.smp' | sort -rV)
check 0 "${reversed[@]}"

# A JVM that is killed leaves its last census.
has_leak() {
    "$sampler" convert --event live --total --format collapsed killed.smp >stacks &&
        (($(weight stacks 'Leaks.leak;long') > 0))
}
spawn "${java[@]}" "-agentpath:$agent=file=killed.smp,live,alloc=256k" Leaks wait <input >output
wait_for has_leak 2>/dev/null
stop "$pid" KILL
assert has_leak
assert_equal "$("$sampler" info killed.smp --json | jq .closed)" false closed
