#!/usr/bin/env bash
# Root profiles another user's JVM in namespaces whose root holds only glibc and a JDK.
. "$(dirname "$0")/../residents.sh"

((EUID == 0)) || skip "needs root"
unshare --mount --pid --net --fork true || skip "needs namespaces"
need_tool setpriv chroot
user=4321

chmod 755 .
mkdir -p image/{proc,tmp,dev,app,jdk} outside
cp "$build"/build-tests/classes/{Resident,Spin}*.class image/app
while read -r library; do
    [[ $library == "$jdk"/* ]] || install -D "$library" "image$library"
done < <(find -L "$jdk" \( -name java -type f -o -name libjvm.so -o -name libzip.so \) -exec ldd {} + |
    grep -o '/[^ ]* (' | cut -d ' ' -f 1 | sort -u)
# Distributions keep the settings of their JDK elsewhere.
find "$jdk" -lname '/etc/*' -xtype f -exec readlink -fz {} + | xargs -0r cp --parents -t image
mkdir -p "image$jdk"

# contained TMP_OPTIONS: sets $jvm to its pid as we see it. The shell stays as the namespace's first
# process, since a change of user would cancel --kill-child.
contained() {
    rm -f jvm.out
    # shellcheck disable=SC2016
    spawn unshare --mount --pid --net --kill-child sh -c '
        mount --rbind "$1" "image$1" && mount -t proc proc image/proc &&
        { [ -z "$2" ] || mount -t tmpfs -o "$2" tmpfs image/tmp; } &&
        chroot --userspec="$3:$3" image "$1/bin/java" -cp /app "-Dsampler.name=$4" Resident; :' \
        - "$jdk" "$1" "$user" "boxed-$$" >jvm.out 2>&1
    wait_for_line jvm.out '^ready$'
    jvm=$("$sampler" ps | awk -v name="boxed-$$" '$NF == name { print $1 }')
}

end_container() {
    kill -KILL "$jvm"
    wait "$pid" 2>/dev/null || true
}

contained mode=1777
assert_equal "$(find image/ -name 'libunwind*' -o -name 'liburcu*' -o -name 'libzstd*')" ""
assert_matches <("$sampler" ps) "^ *$jvm +$user +[^ ]+ +- +[0-9a-z]+ +boxed-$$\$"
assert_status 0 "$sampler" doctor "$jvm"
assert_contains stdout "can be brought to its /tmp"
assert_status 0 "$sampler" start "boxed-$$" -i 1ms --window 1m
wait_for has_samples "$jvm" 50
assert_status 0 "$sampler" dump "boxed-$$" -o window.smp
assert_contains <(stacks window.smp) Resident.serve
assert_status 0 "$sampler" record -d 50ms -o stream.smp "$jvm"
assert_equal "$(info stream.smp .closed)" true
assert_equal "$(find "/proc/$jvm/root/tmp/" -name '*sampler*' -o -name '.attach*')" "" leftovers

# The tool refuses a third user, and so does the agent when it is asked all the same.
cp "$sampler" "$build/build-tests/programs/ask-status" .
as_user() { setpriv --reuid "$1" --regid "$1" --clear-groups "${@:2}"; }
assert_status 1 as_user 4322 ./sampler status "$jvm"
assert_contains stderr "it belongs to another user"
socket=$(grep -o '@sampler/.*' "/proc/$jvm/net/unix" | head -n 1)
ask() { nsenter -t "$jvm" -n setpriv --reuid "$1" --regid "$1" --clear-groups ./ask-status "$socket"; }
assert_contains <(ask 4322) "only the JVM's user and root"
assert_contains <(ask "$user") "recording 1"
assert_contains <(ask 0) "recording 1"
assert_equal "$(cat "/proc/$jvm"/net/{tcp,udp} | grep -c :)" 0 "its network sockets"
end_container

contained mode=1777,noexec
assert_status 1 "$sampler" record -d 10ms "$jvm"
assert_contains stderr "mounted noexec"
end_container

# Followed from outside, this link would lead to a folder of ours.
rmdir image/tmp
chmod 777 outside
ln -s "$PWD/outside" image/tmp
contained ""
assert_status 1 "$sampler" record -d 10ms "$jvm"
assert_contains stderr "is missing or is a link"
assert_equal "$(ls -A outside)" ""
end_container

# A user needs no privilege for a rootless container of their own.
as_user "$user" unshare --map-root-user --net true || exit 0
cp "$agent" .
rm jvm.out
spawn setpriv --reuid "$user" --regid "$user" --clear-groups unshare --map-root-user --net \
    java -cp image/app Resident idle >jvm.out 2>&1
wait_for_line jvm.out '^ready$'
assert_status 0 as_user "$user" ./sampler record -d 10ms -o outside/own.smp "$pid"
assert_status 0 "$sampler" record -d 10ms -o root.smp "$pid"
assert_equal "$(info outside/own.smp .closed) $(info root.smp .closed)" "true true"
stop "$pid"
