# shellcheck shell=bash
# What the tests of an installed copy share. Each runs as root in a mount namespace of its own, where
# /usr, /etc and /var take changes that end with the test. It may first set further `namespaces`.

if [[ -z ${SAMPLER_TEST_NAMESPACE:-} ]]; then
    namespaces+=(--mount)
    if ! unshare "${namespaces[@]}" true; then
        echo "skipped: only root can install into a private copy of the system"
        [[ -z ${CI:-} ]] && exit 77 || exit 1
    fi
    SAMPLER_TEST_NAMESPACE=1 exec unshare "${namespaces[@]}" bash "$0"
fi

# shellcheck source=tests/residents.sh
. "$(dirname "${BASH_SOURCE[0]}")/residents.sh"
# shellcheck source=tests/binaries.sh
. "$root/tests/binaries.sh"
chmod 755 "$scratch"
as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# Changes go to memory, away from the scratch folder's removal.
private=/dev/shm
shield_system() {
    local folder changes
    mount -t tmpfs changes "$private"
    for folder in /usr /etc /var; do
        changes=$private$folder
        mkdir -p "$changes"/{upper,work}
        mount -t overlay overlay "$folder" \
            -o "lowerdir=$folder,upperdir=$changes/upper,workdir=$changes/work"
    done
}

# JVMs name their files in /tmp by pid, so a test with pids of its own needs a /tmp of its own. It
# must unmount that before it ends, for the scratch folder to be removed.
shield_tmp() {
    local folder
    mount -o X-mount.mkdir --rbind /tmp "$private/tmp"
    mount -t tmpfs tmp /tmp
    for folder in "$scratch" "$root" "$build" "$jdk"; do
        [[ $folder != /tmp/* || -e $folder ]] ||
            mount -o X-mount.mkdir --rbind "$private$folder" "$folder"
    done
    cd "$scratch"
}

# job_folder FOLDER: makes and enters a folder that holds the example, and that anybody may write.
job_folder() {
    mkdir -m 777 "$1"
    cd "$1"
    javac --release 8 -Xlint:-options -cp "$build/sampler.jar" -d . "$root"/tools/example/*.java
    cp "$build"/build-tests/classes/{Resident,Spin}*.class .
}

# assert_complete PREFIX: it holds all that a user needs beside the command and the agent.
assert_complete() {
    local file
    for file in "$build"/manual/*.1; do
        assert_contains <(zcat -f "$1/share/man/man1/${file##*/}"*) EXAMPLES
    done
    assert cmp "$build/manual/sampler" "$1/share/bash-completion/completions/sampler"
    assert cmp "$build/manual/_sampler" "$1"/share/zsh/*/_sampler
    assert diff -r "$root/include/sampler" "$1/include/sampler"
    assert diff -r "$root/docs" "$1/share/doc/sampler/docs"
    assert cmp "$root/LICENSE" "$1/share/doc/sampler/LICENSE"
}

# main_job PREFIX AGENT JAVA: as an unprivileged user, profiles the example and draws its page,
# attaches to a JVM, and uses the jar.
main_job() {
    local jar=$1/share/java/sampler.jar
    set -- "$1/bin/sampler" "$2" "$3"
    assert_equal "$("${as_nobody[@]}" "$1" --version)" "$("$sampler" --version)"
    assert_equal "$("${as_nobody[@]}" "$1" --help | sed -n 3p)" Examples:

    assert_status 0 "${as_nobody[@]}" "$3" "-agentpath:$2=interval=1ms" -cp . Orders
    assert_lacks stderr .
    assert_status 0 "${as_nobody[@]}" "$1" convert sampler-*.smp -o profile.html
    assert_contains profile.html '</html>'
    assert_status 0 "${as_nobody[@]}" "$1" convert sampler-*.smp --format collapsed
    assert_matches stdout 'Orders\.main;.*Orders\.isValid;.*Pattern\.compile'
    assert_matches stdout 'CompileBroker::compiler_thread_loop|libjvm\.so'

    # The command finds the agent by its own place.
    assert_status 0 "${as_nobody[@]}" "$1" record -o launched.smp -- "$3" -version
    assert_status 0 "${as_nobody[@]}" "$1" info launched.smp --json
    assert_equal "$(jq .closed stdout)" true

    spawn "${as_nobody[@]}" "$3" -cp . Resident >jvm.out
    wait_for_line jvm.out '^ready$'
    assert_status 0 "${as_nobody[@]}" "$1" start -i 1ms --window 1m "$pid"
    wait_for has_samples "$pid" 20
    assert_status 0 "${as_nobody[@]}" "$1" stop -o attached.collapsed "$pid"
    assert_contains attached.collapsed Resident.serve
    stop "$pid"

    # The jar finds the agent by its own place too.
    assert_status 0 "${as_nobody[@]}" "$3" -cp ".:$jar" Bookshop <<<''
    assert_contains stdout 'saveOrder 180 calls'
}
