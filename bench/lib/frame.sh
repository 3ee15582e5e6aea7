# shellcheck shell=bash disable=SC2034
# Sourced by every benchmark, whose second line says what it measures. It adds contenders and
# `record` to all that tests/harness.sh offers.

# shellcheck source=tests/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../tests/harness.sh"

CLASSPATH+=:$build/build-bench/classes
programs=$build/build-bench/programs
peer_tools=$(dirname "${SAMPLER_PEER:-.}")/../bin

rivals="jfr empty"
[[ -z ${SAMPLER_PEER:-} ]] || rivals=peer
read -ra contenders <<<"${BENCH_CONTENDERS:-sampler $rivals sampler-again}"

# rounds COUNT: the numbers of the rounds to run.
rounds() {
    seq "$(awk "BEGIN { count = int($1 * ${BENCH_SCALE:-1}); print (count < 1 ? 1 : count) }")"
}

# record MEASURE CONTENDER EXPRESSION: one observation. The measure's name ends in its unit.
record() {
    local value
    value=$(calculate "$3")
    printf '%s\t%s\t%s\n' "$1" "$2" "$value" >>"${BENCH_RESULTS:-/dev/stdout}"
    asserted
}

# drop_contender NAME: for one that a benchmark cannot use, or has no time for.
drop_contender() {
    mapfile -t contenders < <(printf '%s\n' "${contenders[@]}" | grep -vx -- "$1")
}

# recording_of CONTENDER: the file that it records into.
recording_of() {
    case $1 in
    sampler*) echo "$PWD/${1//[^[:alnum:]]/-}.smp" ;;
    empty) echo "$PWD/empty.count" ;;
    *) echo "$PWD/$1.jfr" ;;
    esac
}

# jfr_settings INTERVAL: the name of a settings file that turns on only execution samples.
jfr_settings() {
    printf '<configuration version="2.0"><event name="jdk.ExecutionSample">%s%s</event>%s\n' \
        '<setting name="enabled">true</setting>' \
        "<setting name=\"period\">${1%ms} ms</setting>" '</configuration>' >"$PWD/$1.jfc"
    echo "$PWD/$1.jfc"
}

# set_flags CONTENDER INTERVAL: sets the array `flags` to the JVM's flags for CPU sampling at that
# many whole milliseconds, such as 1ms. The contender "bare" has none.
set_flags() {
    local file
    file=$(recording_of "$1")
    case $1 in
    bare) flags=() ;;
    sampler+*) flags=("-agentpath:$agent=interval=$2,file=$file,${1#*+}") ;;
    sampler*) flags=("-agentpath:$agent=interval=$2,file=$file") ;;
    peer) flags=("-agentpath:${SAMPLER_PEER:?}=start,event=cpu,interval=$2,file=$file") ;;
    empty) flags=("-agentpath:$build/build-bench/jni/libempty.so=${2%ms},$file") ;;
    jfr) flags=("-XX:StartFlightRecording=settings=$(jfr_settings "$2"),filename=$file"
        -XX:FlightRecorderOptions=stackdepth=2048) ;;
    *) fail "no contender is named $1" ;;
    esac
}

# samples_of CONTENDER: how many stacks its finished recording holds.
samples_of() {
    local file
    file=$(recording_of "$1")
    case $1 in
    sampler*) "$sampler" info "$file" --json | jq -e .cpu.samples ;;
    *) jfr summary "$file" | awk '$1 == "jdk.ExecutionSample" { print $2 }' ;;
    esac
}

# measure COMMAND...: runs it with its output in the file `output`, and sets wall_ms, cpu_ms and
# peak_mb.
measure() {
    "$programs/measure" usage "$@" >output 2>&1 || fail "$*: $(tail output)"
    read -r wall_ms cpu_ms peak_mb <usage
}

# unpack_module: unpacks the JDK module that javac is to compile, sets `module` to its name, and
# lists its files in `sources`.
unpack_module() {
    module=${BENCH_MODULE:-java.base}
    need_jdk 11
    [[ -f $jdk/lib/src.zip ]] || fail "$jdk has no lib/src.zip: try SAMPLER_JDK=21"
    jar xf "$jdk/lib/src.zip" "$module"
    find "$module" -name '*.java' ! -name module-info.java ! -path '*/snippet-files/*' >sources
}
