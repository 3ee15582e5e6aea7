# shellcheck shell=bash
# The harness, and what the tests of tracing share.

# shellcheck source=tests/residents.sh
. "$(dirname "${BASH_SOURCE[0]}")/residents.sh"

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

quick=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1)

# assert_verified LEAST_CLASSES SOURCE...: every class of these JDK modules or jars passes the
# verifier with probes in all its methods.
assert_verified() {
    profile linked.smp 'trace=*,interval=off' "${quick[@]}" -XX:+UnlockDiagnosticVMOptions \
        -XX:+BytecodeVerificationLocal -Xshare:off TraceLinker "${@:2}" >verdict 2>unlinked
    assert_lacks verdict 'VerifyError|ClassFormatError'
    assert_between "$(sed -n 's/^linked //p' verdict)" "$1" 100000 "classes verified"
    "$sampler" calls linked.smp --limit 0 2>/dev/null | grep -E '^trace=|: left alone' >remarks
    assert_between "$(awk '/^trace=/ { print $3 }' remarks)" "5 * $1" 262000 "methods matched"
    sed -E '/^trace=|is native|is abstract|depend on it|being empty/d' remarks | tee refusals
    assert_lacks refusals 'malformed|redefine'
    assert_between "$(wc -l <refusals)" 0 20 "methods refused"
}
