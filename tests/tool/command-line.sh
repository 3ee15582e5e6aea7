#!/usr/bin/env bash
# Exit codes, messages, and an output that is whole or absent.
# shellcheck disable=SC2016
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/tool/lib/recording.sh
. "$root/tests/tool/lib/recording.sh"

make_shop a.smp 7 web-1

# refused STATUS MESSAGE ARGUMENT...
refused() {
    assert_status "$1" "$sampler" "${@:3}"
    assert_contains stderr "$2"
    assert_equal "$(cat stdout)" ""
}

assert_matches <("$sampler" --version) '^sampler [0-9]+\.[0-9]+'
refused 2 "Examples:"
refused 2 "did you mean 'sampler convert'?" covnert a.smp
refused 2 "try 'sampler report a.smp'" a.smp
refused 2 "did you mean --threads?" report a.smp --threds
refused 2 "unknown option -z" report a.smp -z
refused 2 "--from needs a value" report a.smp --from
refused 2 "--lines takes no value" report a.smp --lines=3
refused 2 "--from takes a time" report a.smp --from 10
refused 2 "--from must come before --to" report a.smp --from 3s --to 1s
refused 2 "--label takes KEY=VALUE" report a.smp --label pay
refused 2 "--slower-than takes" report a.smp --slower-than p100
refused 2 "give -o page.html" convert a.smp page.html
refused 2 "writes no recordings" convert a.smp -o b.smp
refused 2 "needs a file" report
refused 2 "needs two files" diff a.smp
refused 2 "did you mean pprof?" convert a.smp --format prof
refused 2 "did you mean .html?" convert a.smp -o a.hmtl
refused 1 "missing.smp: No such file" report missing.smp
refused 1 "nowhere/a.svg: No such file" convert a.smp -o nowhere/a.svg
refused 1 "No space left" convert a.smp -o /dev/full
assert_status 1 bash -c '"$0" report a.smp >/dev/full' "$sampler"

cp a.smp ./-odd.smp
assert_status 0 "$sampler" convert -o A.SVG -- -odd.smp
assert_contains A.SVG "<svg"

cp a.smp kept.smp
ln -s a.smp link.svg
ln a.smp hard.svg
for out in a.smp ./a.smp link.svg hard.svg; do
    refused 1 "is also an input" convert a.smp --format svg -o "$out"
done
refused 1 "is also an input" convert - --format svg -o hard.svg <a.smp
refused 1 "is also an input" diff kept.smp a.smp -o a.smp
assert cmp a.smp kept.smp

# A failure, a full disk or a signal leaves the old output and nothing else.
mkdir out
echo old >out/a.svg
chmod 600 out/a.svg
is_untouched() { [[ $(ls -A out) == a.svg && $(<out/a.svg) == old ]]; }
refused 1 "missing.smp" convert a.smp missing.smp -o out/a.svg
assert is_untouched
assert_status 1 bash -c 'trap "" XFSZ; ulimit -f 1; "$0" convert a.smp -o out/a.svg' "$sampler"
assert_contains stderr "File too large"
assert is_untouched
mkfifo slow
spawn "$sampler" convert slow -o out/a.svg
exec 3>slow
stop "$pid"
exec 3>&-
assert is_untouched

ln -s out/a.svg through.svg
assert_status 0 "$sampler" convert a.smp -o through.svg
assert_contains out/a.svg "<svg"
assert_equal "$(stat -c %a out/a.svg)" 600

# Only a terminal gets progress, and never binary data.
need_tool script
make_recording many.smp 1 <<<'range(2000) | cpu(0; "t"; []; 1)'
export sampler
pause='{ sleep 0.5; cat many.smp; } >slow & "$sampler" convert slow -o many.svg'
assert_contains <(script -qec "$pause" /dev/null </dev/null) "sampler: reading"
assert_lacks <(bash -c "$pause" 2>&1) reading
assert_status 1 script -qec '"$sampler" convert a.smp --format pprof' /dev/null </dev/null
assert_contains stdout "pprof is binary"
