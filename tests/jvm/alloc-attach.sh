#!/usr/bin/env bash
# Allocations and live objects by attach: on a thread that is older than the recording, in dumps,
# beside a second recording, and after a stop.
. "$(dirname "$0")/../residents.sh"

mkfifo input
exec 3<>input
resident Allocations wait <input
if ((jdk_version < 11)); then
    assert_contains <("$sampler" start --alloc --file old.smp "$pid" 2>&1) "no heap sampling"
    exit
fi

"$sampler" start --live --file unused.smp "$pid"
"$sampler" stop "$pid"
"$sampler" start --alloc 64k --file fine.smp "$pid"
"$sampler" start --alloc 128k --file coarse.smp "$pid"
echo >&3
wait_for_line jvm.out '^done$'
"$sampler" stop "$pid"
"$sampler" stop "$pid"
for file in fine.smp coarse.smp; do
    stacks "$file" --event alloc --total >all
    for site in small medium large fresh; do
        truth=$(awk -v site="$site" '$1 == site { print $2 }' jvm.out)
        assert_near "$(calculate "$(weight all "Allocations.$site;") / $truth")" 1 0.1 "$file $site"
    done
done
stop "$pid"

# dumped_mb SITE
dumped_mb() {
    "$sampler" dump "$pid" -o dump.smp
    calculate "$(weight <(stacks dump.smp --event live --total) "Leaks.$1") / 1048576"
}
spawn "${java[@]}" "-agentpath:$agent=file=live.smp,live,alloc=16k" -Xmx512m Leaks wait \
    <input >output
wait_for_line output holding
assert_near "$(dumped_mb 'hold;int')" 64 10 "held, in a dump"
assert_near "$(dumped_mb 'leak;long')" 32 6.5 "leaked, in a second dump"
echo >&3
wait_for_line output released
assert_near "$(dumped_mb 'hold;int')" 0 0 "held, once released"
