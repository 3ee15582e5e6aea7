#!/usr/bin/env bash
# The manual's links lead to files and headings, the README lists every page, and the commands, flags,
# paths and messages that its prose names exist.
. "$(dirname "$0")/../harness.sh"
. "$root/tests/tool/docs/pages.sh"

anchors() {
    prose "$1" | sed -En '/^#+ /{s/^#+ //; s/.*/\L&/; s/[^a-z0-9 _-]//g; s/ /-/g; p}'
}

# shellcheck disable=SC2016
spans() { prose "$1" | grep -o '`[^`]*`' | tr -d '`' || true; }

for verb in $(verbs); do flags_of "$verb" >"flags-$verb"; done
for page in "${pages[@]}"; do
    name=${page#"$root"/}
    [[ $name != docs/* ]] || assert_contains "$root/README.md" "]($name)"

    for link in $(prose "$page" | grep -o '\]([^):]*)' | tr -d '])('); do
        file=${page%/*}/${link%#*}
        [[ $link != '#'* ]] || file=$page
        assert test -e "$file"
        [[ $link != *'#'* ]] || anchors "$file" | grep -x -- "${link#*#}" >/dev/null ||
            fail "$name links to $link, which is no heading"
    done

    while read -r _ verb rest; do
        [[ -f flags-$verb ]] || fail "$name names the command $verb"
        assert_lacks <(grep -o -- '--[a-z][a-z-]*' <<<"$rest" | grep -vxFf "flags-$verb") .
    done < <(spans "$page" | grep '^sampler [a-z]')

    while read -r path; do
        assert compgen -G "$root/$path" >/dev/null
    done < <(spans "$page" | grep -oE '^(src|tools|tests|bench|packaging)/[^ ]*' | grep -v NAME)
done

# The symptoms are quoted as the command and the agent print them, but for names and "...".
strings "$sampler" "$agent" >messages
while read -r words; do
    assert grep -qF -- "$words" messages
done < <(grep -v '^| The JVM ' "$root/docs/troubleshooting.md" | cut -s -d '|' -f 2 | spans /dev/stdin |
    sed -E 's/ ?(FILE|\.\.\.) ?/\n/g' | grep ' .* ')
