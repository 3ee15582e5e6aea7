#!/usr/bin/env bash
# The example's timers, fed through onEvent, have the figures that /metrics has with no code at all.
. "$(dirname "$0")/../api.sh"

need_tool curl
javac -d . "$root/tools/example/Bookshop.java"
mkfifo orders
exec 3<>orders
resident -cp ".:$build/sampler.jar" Bookshop <orders 3>&-
jvm=$pid
spawn "$sampler" serve "$jvm" --listen 0 2>log 3>&-
wait_for_line log 'serving http://127.0.0.1:[0-9]+/'
url=$(grep -o 'http://[0-9.:]*' log)

metric() { grep -F -- "sampler_$1 " scraped | grep -v '^#' | awk '{ print $NF }'; }
reaches() { curl -sS --noproxy '*' --max-time 60 "$url/metrics" >scraped && [[ $(metric "$1") == "$2" ]]; }

wait_for reaches up 1
echo >&3
wait_for reaches 'event_duration_seconds_count{event="bookshop.Order"}' 200
wait_for reaches "method_duration_seconds_count{method=\"Bookshop\$Books.saveOrder\"}" 180
assert_equal "$(metric 'event_errors_total{event="bookshop.Order"}')" 20
assert_equal "$(metric "method_errors_total{method=\"Bookshop\$Books.priceOf\"}")" 20
exec 3>&-
assert wait "$jvm"

assert_equal "$(grep -c ' calls ' jvm.out)" 2 timers
while read -r method count _ seconds _; do
    assert_equal "$(metric "method_duration_seconds_count{method=\"$method\"}")" "$count"
    assert_near "$(metric "method_duration_seconds_sum{method=\"$method\"}")" "$seconds" \
        "$seconds / 50" "seconds in $method"
done < <(grep ' calls ' jvm.out)
