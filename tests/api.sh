# shellcheck shell=bash
# The harness, for programs that use sampler.jar.

# shellcheck source=tests/residents.sh
. "$(dirname "${BASH_SOURCE[0]}")/residents.sh"

CLASSPATH+=:$build/sampler.jar

# events FILE TYPE FILTER: applies a jq filter to the list of a recording's events of that type.
events() {
    "$sampler" convert --format jsonl "$1" 2>/dev/null |
        jq -cs --arg type "$2" "map(select(.type == \$type)) | $3"
}
