# shellcheck shell=bash
# Checks of the manual's fenced blocks, by language. They use the copy installed in /usr/local.

# A page's blocks may use one another's classes, and the application's methods that stand here.
check_java() {
    {
        echo 'import java.nio.file.*; import java.time.*; import java.util.*; import sampler.*;'
        grep -h '^import ' "$@" || true
        sed -n '/^@\|^class /,/^}/p' "$@"
        echo 'abstract class Snippets {
            interface Timer { void record(Duration duration); }
            String card;
            abstract void pay();
            abstract boolean charge(String card);
            abstract String describe(String card);
            abstract Timer timer(String name);
            void run() throws Exception {'
        sed -s -e '1i {' -e '$a }' -e '/^@\|^class /,/^}/d; /^import /d' "$@"
        echo '}}'
    } >Snippets.java
    assert javac -cp /usr/local/share/java/sampler.jar Snippets.java
}

check_c() {
    local file
    for file; do
        if grep -q support/unit.h "$file"; then
            assert cc -Wall -Werror -fsyntax-only -D_GNU_SOURCE -I"${root:?}"/{src,tests} "$file"
            continue
        fi
        printf '#include <%s>\n' sampler/sampler.h stdio.h >whole.c
        printf 'static void compress(void) {}\nvoid snippet(void) {\n%s\n}\n' "$(<"$file")" >>whole.c
        assert cc -Wall -Werror -Wno-unused-function -shared -fPIC -Wl,-z,defs whole.c -lsampler
    done
}

# The example of a test script.
check_bash() {
    mkdir tool
    echo ". '$root/tests/harness.sh'" >harness.sh
    local file
    for file; do
        cp "$file" tool/
        assert_status 0 bash "tool/$file"
    done
}

check_promql() {
    { echo 'groups: [{name: manual, rules: [' && sed "s/.*/{record: query, expr: '&'},/" "$@" &&
        echo ']}]'; } >rules
    assert_status 0 promtool check rules --lint=none rules
    local name
    while read -r name; do
        assert_matches "${scratch:?}/scraped" "^${name}[{ ]"
    done < <(grep -oh 'sampler_[a-z_]*' "$@")
}

# Of a pod there is no cluster to ask, so only its containers' commands are run.
check_yaml() {
    local file command
    for file; do
        if grep -q '^scrape_configs:' "$file"; then
            assert_status 0 promtool check config "$file"
        fi
        while read -r -u 3 command; do
            run_command "$command"
        done 3< <(sed -n 's/^ *command: \[\(.*\)\]$/\1/p' "$file" | sed 's/, / /g')
    done
}

# There is no engine to build an image, so only the bundle's name is checked.
check_dockerfile() {
    assert_equal "$(grep -oh 'sampler-[0-9][^/ ]*' "$@" | sed 's/\.tar\.gz$//' | sort -u)" \
        "$(sampler --version | tr ' ' -)-linux-x86_64"
}

check_snippets() {
    local language
    split_fences "$1"
    for language in $(compgen -G 'snippet-*' | sed 's/.*\.//' | sort -u); do
        case $language in
        text) ;;  # output, or a diagram
        alloy) ;; # the distributions do not package Grafana Alloy
        *) "check_$language" snippet-*."$language" ;;
        esac
    done
}
