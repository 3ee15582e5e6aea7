#!/usr/bin/env bash
# Each virtual thread has its own chain of calls, whichever carriers it runs on.
. "$(dirname "$0")/../tracing.sh"
use_java 21

profile virtual.smp trace=TraceVirtual.serve:0,follow=1 \
    -Djdk.virtualThreadScheduler.parallelism=4 TraceVirtual
read_calls virtual.smp
assert_tree <<'END'
TraceVirtual.serve 5000 1000
TraceVirtual.serve > TraceVirtual.await 5000 0
TraceVirtual.serve > TraceVirtual.step 10000 0
END
"$sampler" convert virtual.smp --format jsonl | jq -c 'select(.type == "call")' >kept
assert_between "$(wc -l <kept)" 500 5000 "calls kept"
assert_equal "$(jq -s 'map(select(.virtual).java_id) | unique | length' kept)" "$(wc -l <kept)" \
    "their virtual threads"
assert_equal "$(jq -s 'all(.stack[-1] == "TraceVirtual.serve")' kept)" true "their leaf is the method"

# The application may yet configure the scheduler.
profile plain.smp trace=Hello.main -Xlog:class+init=info:file=initialised Hello
assert_contains initialised "Initializing 'Hello'"
assert_lacks initialised "Initializing 'java/lang/VirtualThread'"

# Also with probes in the scheduler, and in all else that mounting a thread runs.
profile all.smp 'trace=*' TraceVirtual
read_calls all.smp
assert_equal "$(figure TraceVirtual.serve '[.calls, .threw]')" '[5000,1000]'
assert_equal "$(figure TraceVirtual.step .calls)" 15000
