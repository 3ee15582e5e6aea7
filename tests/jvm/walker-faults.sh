#!/usr/bin/env bash
# No walk crashes the JVM, under any collector, even from spoilt registers.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

collectors=(G1 Parallel Serial)
for optional in Z Shenandoah; do
    run_java -XX:+UnlockExperimentalVMOptions -XX:+Use${optional}GC -version 2>/dev/null >&2 &&
        collectors+=("$optional")
done

turmoil=(-Xmx128m -XX:ReservedCodeCacheSize=4m -XX:-PrintWarnings Turmoil)
for collector in "${collectors[@]}"; do
    assert_contains <(profile "$collector.smp" interval=100us -XX:+UnlockExperimentalVMOptions \
        "-XX:+Use${collector}GC" "${turmoil[@]}" 600) survived
    "$sampler" convert "$collector.smp" --format collapsed --thread '[ad]*' >stacks
    assert_between "$(share stacks '^\[unwalkable')" 0 5 "unwalkable under $collector"
done
if [[ -f Shenandoah.smp ]] && ((jdk_version >= 17)); then # it has the longest names
    assert_status 0 profile names.smp interval=100us -XX:+UseShenandoahGC \
        -XX:+UnlockDiagnosticVMOptions -XX:ShenandoahGCHeuristics=aggressive "${turmoil[@]}" 300
    assert_matches <("$sampler" convert names.smp --format collapsed --threads) \
        '^\[Shenandoah GC Threads#[0-9]+\]'
fi

agent=$build/build-tests/agents/libchecked.so
assert_contains <(CHECKED_MODE=faults profile faults.smp interval=200us "${turmoil[@]}" 1200) survived
assert_between "$("$sampler" info faults.smp --json | jq .cpu.partial)" 100 1e9 "spoilt stacks"
