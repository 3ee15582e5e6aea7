#!/usr/bin/env bash
# the cost at 1 ms to threads that each work for 2 ms and end
. "$(dirname "$0")/lib/busy.sh"

busy_cost "short-lived threads" 30 1ms 60 0
