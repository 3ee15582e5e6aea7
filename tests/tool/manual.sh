#!/usr/bin/env bash
# Every verb and flag is in the help, the man pages, both completions and the reference, which also
# has every option and format, and no others.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
. "$root/tests/tool/docs/pages.sh"

need_tool zsh
manual=$build/manual
# shellcheck source=/dev/null
. "$manual/sampler"

# complete_bash WORD...: what is offered for the last word.
complete_bash() {
    COMP_WORDS=("$sampler" "$@") COMP_CWORD=$#
    _sampler || true
    printf '%s\n' "${COMPREPLY[@]}"
}

# table HEADING: the first cell of each row under it in the reference.
table() {
    sed -n "/^## $1\$/,/^##/{s/\\\\|/,/g; s/^| \(\`[^|]*\)|.*/\1/p}" "$reference"
}

# flags_in_reference VERB: its own, from the rows that name it; then the options and the selectors.
flags_in_reference() {
    {
        echo --help
        sed 's/\\|//g' "$reference" | awk -F '|' -v verb="\`$1\`" '$2 ~ /^ `-/ && $3 ~ /^[ ,`a-z]*$/ && index($3, verb) { print $2 }'
        if grep -q '^Recording options:' help.txt; then table Options | sed 's/^`/--/'; fi
        if grep -q '^Selectors:' help.txt; then table Selectors; fi
    } | grep -o -- '--[a-z-]*' | sort -u
}

reference=$root/docs/reference.md
assert diff <(verbs | sort) <(table Commands | grep -o 'sampler [a-z]*' | cut -d ' ' -f 2 | sort -u)
assert_contains <(verbs) convert
for verb in $(verbs); do
    "$sampler" "$verb" --help >help.txt
    assert_equal "$(sed -n 3p help.txt)" "Examples:"
    assert cmp help.txt <("$sampler" help "$verb")
    assert_contains "$manual/sampler.1" "sampler-$verb"
    assert_matches <(complete_bash "${verb:0:2}") "^$verb\$"
    flags_of "$verb" >flags
    assert_lacks <(comm -23 flags <(flags_in_reference "$verb")) .
    cat flags >>all-flags
    assert diff flags <(complete_bash "$verb" -- | sort)
    assert diff flags <(sed -n "/^    $verb)/,/;;/s/^ *'\*\(--[a-z-]*\).*/\1/p" "$manual/_sampler" | sort)
    assert_equal "$(grep -o '\\fB--[a-z-]*' "$manual/sampler-$verb.1" | cut -c 4- | sort | comm -13 - flags)" ""
done
assert_lacks <(grep -o -- '--[a-z][a-z-]*' "$reference" | grep -vxF -f all-flags -e --version) .
assert diff <(table Options | grep -o '^`[a-z]*' | cut -c 2- | sort) \
    <(sed -n '/^# THE AGENT/,/^# /s/^\*\([a-z]*\)\*.*/\1/p' "$manual/sampler.scd" | sort)
while read -r option default; do
    assert_matches "$reference" "^\\| \`$option\\b.* \\| (off; )?\`$default\` \\|"
done < <(sed -n '/^# THE AGENT/,/^# /p' "$manual/sampler.scd" | paste -sd ' ' | sed 's/ \*/\n/g' |
    sed -En 's/^([a-z]+)\*.*\((default ([^)]+)|([^ ]+) if no value is given)\).*/\1 \3\4/p')
# shellcheck disable=SC2016
assert diff <(sed -En 's/^\t\*([a-z]+)\* \((.*)\)$/\1 \2/p' "$manual/sampler-convert.scd") \
    <(sed -En 's/^\| `([a-z]+)` \| (`\.[^|]*) \|.*/\1 \2/p' "$reference" | tr -d '`')
assert_equal "$("$sampler" --version)" "sampler $(sed -n 's/^## //p' "$root/CHANGELOG.md" | head -n 1)"
assert_equal "$(complete_bash convert --format s | xargs)" "svg speedscope"
assert_equal "$(complete_bash report --event = w)" "wall"

# zsh completes only on a terminal. The line is then run, by a function that prints its arguments.
cat >complete.zsh <<'EOF'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D; sampler() { echo \"<\$*>\" }"
zpty -w shell $'sampler conv\t--form\tspe\t--out\tonly-f\t'
zpty -r shell line '*<c*>*'
print -r -- $line
EOF
touch only-file
assert_contains <(TERM=dumb timeout 60 zsh -f complete.zsh "$manual") \
    "<convert --format=speedscope --output=only-file>"
