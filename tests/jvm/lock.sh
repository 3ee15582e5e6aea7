#!/usr/bin/env bash
# Time lost to each kind of lock agrees with what the threads timed, and is blamed on the holder.
. "$(dirname "$0")/../contention.sh"

profile lock.smp lock,interval=off Contention >truth
assert_equal "$(wc -l <truth)" 10 "lines of output"
check_contention lock.smp truth

# By attach, after an earlier recording, and beside the other sources.
mkfifo input
exec 3<>input
resident Contention wait <input
"$sampler" start --lock --file unused.smp "$pid"
"$sampler" stop "$pid"
"$sampler" start --lock --wall --walker agct --file attached.smp "$pid"
echo >&3
wait_for_line jvm.out '^stuck$'

# Waits that never end are seen too.
stuck_behind() {
    "$sampler" dump "$pid" -o dump.smp
    stacks dump.smp --event lock --thread "$1" --label "owner=$2" | grep -q Contention
}
wait_for stuck_behind left right
wait_for stuck_behind right left
"$sampler" stop "$pid"
check_contention attached.smp jvm.out
