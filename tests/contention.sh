# shellcheck shell=bash
# The harness, with a check of a recording of Contention.java against what it printed.

# shellcheck source=tests/residents.sh
. "$(dirname "${BASH_SOURCE[0]}")/residents.sh"
need_tool jq

declare -A classes=([monitor]=Contention.Account [busy]=Contention.Account
    [reentrant]=ReentrantLock.NonfairSync [fair]=ReentrantLock.FairSync
    [readers]=ReentrantReadWriteLock.NonfairSync [stamped]=StampedLock
    [semaphore]=Semaphore.NonfairSync [queue]=ConditionObject [latch]=CountDownLatch.Sync
    [notice]=Contention.Account)

# check_time STACKS KIND TRUTH
check_time() {
    local truth
    truth=$(awk -v kind="$2" '$1 == kind { print $2 }' "$3")
    assert_near "$(calculate "$(weight "$1" "^.?$2-victim.*${classes[$2]}$") / $truth")" 1 0.05 "$2"
}

# blamed KIND FILTER: the percentage of the victims' waiting whose event passes the filter.
blamed() {
    jq -s --arg kind "$1" "map(select(.type == \"lock\" and (.thread | tostring |
        contains(\$kind + \"-victim\")))) |
        100 * (map(select($2).wait_ns) | add // 0) / (map(.wait_ns) | add)" events
}

# check_contention FILE TRUTH [KINDS WHOSE HOLDERS ARE NOT KNOWN]
check_contention() {
    local kind
    stacks "$1" --event lock --threads --total >locks
    stacks "$1" --event wait --threads --total >waits
    "$sampler" convert "$1" --event lock --format jsonl >events 2>/dev/null
    for kind in monitor busy reentrant fair readers stamped semaphore; do
        check_time locks $kind "$2"
        [[ ${3:-} != *$kind* ]] || continue
        # shellcheck disable=SC2016
        assert_between "$(blamed $kind '.owner == $kind + "-hog" and
            (.owner_stack | tostring | contains("Contention.hog"))')" 75 100 "$kind: blame of the hog"
    done
    for kind in queue latch notice; do
        check_time waits $kind "$2"
    done
    assert_lacks locks 'ConditionObject [0-9]|CountDownLatch'
    assert_lacks waits 'ReentrantLock[^;]* [0-9]'
}
