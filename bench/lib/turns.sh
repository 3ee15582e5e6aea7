# shellcheck shell=bash
# A warm JVM for each contender. They take turns, so that all meet the same noise. A workload
# prints a line "turn ..." when it is warm, and another after each line of milliseconds it reads.

# shellcheck source=bench/lib/frame.sh
. "$(dirname "${BASH_SOURCE[0]}")/frame.sh"

declare -A pids requests replies

# start_jvm CONTENDER ARGUMENT...: sets `reply` as take_turn does.
start_jvm() {
    local request_fd reply_fd
    rm -f request reply
    mkfifo request reply
    exec {request_fd}<>request
    "${launcher[@]}" "${java[@]}" "${@:2}" <request >reply 2>"$1.log" &
    pids[$1]=$!
    exec {reply_fd}<reply
    requests[$1]=$request_fd replies[$1]=$reply_fd
    await_turn "$1"
}
launcher=()

await_turn() {
    while read -ra reply -u "${replies[$1]}"; do
        [[ ${reply[0]:-} != turn ]] || return 0
    done
    fail "the JVM of $1 ended early: $(tail "$1.log")"
}

# take_turn CONTENDER MILLISECONDS: sets the array `reply` to the words of the answer.
take_turn() {
    echo "$2" >&"${requests[$1]}"
    await_turn "$1"
}

end_jvm() {
    local request_fd=${requests[$1]} reply_fd=${replies[$1]}
    echo 0 >&"$request_fd"
    cat <&"$reply_fd" >/dev/null
    wait "${pids[$1]}"
    exec {request_fd}>&- {reply_fd}<&-
}

cpu_ns_of() {
    "$programs/process-cpu" "${pids[$1]}"
}
