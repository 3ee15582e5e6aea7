# shellcheck shell=bash
# For benchmarks that read: sets `inputs` to each contender's recording of javac at 1 ms, or to the
# recordings and JFR files that BENCH_INPUTS names.

# shellcheck source=bench/lib/frame.sh
. "$(dirname "${BASH_SOURCE[0]}")/frame.sh"

read -ra inputs <<<"${BENCH_INPUTS:-}"

record_javac() {
    local name
    unpack_module
    drop_contender empty
    drop_contender sampler-again
    for name in "${contenders[@]}"; do
        set_flags "$name" 1ms
        measure javac "${flags[@]/#/-J}" -nowarn -proc:none --patch-module "$module=$module" \
            -d classes @sources
        inputs+=("$(recording_of "$name")")
    done
}

# time_command MEASURE CONTENDER COMMAND...
time_command() {
    measure "${@:3}"
    record "$1, ms" "$2" "$wall_ms"
    record "$1, MB" "$2" "$peak_mb"
}

((${#inputs[@]})) || record_javac
