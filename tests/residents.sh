# shellcheck shell=bash
# The harness, with helpers for tests that command a running JVM.

# shellcheck source=tests/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# resident ARGUMENT...: starts a JVM with its output in jvm.out, waits until it is ready, sets $pid.
resident() {
    rm -f jvm.out
    spawn "${java[@]}" "$@" >jvm.out 2>&1
    wait_for_line jvm.out '^ready$'
}

# info FILE FILTER
info() {
    "$sampler" info "$1" --json 2>/dev/null | jq "$2"
}

# has_samples PID COUNT: every recording of that JVM has at least so many.
has_samples() {
    "$sampler" status "$1" | awk -v least="$2" '
        /^recording .*: running/ { seen = 1; if ($7 < least) few = 1 }
        END { exit !seen || few }'
}

# has_recordings PID COUNT
has_recordings() {
    [[ $("$sampler" status "$1" | grep -c '^recording .*: running') == "$2" ]]
}

# has_files COUNT PATTERN
has_files() {
    (($(compgen -G "$2" | wc -l) >= $1))
}

# stacks FILE [ARGUMENT...]: its collapsed stacks.
stacks() {
    "$sampler" convert --format collapsed "$@" 2>/dev/null
}
