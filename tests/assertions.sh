# shellcheck shell=bash
# Assertions for test scripts. A failure names the script's line. Patterns are extended regular
# expressions, and FILE may be a process substitution.

fail() {
    local line=${BASH_LINENO[${#BASH_LINENO[@]} - 2]}
    echo "FAILED: ${0##*/}:$line: $*" >&2
    exit 1
}

asserted() {
    : >"${scratch:?}/.asserted"
}

# assert COMMAND...
assert() {
    "$@" || fail "$*"
    asserted
}

# assert_status STATUS COMMAND...: leaves the command's output in the files stdout and stderr.
assert_status() {
    local status=0
    "${@:2}" >stdout 2>stderr || status=$?
    ((status == $1)) || fail "${*:2}: exit status $status, expected $1"$'\n'"$(tail stdout stderr)"
    asserted
}

# assert_equal ACTUAL EXPECTED [WHAT]
assert_equal() {
    [[ $1 == "$2" ]] || fail "${3:-value} is '$1', expected '$2'"
    asserted
}

# assert_between ACTUAL LOWEST HIGHEST [WHAT]
assert_between() {
    [[ $1 =~ ^-?[0-9]+(\.[0-9]*)?(e[-+]?[0-9]+)?$ ]] || fail "${4:-value} is '$1', not a number"
    awk "BEGIN { exit !($1 >= ($2) && $1 <= ($3)) }" ||
        fail "${4:-value} is $1, expected from $(calculate "$2") to $(calculate "$3")"
    asserted
    echo "${4:-value}: $1 (from $(calculate "$2") to $(calculate "$3"))"
}

# assert_near ACTUAL EXPECTED TOLERANCE [WHAT]
assert_near() {
    assert_between "$1" "$2 - $3" "$2 + $3" "${4:-}"
}

# expect_search GREP_STATUS GREP_FLAG COMPLAINT FILE PATTERN
expect_search() {
    local status=0 text
    text=$(tr -d '\0' <"$4") || fail "cannot read $4"
    grep -aq "$2" -- "$5" <<<"$text" || status=$?
    if ((status != $1)); then
        fail "$4 $3 '$5'"$'\n'"$({ grep -a "$2" -- "$5" <<<"$text" || echo "$text"; } |
            head -n 20 | cut -c -300)"
    fi
    asserted
}

# assert_contains FILE TEXT, assert_matches FILE PATTERN, assert_lacks FILE PATTERN
assert_contains() { expect_search 0 -F "does not contain" "$@"; }
assert_matches() { expect_search 0 -E "does not match" "$@"; }
assert_lacks() { expect_search 1 -E "matches" "$@"; }
