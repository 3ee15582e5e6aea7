#!/usr/bin/env bash
# Exit, halt and SIGTERM amid starts, stops and rotations: no crash, no hang, and readable files.
. "$(dirname "$0")/../residents.sh"

RANDOM=${SAMPLER_SEED:-1}
churn() {
    while "$sampler" start "$1" -i 100us --file "started-$((++count)).smp" &&
        "$sampler" record -d 5ms -o "streamed-$count.smp" "$1" && "$sampler" stop "$1"; do :; done
}
has_ended() { [[ ! -e /proc/$1 ]]; }

for round in $(seq "${SAMPLER_ROUNDS:-6}"); do
    rm -f ./*.smp
    ways=(exit halt work)
    way=${ways[round % 3]}
    options=idle
    ((round % 2)) || options=interval=100us,file=rotated.smp,rotate=10ms
    delay_ms=$((20 + RANDOM % 150))
    [[ $way == work ]] && arguments=() || arguments=("$way" "$delay_ms")
    resident "-agentpath:$agent=$options" Resident "${arguments[@]}"
    jvm=$pid
    spawn churn "$jvm" >/dev/null 2>&1
    [[ $way != work ]] || { sleep "$(calculate "$delay_ms / 1000")" && kill "$jvm"; }
    wait_for has_ended "$jvm"
    status=0
    wait "$jvm" || status=$?
    wait "$pid" || true
    assert_matches <(echo "$status") '^(0|143)$'
    assert_equal "$(cat jvm.out)" ready "the JVM's output"
    # A start that came too late has left an empty file.
    while read -r file; do
        assert_equal "$(info "$file" .closed)" true "$file of round $round"
    done < <(find . -name '*.smp' -size +0)
done
