#!/usr/bin/env bash
# speedscope itself, from its npm package, opens the export.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/tool/lib/recording.sh
. "$root/tests/tool/lib/recording.sh"

need_tool node "${CHROMIUM:-chromium}"
[[ -d $root/node_modules/speedscope ]] || missing "speedscope (run npm ci)"

make_shop a.smp 7 web-1
"$sampler" convert a.smp -o all.speedscope.json
"$sampler" convert a.smp --event cpu --threads -o threads.speedscope.json
node "$root/tests/page/speedscope.js" all.speedscope.json threads.speedscope.json >tables
assert_matches <(sed -n 1p tables) 'CPU \(1/4\).*70.00ms \(70%\) 50.00ms \(50%\) shop.Cart.add'
assert_matches <(sed -n 2p tables) 'CPU \[main\] \(1/3\).*50.00ms \(100%\) 50.00ms \(100%\) shop.Cart.add'
