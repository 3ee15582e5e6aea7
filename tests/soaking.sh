# shellcheck shell=bash
# The harness, and one JVM's soak, for tests/soak and its short version.

# shellcheck source=tests/api.sh
. "$(dirname "${BASH_SOURCE[0]}")/api.sh"

events=(interval=100us wall=1ms lock periodic=10ms 'trace=Turmoil.allocate:1ms'
    'trace=Throwaway*.run' 'trace=Soak.contend:1ms' follow=1)
((jdk_version < 11)) || events+=(alloc=64k live)
workload=(Soak "$build"/build-tests/jni/libframeless{,_twin}.so)
# The heap is resident from the start, so that garbage does not pass for growth, and the code cache
# is small enough to be reused.
plain_flags=(-XX:+UnlockExperimentalVMOptions -Xms128m -Xmx128m -XX:+AlwaysPreTouch
    -XX:ReservedCodeCacheSize=16m)
if ((jdk_version >= 21)); then
    use_java 21
    events+=(trace=Resumed.work)
    plain_flags+=(-Dsoak.virtual=true -XX:+EnableDynamicAgentLoading)
fi
# The JIT's scratch memory alone comes and goes by tens of megabytes.
allowed_growth_kb=32768
total_samples=0 total_others=0
# A shell makes its background jobs ignore SIGINT, which -Xcheck:jni reports.
java=(env --default-signal=INT "${java[@]}")
# What the JVM says with no agent too.
usual_output='^$|\[(jfr|jfr,startup|cds|aot) *\]|^Started recording|^Use (jcmd|JFR)|was deprecated'
usual_output+='|CodeCache|code cache|^ +(bounds|total_blobs|compilation:|stopped_count|full_count)'

accepts() { run_java -XX:+UnlockExperimentalVMOptions "$@" -version >/dev/null 2>&1; }

list_collectors() {
    local name
    for name in G1 Parallel Serial ConcMarkSweep Z Shenandoah; do
        if [[ $name != ConcMarkSweep ]] || ((jdk_version < 14)); then
            ! accepts "-XX:+Use${name}GC" || echo "$name"
        fi
    done
}

list_features() {
    printf '%s\n' attach agct check cds
    ! accepts -XX:FlightRecorderOptions=stackdepth=64 || echo jfr
    ((jdk_version < 25)) || echo aot
}

# train FLAG: a brief run that writes an archive of classes, which must come from a jar.
train() {
    [[ -f soak.jar ]] || {
        jar cf soak.jar -C "$build/build-tests/classes" .
        ((jdk_version < 21)) || jar uf soak.jar -C "$build/build-tests/classes21" Resumed.class
    }
    flags+=(-cp "soak.jar:$build/sampler.jar")
    touch ./done
    run_java "${flags[@]}" "$1" "${workload[@]}" >training.out 2>&1 || fail "$(cat training.out)"
}

# Adds to $flags.
use_feature() {
    case $1 in
    attach) ;;
    agct) options+=(walker=agct) ;;
    check) flags+=(-Xcheck:jni) ;;
    jfr) flags+=("-XX:StartFlightRecording=settings=profile,filename=beside.jfr") ;;
    cds)
        if ((jdk_version >= 13)); then
            train -XX:ArchiveClassesAtExit=soak.jsa
        else
            flags+=(-XX:+UnlockDiagnosticVMOptions)
            run_java "${flags[@]}" -XX:SharedArchiveFile=soak.jsa -Xshare:dump >training.out 2>&1
        fi
        flags+=(-XX:SharedArchiveFile=soak.jsa -Xshare:on)
        ;;
    aot)
        train -XX:AOTCacheOutput=soak.aot
        flags+=(-XX:AOTCache=soak.aot -XX:AOTMode=on)
        ;;
    *) fail "there is no feature '$1'" ;;
    esac
}

order() {
    timeout 60 "$sampler" "$@" >order.out 2>&1 ||
        fail "sampler $1 failed or hung (status $?): $(cat order.out jvm.out)"
}

pause() { sleep "$((RANDOM % $1))e-3"; }

describe() {
    "$sampler" info "$1" --json 2>info.err || fail "cannot read $1: $(cat info.err)"
}

