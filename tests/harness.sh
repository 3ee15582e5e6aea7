# shellcheck shell=bash
# Sourced by every test script. The script then runs in a scratch folder, and fails at the first
# command that fails, if a JVM crashed, or if it asserted nothing. What it spawned is ended.

set -eEuo pipefail
# shellcheck source=tests/paths.sh
. "$(dirname "${BASH_SOURCE[0]}")/paths.sh"
# shellcheck source=tests/assertions.sh
. "$root/tests/assertions.sh"

export LC_ALL=C.UTF-8 JAVA_HOME=$jdk PATH=$jdk/bin:$PATH
unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS
jdk_version=$(jdk_major_version)
scratch=$(mktemp -d "${TMPDIR:-/tmp}/sampler-test.XXXXXX")
cd "$scratch"

export CLASSPATH=$build/build-tests/classes
# The JVM's command line, for tests that wrap it: "$no_perf" "${java[@]}" Hello
java=("$jdk/bin/java" "-Djava.library.path=$build/build-tests/jni")
((jdk_version < 22)) || java+=(--enable-native-access=ALL-UNNAMED)

finish() {
    local status=$? children crash
    trap - ERR
    set +e
    mapfile -t children < <(jobs -p)
    ((${#children[@]} == 0)) || { kill -KILL "${children[@]}" && wait; } 2>/dev/null
    for crash in "$scratch"/hs_err_pid*.log; do
        [[ -f $crash ]] && head -n 60 "$crash" && status=1
    done
    if ((status == 0)) && [[ ! -e $scratch/.asserted ]]; then
        echo "FAILED: the test asserted nothing"
        status=1
    fi
    if ((status == 0 || status == 77)); then rm -rf "$scratch"; else echo "kept $scratch"; fi
    exit "$status"
}
trap finish EXIT
trap 'exit 124' TERM INT
trap '((BASH_SUBSHELL)) || echo "FAILED: ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR

skip() {
    echo "skipped: $*"
    exit 77
}

# need_jdk OLDEST [NEWEST]
need_jdk() {
    ((jdk_version >= $1 && jdk_version <= ${2:-jdk_version})) || skip "not for JDK $jdk_version"
}

# missing WHAT: something that tools/packages installs is absent. CI must not skip for that.
missing() {
    [[ -z ${CI:-} ]] || fail "$1 is not installed"
    skip "$1 is not installed"
}

need_tool() {
    local tool
    for tool; do command -v "$tool" >/dev/null || missing "$tool"; done
}

# use_java VERSION: skips on older JDKs, and puts tests/javaVERSION on the class path.
use_java() {
    need_jdk "$1"
    local classes=$build/build-tests/classes$1 sources=$root/tests/java$1
    mkdir -p "$classes"
    (
        flock 9
        if [[ ! -e $classes/stamp || -n $(find "$sources" -newer "$classes/stamp") ]]; then
            javac --release "$1" -encoding UTF-8 -g -Xlint:all,-path -Werror -d "$classes" \
                "$sources"/*.java
            touch "$classes/stamp"
        fi
    ) 9>"$classes/lock"
    CLASSPATH+=:$classes
}

# run_java ARGUMENT...
run_java() {
    timeout --foreground --kill-after=5 120 "${java[@]}" "$@"
}

# profile FILE OPTIONS ARGUMENT...: runs a JVM with the agent, which records into FILE.
profile() {
    run_java "-agentpath:$agent=file=$1${2:+,$2}" "${@:3}"
}

# spawn COMMAND...: starts it in the background, with the caller's redirections, and sets $pid.
spawn() {
    "$@" <&0 &
    # shellcheck disable=SC2034
    pid=$!
}

# stop PID [SIGNAL]: ends a spawned process and waits for it.
stop() {
    kill "-${2:-TERM}" "$1"
    wait "$1" 2>/dev/null || true
}

# wait_for COMMAND...: repeats it until it succeeds, for at most a minute.
wait_for() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "timed out waiting for: $*"
        sleep 0.05
    done
    asserted
}

# wait_for_line FILE REGEX
wait_for_line() {
    wait_for grep -Eqs -- "$2" "$1"
}

# weight COLLAPSED [REGEX]: the sum of the counts of the stacks that match.
weight() {
    sed -E 's/ ([0-9]+)$/\n\1/' "$1" | STACKS=${2:-} awk '
        NR % 2 { wanted = $0 ~ ENVIRON["STACKS"]; next }
        wanted { sum += $0 }
        END { printf "%.0f\n", sum }'
}

# share COLLAPSED REGEX [WHOLE]: the matching stacks, as a percentage of those that match WHOLE.
share() {
    calculate "100 * $(weight "$1" "$2") / $(weight "$1" "${3:-}")"
}

# calculate EXPRESSION: arithmetic with fractions.
calculate() {
    awk "BEGIN { printf \"%.3f\\n\", ($1) }"
}
