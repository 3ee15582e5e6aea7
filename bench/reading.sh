#!/usr/bin/env bash
# every verb and format on inputs that are extreme in one way, against the floor and against size
. "$(dirname "$0")/lib/frame.sh"

# BENCH_CASE is one of these, or "peer". The floor is `info`, which decodes and keeps no stacks.
shapes=(stacks deep threads labels classes calls custom files collapsed jfr)
mapfile -t formats < <("$sampler" convert --help | sed -n 's/^        \([a-z]\+\) \+\..*/\1/p')
commands=(info report "report --reverse --limit 0" "calls --json" diff "${formats[@]/#/convert -f }")

# make_input SHAPE EVENTS NAME [PID]: sets `input` to the files.
make_input() {
    local number
    input=("$3.smp")
    case $1 in
    deep) "$programs/synthesize" deep $(($2 / 40)) "${4:-1}" >"$3.smp" ;;
    files)
        input=()
        for number in $(seq $(($2 / 100))); do
            "$programs/synthesize" labels 100 "$number" >"$3-$number.smp"
            input+=("$3-$number.smp")
        done
        ;;
    collapsed | jfr)
        make_input stacks "${@:2}"
        "$sampler" convert "$3.smp" -o "$3.$1"
        input=("$3.$1")
        ;;
    *) "$programs/synthesize" "$1" "$2" "${4:-1}" >"$3.smp" ;;
    esac
}

# time_commands SHAPE EVENTS: adds a line to `times` for each command.
time_commands() {
    local command words other
    [[ $1 == files ]] || make_input "$1" "$2" other 2
    other=${input[0]:-}
    make_input "$1" "$2" input
    for command in "${commands[@]}"; do
        read -ra words <<<"$command"
        [[ $command != diff || $1 != files ]] || continue
        [[ $command != diff ]] || words+=("$other")
        [[ $command != convert* ]] || words+=(-o /dev/null)
        measure "$sampler" "${words[@]}" "${input[@]}"
        printf '%s\t%s\t%s\n' "${command#convert -f }" "$wall_ms" "$peak_mb" >>"times-$2"
    done
}

time_shape() {
    local small=$((8000 * ${BENCH_SCALE:-1})) command small_ms large_ms large_mb floor_ms=
    rm -f times-*
    time_commands "$1" "$small"
    time_commands "$1" $((5 * small))
    while IFS=$'\t' read -r command small_ms _ _ large_ms large_mb; do
        record "$1, ms" "${command%% --l*}" "$large_ms"
        record "$1, MB" "${command%% --l*}" "$large_mb"
        record "$1, times the floor" "${command%% --l*}" "$large_ms / ${floor_ms:=$large_ms}"
        record "$1, times a fifth of the input" "${command%% --l*}" "$large_ms / $small_ms"
    done < <(paste "times-$small" "times-$((5 * small))")
}

# race MEASURE OURS PEERS: each is a command line.
race() {
    local words
    read -ra words <<<"$2"
    measure "$sampler" "${words[@]}"
    record "$1, ms" sampler "$wall_ms"
    read -ra words <<<"$3"
    measure "${words[@]}"
    record "$1, ms" peer "$wall_ms"
}

time_peers() {
    need_jdk 21
    make_input jfr 30000 input
    "$sampler" convert input.smp -o input.collapsed
    race "hot methods of a JFR file, against jfr view" "report input.jfr" "jfr view hot-methods input.jfr"
    [[ -n ${SAMPLER_PEER:-} ]] || return 0
    race "JFR to a page" "convert input.jfr -o 1.html" "$peer_tools/jfrconv input.jfr 2.html"
    race "JFR to collapsed" "convert input.jfr -o 1.collapsed" "$peer_tools/jfrconv input.jfr 2.collapsed"
    race "JFR to pprof" "convert input.jfr -o 1.pb.gz" "$peer_tools/jfrconv input.jfr 2.pb.gz"
    race "collapsed to a page" "convert input.collapsed -o 3.html" "$peer_tools/jfrconv input.collapsed 4.html"
}

for shape in "${shapes[@]}"; do
    [[ ${BENCH_CASE:-$shape} != "$shape" ]] || time_shape "$shape"
done
[[ ${BENCH_CASE:-peer} != peer ]] || time_peers
