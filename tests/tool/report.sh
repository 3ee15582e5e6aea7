#!/usr/bin/env bash
# report and info print the figures that a recording holds, and say what is missing from it.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/tool/lib/recording.sh
. "$root/tests/tool/lib/recording.sh"

make_shop a.smp 7 web-1
"$sampler" report a.smp >report.txt
assert_contains report.txt "Shop (pid 7 on web-1), Java 21, 4.00 s"
assert_contains report.txt "CPU: 100 ms in 4 samples, 25.00% partial, 20.0% unsampled"
assert_matches <(sed -n 6p report.txt) '50.0% +50.0 ms +70.0% +70.0 ms +shop.Cart.add$'
assert_matches report.txt '30.0% +30.0 ms +pool-2$'
assert_matches report.txt '20.0% +20.0 ms +/pay$'
assert_matches report.txt '66.7% +2.00 s +WAITING$'
assert_matches report.txt '100.0% +2.93 KiB +30 +byte\[\]$'
assert_matches report.txt '100.0% +2.93 KiB +100.0% +2.93 KiB +shop.Main.main$'
assert_matches <(grep -A1 'Held in' report.txt) '5.00 ms +shop.Cart.add$'
assert_matches report.txt '10 +0 +668 ms .* 500 ms +shop.Pool.run$'
assert_matches report.txt '1 +7.00 ms +7.00 ms +7.00 ms +gc$'
"$sampler" report a.smp --event cpu --reverse --limit 1 >report.txt
assert_matches report.txt '50.0% +50.0 ms +from shop.Main.main$'
assert_lacks report.txt 'Monitor::wait|wall|gc'

# A thread that only waits at one place would drown the rest. One that is blocked is not idle.
make_recording idle.smp 1 <<<'wall(0; "idler"; ["A.idle"]; 1000; "parked"),
    wall(0; "stuck"; ["A.stuck"]; 1000; "blocked"),
    wall(0; "busy"; ["A.read"]; 500; "native wait"), wall(500; "busy"; ["A.nap"]; 500; "sleeping")'
"$sampler" report idle.smp >report.txt
assert_contains report.txt "Left out: 1 idle thread, with 1.00 s."
assert_matches report.txt '50.0% +1.00 s +A.stuck$'
assert_lacks report.txt 'A.idle|idler'
assert_matches <("$sampler" report idle.smp --thread '*') '33.3% +1.00 s +A.idle$'

make_recording recursive.smp 1 <<<'cpu(0; "t"; ["A.a", "A.b", "A.a", "A.b"]; 30), cpu(0; "t"; ["A.b"]; 10)'
assert_matches <("$sampler" report recursive.smp) ' 0.0% +0 +75.0% +30.0 ms +A.a$'
assert_matches <("$sampler" report recursive.smp) '100.0% +40.0 ms +100.0% +40.0 ms +A.b$'

assert_equal "$("$sampler" info a.smp --json | jq -c '[.closed, .duration_ns, .events.gc,
    (.cpu | .clock, .samples, .partial, .lost, .handler_ns_mean)]')" \
    '[true,4000000000,1,"perf",4,1,0,3000]'
assert_matches <("$sampler" info a.smp) 'every 10.0 ms; 3.00 us in the handler'

# A cut file, a damaged one and lost samples are named in every output.
make_recording lossy.smp 1 <<<'counter("cpu.lost"; 12), cpu(0; "t"; ["A.a"]; 10)'
cat lossy.smp <(head -c 50 a.smp) >cut.smp
cat <(head -c 200 a.smp) <(printf 'XXXX') <(tail -c +205 a.smp) lossy.smp >damaged.smp
assert_equal "$("$sampler" info cut.smp --json | jq -c '[.closed, .cpu.lost]')" '[false,12]'
for case in "cut.smp is cut short" "damaged.smp is damaged"; do
    file=${case%% *}
    for command in report info convert\ -f\ {collapsed,svg,pprof,speedscope,chrome,jsonl} "diff $file"; do
        read -ra words <<<"$command"
        assert_status 0 "$sampler" "${words[@]}" "$file"
        assert_contains stderr "$case"
        assert_contains stderr "12 cpu events were lost"
        [[ $command != *collapsed ]] || continue
        assert_contains <(gzip -cdf stdout) "$case"
        assert_matches <(gzip -cdf stdout) '12 cpu events were lost|"cpu.lost","added":12'
    done
done
