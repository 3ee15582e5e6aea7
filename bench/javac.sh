#!/usr/bin/env bash
# handler time, missing roots, size and memory at 1 ms, while javac compiles a JDK module
. "$(dirname "$0")/lib/frame.sh"

unpack_module
drop_contender empty
drop_contender sampler-again

# The heap is fixed and touched, so that its growth does not hide the profiler's memory.
compile() {
    rm -rf classes
    measure javac -J-Xms1500m -J-Xmx1500m -J-XX:+AlwaysPreTouch "${flags[@]/#/-J}" -nowarn \
        -proc:none --patch-module "$module=$module" -d classes @sources
}

# record_roots CONTENDER COLLAPSED: stacks of the main thread that lack its main method, other
# than those of the JVM's start and of time that no sample covers.
record_roots() {
    grep -E '^\[?main[] ;]' "$2" |
        grep -Ev 'CreateJavaVM|LauncherHelper|LoadMainClass|\[unsampled\]' >main.txt
    record "main-thread samples without their root, %" "$1" \
        "100 - $(share main.txt 'tools.javac.Main\.main')"
}

record_conversion() {
    measure "${@:2}"
    record "conversion to a page, ms" "$1" "$wall_ms"
    record "conversion to a page, MB" "$1" "$peak_mb"
}

record_details() {
    case $1 in
    sampler*)
        "$sampler" info "$2" --json >info.json
        record "mean time in the handler, us" "$1" "$(jq -e .cpu.handler_ns_mean info.json) / 1000"
        record "partial samples on all threads, %" "$1" \
            "$(jq -e '100 * .cpu.partial / .cpu.samples' info.json)"
        record "lost samples" "$1" "$(jq -e .cpu.lost info.json)"
        "$sampler" convert "$2" --threads --format collapsed >stacks.txt
        record_roots "$1" stacks.txt
        record_conversion "$1" "$sampler" convert "$2" -o page.html
        ;;
    peer)
        # It reports its stack walks alone, every ten seconds.
        record "mean time in the handler, us" peer "$(awk '/Collected [0-9]+ stacks/ {
            sub(/.*Collected /, ""); count += $1; sum += $1 * $(NF - 1)
        } END { print sum / count / 1000 }' output)"
        "$peer_tools/jfrconv" --threads -o collapsed "$2" stacks.txt >/dev/null
        record_roots peer stacks.txt
        record_conversion peer "$peer_tools/jfrconv" "$2" page.html
        ;;
    esac
}

for _ in $(rounds 1); do
    for name in bare "${contenders[@]}"; do
        set_flags "$name" 1ms
        [[ $name != peer ]] || flags[0]+=,features=stats
        compile
        record "CPU time, s" "$name" "$cpu_ms / 1000"
        [[ $name != bare ]] || { bare_mb=$peak_mb && continue; }
        file=$(recording_of "$name")
        samples=$(samples_of "$name")
        record "samples" "$name" "$samples"
        record "bytes a sample" "$name" "$(stat -c %s "$file") / $samples"
        record "added peak memory, MB" "$name" "$peak_mb - $bare_mb"
        record_details "$name" "$file"
    done
done
