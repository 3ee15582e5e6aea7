# shellcheck shell=bash disable=SC2034
# A running JVM with many classes, to attach to.

# shellcheck source=bench/lib/switching.sh
. "$(dirname "${BASH_SOURCE[0]}")/switching.sh"

# Sets pause_ns, metaspace_bytes and code_bytes.
ask() {
    echo >&"${crowded[1]}"
    read -r pause_ns metaspace_bytes code_bytes <&"${crowded[0]}"
}

# start_crowded CONTENDER CLASSES: sets $jvm. The heap is resident from the start, so that garbage
# does not pass for growth.
start_crowded() {
    coproc crowded { exec "${java[@]}" -Xms256m -Xmx256m -XX:+AlwaysPreTouch Crowded "$2" 2>jvm.err; }
    jvm=$!
    pids[$1]=$jvm
    ask
    sleep 0.1
    ask
}
