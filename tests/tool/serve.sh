#!/usr/bin/env bash
# serve answers curl and go tool pprof, turns bad requests away, and finds a restarted JVM again.
. "$(dirname "$0")/../serving.sh"

need_tool go
name=serve-test-$$
resident "-Dsampler.name=$name" Resident idle
peer=$pid
resident -Xmn16m "-Dsampler.name=$name" Market
jvm=$pid
serve "$jvm" --trace Shop.checkout --trace Shop.chekout -i 2ms --allow-host '*.example'
wait_for_line log 'trace=Shop.chekout matched no method so far'

status_of() { get "$@" -o body -w '%{http_code}'; }

wait_for has_metric '^sampler_method_duration_seconds_count\{method="Shop.checkout"\} [0-9]{3}'
calls=$(metric 'sampler_method_duration_seconds_count{method="Shop.checkout"}')
assert_near "$(metric 'sampler_method_errors_total{method="Shop.checkout"}')" "$calls / 4" 4 "errors"
assert_equal "$(metric 'method="Shop.checkout",le="0.001"}')" 0 "calls under a millisecond"
assert_equal "$(metric 'method="Shop.checkout",le="+Inf"}')" "$calls" "the last bucket"
for series in 'method_cpu_seconds_total\{method="Spin.steps"\} 0*\.?0*[1-9]' \
    'pool_cpu_seconds_total\{pool="clerk"\}' 'allocated_bytes_total\{class="long\[\]"\} [1-9]' \
    'lock_wait_seconds_total\{class="Shop.Till"\}' 'gc_pause_seconds_count [1-9]' 'heap_used_bytes [1-9]' \
    'physical_memory_limit_bytes [1-9]' 'cost_seconds_total 0' 'up 1'; do
    wait_for has_metric "^sampler_$series"
done
assert_contains <(get /) '<canvas'

pprof() { HOME=$scratch NO_PROXY='*' go tool pprof -symbolize=none -top "$url/debug/pprof/$1?seconds=1" >"${1#*/}.top" 2>&1; }
for endpoint in profile allocs mutex wall event/shop.Payment; do spawn pprof $endpoint; scrapes+=("$pid"); done
for pid in "${scrapes[@]}"; do assert wait "$pid"; done
assert_contains profile.top Spin.steps
assert_contains allocs.top Shop.wrap
assert_contains mutex.top Shop.checkout
assert_contains wall.top Shop.main
assert_matches shop.Payment.top '100% +Market.pay$'

# A profile ends when its client leaves.
spawn curl -s --noproxy '*' "$url/debug/pprof/profile?seconds=300"
wait_for has_recordings "$jvm" 2
stop "$pid" KILL
wait_for has_recordings "$jvm" 1

assert_equal "$(status_of /metrics -H 'Host: attacker.invalid')" 421
assert_equal "$(status_of /metrics -H 'Host: shop.example:80')" 200
assert_equal "$(status_of '/debug/pprof/profile?seconds=100000')" 400
assert_equal "$(status_of /debug/pprof/profile -H 'Sec-Fetch-Site: cross-site')" 403
assert_equal "$(status_of /debug/pprof/goroutine)" 404
assert_equal "$(status_of '/debug/pprof/event/a%0Atrace=*')" 404
assert_between "$(status_of /metrics -X POST)" 400 501 "the status of a POST"
assert_between "$(status_of /metrics -H "X: $(printf %020000d 0)" || true)" 0 413 "the status of a huge request"
assert_lacks body sampler_up
assert_status 1 "$sampler" serve "$jvm" --listen "${url#http://}"
assert_contains stderr "Address already in use"

# A JVM that ran beside it under the same name is not its successor.
stop "$jvm" KILL
wait_for has_metric '^sampler_up 0'
assert_equal "$(status_of /)" 503
assert_status 1 "$sampler" serve "$jvm" --listen 0
before=$(metric 'sampler_method_duration_seconds_count{method="Shop.checkout"}')
resident "-Dsampler.name=$name" Shop
wait_for has_metric "^sampler_jvm_info\\{pid=\"$pid\""
assert_between "$(metric 'sampler_method_duration_seconds_count{method="Shop.checkout"}')" "$before" 1e9 "calls"

assert_lacks "/proc/$peer/maps" libsampler

kill -TERM "$server"
assert wait "$server"
wait_for has_recordings "$pid" 0
