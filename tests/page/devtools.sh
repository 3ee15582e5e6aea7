#!/usr/bin/env bash
# Chromium's DevTools read the chrome export, and nest its calls on their threads.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/tool/lib/recording.sh
. "$root/tests/tool/lib/recording.sh"

need_tool node "${CHROMIUM:-chromium}"
[[ -d $root/node_modules/playwright-core ]] || missing "playwright-core (run npm ci)"

make_shop a.smp 7 web-1
# A call is recorded after its callees. Once their starts are rounded down to microseconds, the second
# of these overlaps the first, and ends after its caller.
make_recording b.smp 1 <<<'process(7; "web-2"), span(10.001; "t"; 2.0006; "A.first"),
    span(12.0017; "t"; 18.0006; "A.last"), span(10.0009; "t"; 20.0014; "A.caller"),
    span(10.0008; "t"; 20.0016; "A.wrapper")'
"$sampler" convert a.smp b.smp -o a.trace.json
node "$root/tests/page/devtools.js" a.trace.json >tracks
assert_contains tracks 'Shop web-1|pool-1|0|shop.Pool.run|500'
assert_contains tracks 'Shop web-1|JVM|0|gc|7'
assert_equal "$(grep web-2 tracks | cut -d '|' -f 2-4 | xargs)" \
    't|0|A.wrapper t|1|A.caller t|2|A.first t|2|A.last'
