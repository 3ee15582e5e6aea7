#!/usr/bin/env bash
# Every verb and flag is in the help, the man pages and both completions.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"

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

mapfile -t verbs < <("$sampler" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
assert_contains <(echo "${verbs[*]}") "convert"
for verb in "${verbs[@]}"; do
    "$sampler" "$verb" --help >help.txt
    assert_equal "$(sed -n 3p help.txt)" "Examples:"
    assert cmp help.txt <("$sampler" help "$verb")
    assert_contains "$manual/sampler.1" "sampler-$verb"
    assert_contains "$root/docs/reference.md" "sampler $verb"
    assert_matches <(complete_bash "${verb:0:2}") "^$verb\$"
    sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' help.txt | sort >flags
    assert diff flags <(complete_bash "$verb" -- | sort)
    assert diff flags <(sed -n "/^    $verb)/,/;;/s/^ *'\*\(--[a-z-]*\).*/\1/p" "$manual/_sampler" | sort)
    assert_equal "$(grep -o '\\fB--[a-z-]*' "$manual/sampler-$verb.1" | cut -c 4- | sort | comm -13 - flags)" ""
done
assert_contains "$manual/sampler.1" "interval"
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
