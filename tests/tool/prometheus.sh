#!/usr/bin/env bash
# Prometheus itself accepts the metrics, scrapes them, and computes a quantile from them.
. "$(dirname "$0")/../serving.sh"

need_tool prometheus promtool ss
resident -Xmn16m Shop
serve "$pid" --trace Shop.checkout -i 2ms
wait_for has_metric 店員
assert promtool check metrics <scraped

cat >prometheus.yml <<END
scrape_configs:
  - job_name: shop
    scrape_interval: 500ms
    static_configs: [{targets: ["${url#http://}"]}]
END
# Prometheus does not say which port it was given for 0, so the kernel is asked.
spawn prometheus --config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address=127.0.0.1:0 2>prometheus.log
listens() { own=$(ss -Hltnp | grep "pid=$pid," | awk '{ print $4 }') && [[ $own ]]; }
wait_for listens
query() { url=$own get /api/v1/query --data-urlencode "query=$1" 2>/dev/null | jq -er "$2" >answer 2>/dev/null; }

wait_for query 'histogram_quantile(0.1, rate(sampler_method_duration_seconds_bucket[1m])) > 0' '.data.result[0].value[1]'
# Every call sleeps for 3 ms.
assert_between "$(cat answer)" 0.0025 5 "the tenth percentile, in seconds"
wait_for query 'sampler_pool_cpu_seconds_total{pool=~"(?s)店.*"}' '.data.result[0].metric.pool | @json'
assert_equal "$(cat answer)" '"店員 \"\\\u001b[2J\n"' "a thread's odd name"
