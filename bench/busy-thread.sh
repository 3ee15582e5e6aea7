#!/usr/bin/env bash
# the cost to one busy thread, 60 frames deep, plus that of the profiler's own threads
. "$(dirname "$0")/lib/busy.sh"

busy_cost "1 ms" 16 1ms 60 1
busy_cost "10 ms" 16 10ms 60 1
