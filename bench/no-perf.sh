#!/usr/bin/env bash
# the rate and the cost at 1 ms where perf events are refused, as in a container
. "$(dirname "$0")/lib/busy.sh"

launcher=("$no_perf")
busy_cost "1 ms" 20 1ms 60 1
