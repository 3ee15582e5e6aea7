#!/usr/bin/env bash
# follow finds callees through every kind of call, and counts them only under the root: from the
# start, by attach, and for several recordings at once. Stopping takes the probes out again.
# shellcheck disable=SC2016
. "$(dirname "$0")/../tracing.sh"

cat >three-levels <<'END'
Shop.checkout 100 10
Shop.checkout > Card.<init> 75 0
Shop.checkout > Card.<init> > Remote.<init> 75 0
Shop.checkout > Card.pay 75 0
Shop.checkout > Card.pay > Ledger.write 75 0
Shop.checkout > Card.pay > Ledger.write > Ledger.flush 75 0
Shop.checkout > Cash.<init> 25 0
Shop.checkout > Cash.<init> > Till.<init> 25 0
Shop.checkout > Discounts.lambda$static$0 100 0
Shop.checkout > Shelf.<init> 100 0
Shop.checkout > Shelf.<init> > Stock.<init> 100 0
Shop.checkout > Stock.reserve 100 0
Shop.checkout > Till.pay 25 0
Shop.checkout > Till.pay > Ledger.write 25 0
Shop.checkout > Till.pay > Ledger.write > Ledger.flush 25 0
END
checkout='TraceShop$Shop.checkout'

echo 1 | profile start.smp "trace=$checkout,follow=3" TraceShop >/dev/null
read_calls start.smp
assert_tree <three-levels
assert_equal "$(jq '[.uncalled[] | select(.method | test("Unrelated|tooDeep"))] | length' calls.json)" 0
assert_equal "$(jq '[.. | .self_ns? // 0] | add == 2 * input.tree[0].total_ns' calls.json calls.json)" \
    true "self times add up to the root's total"
assert_equal "$(jq -c '.edges[] | select(.callee | endswith("flush")) | [.caller, .calls]' calls.json)" \
    '["TraceShop$Ledger.write",100]'
"$sampler" calls start.smp --dot >graph
assert_equal "$(grep -c -- '->' graph)" "$(jq '.edges | length' calls.json)" edges

# An abstract method stands for its implementations: behind a bridge, inherited, or a lambda.
cat >implementations <<'END'
Card.pay 75 0
Card.pay > Ledger.write 75 0
Discounts.lambda$static$0 100 0
Till.pay 25 0
Till.pay > Ledger.write 25 0
END
abstract=('TraceShop$Payment.pay' java.util.function.IntUnaryOperator.applyAsInt)
echo 1 | profile abstract.smp "trace=${abstract[0]},trace=${abstract[1]}" TraceShop >/dev/null
read_calls abstract.smp
grep -v Ledger implementations | assert_tree

mkfifo orders
exec 3<>orders
spawn "${java[@]}" -Xcheck:jni TraceShop <orders >output 2>&1 3>&-
served=0
serve() {
    echo $((++served)) >&3
    wait_for_line output "^served $served\$"
}
serve

"$sampler" start "$pid" --trace "$checkout" --follow 3 --file "$PWD/deep.smp" >said 2>&1
assert_contains said "trace=$checkout matched 1 method and followed 12"
"$sampler" start "$pid" --trace "$checkout" --follow 1 --file "$PWD/shallow.smp"
"$sampler" start "$pid" --trace 'TraceShop$Ledger.flush' --trace TraceShop.checkout \
    --file "$PWD/other.smp" >said 2>&1
assert_contains said "did you mean $checkout"
serve
"$sampler" stop "$pid" --all
read_calls deep.smp
assert_tree <three-levels
read_calls shallow.smp
grep -v ' > .* > ' three-levels | assert_tree
assert_equal "$(jq '[.methods[].self_ns] | add == input.tree[0].total_ns' calls.json calls.json)" \
    true "self times add up to the root's total"
read_calls other.smp
echo "Ledger.flush 210 0" | assert_tree

"$sampler" start "$pid" "${abstract[@]/#/--trace=}" --follow 1 --file "$PWD/abstract.smp"
serve
"$sampler" stop "$pid"
read_calls abstract.smp
assert_tree <implementations

"$sampler" record -d 10ms --trace TraceShop.Card.pey -o missed.smp "$pid" 2>said
assert_contains said 'matched no method so far; did you mean TraceShop$Card.pay'

serve
"$sampler" start "$pid" --trace 'TraceShop$Card.pay' --rotate 20ms --file "$PWD/rotated.smp"
serve
wait_for has_files 4 'rotated*.smp'
serve
"$sampler" stop "$pid"
read_calls rotated*.smp
echo "Card.pay 150 0" | assert_tree

# A pattern that rests between its uses follows as before, and hides no call from another.
for cycle in {1..5}; do
    "$sampler" start "$pid" --trace "$checkout" --follow 3 --file "$PWD/again$cycle.smp" >said 2>&1
    assert_contains said "matched 1 method and followed 12"
    serve
    "$sampler" stop "$pid" >/dev/null
done
read_calls again5.smp
assert_tree <three-levels
"$sampler" start "$pid" --trace 'TraceShop$Ledger.flush' --file "$PWD/within.smp"
serve
"$sampler" stop "$pid"
read_calls within.smp
echo "Ledger.flush 210 0" | assert_tree
assert_lacks output 'WARNING in native|FATAL|Re-registering'
