# shellcheck shell=bash
# The harness, and what the tests of tracing share.

# shellcheck source=tests/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# read_calls FILE...: makes calls.json, and the file `tree` with lines "ROOT > CALLEE CALLS THREW",
# in which nested classes go by their own names.
read_calls() {
    "$sampler" calls "$@" --json >calls.json
    jq -r 'def lines(above): (above + (.method | sub("^Trace[A-Za-z]*\\$"; ""))) as $path
               | "\($path) \(.calls) \(.threw)", (.children[] | lines($path + " > "));
           .tree[] | lines("")' calls.json | LC_ALL=C sort >tree
}

# figure METHOD FILTER: from the entry of the method whose name ends so.
figure() {
    jq -cr --arg name "$1" \
        "(.methods + .uncalled)[] | select(.method | endswith(\$name)) | $2" calls.json
}

# assert_tree: the file `tree` has exactly the lines on standard input.
assert_tree() {
    assert diff <(LC_ALL=C sort) tree
}

# use_jars: sets `jars` to real programs from four compilers, and Kotlin's, which only CI installs.
use_jars() {
    local jar kotlin=/usr/share/java/kotlin-stdlib.jar
    jars=(/usr/share/java/{h2,groovy,scala-library,clojure}.jar)
    [[ -z ${CI:-} && ! -f $kotlin ]] || jars+=("$kotlin")
    for jar in "${jars[@]}"; do
        [[ -f $jar ]] || missing "$jar"
    done
}
