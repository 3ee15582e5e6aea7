#!/usr/bin/env bash
# the cost at 1 ms to a pool of threads that work for 2 ms each in turn
. "$(dirname "$0")/lib/busy.sh"

drop_contender sampler-again
for threads in 1 64 2000; do
    busy_cost "$threads threads" 12 1ms 60 "$threads"
done
