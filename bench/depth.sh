#!/usr/bin/env bash
# the cost at 1 ms to a busy thread with shallow and deep stacks
. "$(dirname "$0")/lib/busy.sh"

drop_contender sampler-again
for depth in 20 200 2000; do
    busy_cost "depth $depth" 12 1ms "$depth" 1
done
