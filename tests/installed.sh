# shellcheck shell=bash
# What the tests of the packages share. Each runs as root in a mount namespace of its own, where
# /usr, /etc and /var take changes that end with the test.

if [[ -z ${SAMPLER_TEST_NAMESPACE:-} ]]; then
    if ! unshare --mount true; then
        echo "skipped: only root can install into a private copy of the system"
        [[ -z ${CI:-} ]] && exit 77 || exit 1
    fi
    SAMPLER_TEST_NAMESPACE=1 exec unshare --mount bash "$0"
fi

# shellcheck source=tests/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/harness.sh"
# shellcheck source=tests/binaries.sh
. "$root/tests/binaries.sh"
chmod 755 "$scratch"
as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# Changes go to memory under /mnt, away from the scratch folder's removal.
shield_system() {
    local folder
    mount -t tmpfs changes /mnt
    for folder in /usr /etc /var; do
        mkdir -p "/mnt$folder"/{upper,work}
        mount -t overlay overlay "$folder" \
            -o "lowerdir=$folder,upperdir=/mnt$folder/upper,workdir=/mnt$folder/work"
    done
}

# job_folder FOLDER: makes and enters a folder that holds the example, and that anybody may write.
job_folder() {
    mkdir -m 777 "$1"
    cd "$1"
    javac --release 8 -Xlint:-options -d . "$root/tools/example/Orders.java"
}

# main_job SAMPLER AGENT JAVA: profiles the example as an unprivileged user, and draws its page.
main_job() {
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
}
