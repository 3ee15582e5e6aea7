#!/usr/bin/env bash
# The pod of docs/containers.md, made of namespaces: its sidecar starts first, and is scraped.
. "$(dirname "$0")/../serving.sh"

((EUID == 0)) || skip "needs root"
unshare --mount --pid --net --fork true || skip "needs namespaces"
need_tool ip nsenter setpriv

manual=$root/docs/containers.md
mapfile -t command < <(sed -n 's/^ *command: \[\(.*\)\]$/\1/p' "$manual" | tr -d '" ' | tr , '\n')
user=$(grep -oP 'runAsUser: \K[0-9]+' "$manual")
url=http://127.0.0.1:$(grep -oP 'containerPort: \K[0-9]+' "$manual")
assert_contains "$manual" 'shareProcessNamespace: true'

mkdir -p shop/{jdk,classes} sampler/{bin,lib} jakarta/ws/rs
cp "$sampler" sampler/bin
cp "$agent" sampler/lib
echo 'package jakarta.ws.rs; import java.lang.annotation.*;
    @Retention(RetentionPolicy.RUNTIME) public @interface GET {}' >jakarta/ws/rs/GET.java
echo 'package com.acme; public class Shop {
    @jakarta.ws.rs.GET static void list() throws Exception { Thread.sleep(3); }
    public static void main(String[] args) throws Exception { while (true) list(); }
}' >Shop.java
javac -d shop/classes Shop.java jakarta/ws/rs/GET.java
chmod -R a+rX shop sampler

# The pod's first process only holds its namespaces.
spawn unshare --pid --net --mount-proc --kill-child sh -c 'ip link set lo up && echo ready && exec sleep 300' >pod.out
wait_for_line pod.out '^ready$'
pod=$(pgrep -P "$pid")
get() { nsenter -t "$pod" -n curl -sS --noproxy '*' --max-time 60 "${@:2}" "$url$1"; }

# container IMAGE COMMAND...: it sees that image at /mnt, and has its own /tmp and none of the build.
container() {
    # shellcheck disable=SC2016
    spawn nsenter -t "$pod" -p -n unshare --mount --mount-proc sh -ec '
        [ ! -d "$1/jdk" ] || mount --bind "$2" "$1/jdk"
        mount --rbind "$1" /mnt
        cd /
        mount -t tmpfs none "$3"
        mount -t tmpfs -o mode=1777 none /tmp
        user=$4
        shift 4
        exec setpriv --reuid "$user" --regid "$user" --clear-groups --bounding-set=-all --no-new-privs \
            env -i PATH=/mnt/bin:/mnt/jdk/bin "$@"' - "$PWD/$1" "$jdk" "$build" "$user" "${@:2}"
}

container sampler "${command[@]}" 2>log
wait_for_line log 'waiting for a JVM called shop'
wait_for_line log 'serving http'
assert has_metric '^sampler_up 0'

# The service's container starts, and later is restarted.
for calls in 100 200; do
    container shop java -cp /mnt/classes com.acme.Shop
    has_calls() {
        has_metric '^sampler_up 1' &&
            (($(metric '_count{method="com.acme.Shop.list"}') + 0 >= ${before:-0} + calls))
    }
    wait_for has_calls
    jvm=$(pgrep -P "$pid")
    assert_equal "$(find "/proc/$jvm/root/"{mnt/classes,tmp} -name '*sampler*')" "" "the profiler's files"
    get '/debug/pprof/wall?seconds=1' | gzip -d >wall.pb
    assert grep -aq com.acme.Shop.list wall.pb
    kill -KILL "$jvm"
    wait_for has_metric '^sampler_up 0'
    before=$(metric '_count{method="com.acme.Shop.list"}')
done
assert_equal "$(grep -c 'watching [0-9]* (com.acme.Shop)' log)" 2 "JVMs"