# Reads and deletes the recordings in ended/. Only the main ones count, as the others repeat their
# samples.
read_recordings() {
    local file
    for file in ended/main-*.smp; do describe "$file"; done >main.json
    for file in ended/[!m]*.smp; do [[ ! -e $file ]] || describe "$file"; done >others.json
    assert_equal "$(jq -s 'all(.closed)' main.json others.json)" true "whether all are closed"
    samples=$((samples + $(jq -s 'map(.cpu.samples // 0) | add' main.json)))
    others=$((others + $(jq -s 'map((.wall, .alloc, .lock, .wait).samples // 0) | add' main.json)))
    rm ended/*.smp
}

# Something happens beside the main recording.
disturb() {
    case $((RANDOM % 5)) in
    0) order record -d "$((1 + RANDOM % 200))ms" -o streamed.smp "${options[@]/#/--}" "$jvm" ;;
    1) order record -d "$((1 + RANDOM % 200))ms" -o other.smp -i 1ms --trace 'Spin.*' "$jvm" ;;
    2)
        order start "$jvm" --window 1s --lock=1ms --wall=10ms
        pause 200
        order dump "$jvm" -o window.smp
        order stop "$jvm"
        ;;
    3) order status "$jvm" ;;
    4) pause 500 ;;
    esac
}

start_main() { order start "$jvm" --file main.smp --rotate 250ms "${options[@]/#/--}"; }

# cycle CALM_MS: the main recording, which is running, has up to so long to itself, meets some
# disturbances, stops and starts again. What the JVM holds in between is added to the file `stock`.
cycle() {
    pause "$1"
    for _ in $(seq $((1 + RANDOM % 4))); do
        pause 300
        disturb
    done
    order stop --all "$jvm"
    [[ ! -e /proc/$jvm/timers ]] || wait_for has_no_timers
    awk '/^RssAnon/ { print $2 }' "/proc/$jvm/status" >>stock
    mv ./*.smp ended
    start_main
    read_recordings
}

has_no_timers() { ! grep -q ^ID "/proc/$jvm/timers"; }
has_ended() { [[ ! -e /proc/$jvm ]]; }
has_begun() { grep -qsx ready jvm.out || has_ended; }

# From the most in the third eighth of the cycles, by when the JVM is warm, to the least in the last.
growth_kb() {
    awk '{ kb[NR] = $1 } END {
        for (i = int(NR / 4) + 1; i <= int(3 * NR / 8) + 1; i++) if (kb[i] > early) early = kb[i]
        for (i = int(7 * NR / 8) + 1; i <= NR; i++) if (!late || kb[i] < late) late = kb[i]
        print late - early }' stock
}

# The JVM exits with a recording running. Any output but its own is a warning or an exception.
end_jvm() {
    touch ./done
    wait_for has_ended
    wait "$jvm" || fail "the JVM ended with status $?: $(cat jvm.out)"
    grep -Ev "$usual_output" jvm.out >unexpected.out || true
    # JDK 8's launcher makes an unchecked call of its own for each argument.
    ((jdk_version > 8)) || sed -i '1,2{/checking exceptions .* CallStaticObjectMethod/d}' unexpected.out
    assert_equal "$(cat unexpected.out)" $'ready\nsurvived' "the JVM's output"
    mv ./*.smp ended
    read_recordings
}

# soak SECONDS COLLECTOR[+FEATURE]...: one JVM. $RANDOM decides what happens when.
soak() {
    local parts feature samples=0 others=0 options=("${events[@]}") jvm
    IFS=+ read -ra parts <<<"$2"
    local flags=("${plain_flags[@]}" "-XX:+Use${parts[0]}GC")
    printf 'JDK %s %s: ' "$jdk_version" "$2"
    for feature in "${parts[@]:1}"; do use_feature "$feature"; done
    [[ $2 == *+attach* ]] ||
        flags+=("-agentpath:$agent=file=main.smp,rotate=250ms$(printf ,%s "${options[@]}")")
    rm -f ./done jvm.out stock beside.jfr
    mkdir -p ended
    spawn "${java[@]}" "${flags[@]}" "${workload[@]}" >jvm.out 2>&1
    jvm=$pid
    wait_for has_begun
    assert_contains jvm.out ready
    local end_us=$((${EPOCHREALTIME/./} + $1 * 1000000))
    [[ $2 != *+attach* ]] || start_main
    while :; do
        cycle $((100 * $1))
        ((${EPOCHREALTIME/./} < end_us)) || break
    done
    pause 100
    end_jvm
    echo "$samples CPU samples, $others others, $(wc -l <stock) cycles, memory $(growth_kb) KB"
    assert test "$samples" -gt 0
    # A JVM that has had only a few seconds is still warming up.
    (($1 < 20)) || assert_between "$(growth_kb)" -1e18 "$allowed_growth_kb" "growth in KB"
    [[ $2 != *+jfr* ]] || assert test -s beside.jfr
    total_samples=$((total_samples + samples)) total_others=$((total_others + others))
}
