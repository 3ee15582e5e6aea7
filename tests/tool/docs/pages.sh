# shellcheck shell=bash disable=SC2034
# The pages of the manual, and their parts.

pages=("${root:?}/README.md" "$root/CHANGELOG.md" "$root"/docs/*.md)

# prose PAGE: all but its fenced blocks.
prose() {
    awk '/^```/ { fenced = !fenced; next } !fenced' "$1"
}

# commands PAGE: the lines of its indented blocks, without their comments.
commands() {
    prose "$1" | awk '/^    / && (blank || block) { block = 1; print; next }
        { block = 0; blank = !NF }' | sed -E 's/^ +//; s/ +# .*//'
}

# split_fences PAGE: writes each fenced block into a file snippet-N.LANGUAGE.
split_fences() {
    awk '/^```/ { file = file ? "" : "snippet-" ++count "." (length > 3 ? substr($0, 4) : "text"); next }
        file { print >file }' "$1"
}

verbs() {
    "${sampler:?}" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
}

# flags_of VERB: the long flags in its help.
flags_of() {
    "$sampler" "$1" --help | sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' | sort
}

# examples [VERB]: the commands with which the help opens.
examples() {
    "$sampler" "$@" --help | sed -n '/^Examples:/,/^[A-Z]/s/^  \([^#]\)/\1/p'
}
