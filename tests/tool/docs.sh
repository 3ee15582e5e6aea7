#!/usr/bin/env bash
# The commands of the manual and of --help run, from an installed copy, and give their output. A
# page's commands run in order, in a folder of their own, beside the service in docs/Shop.java. The
# test has its own processes, network and /tmp, so that it alone answers to "shop" and to port 9404.
#
# Every line of an indented block is a command, unless docs/not-run.txt says why not. They run as
# they stand, but for this:
#   - -d becomes 600ms, --delay and seconds= a second, and a time of day 500ms from the start;
#   - TARGET and 4211 become shop;
#   - top and stream get -d 600ms, and serve runs until the next serve or the end of the page.
namespaces=(--pid --net --kill-child --mount-proc)
. "$(dirname "$0")/../installed.sh"
. "$root/tests/tool/docs/pages.sh"
. "$root/tests/tool/docs/snippets.sh"

need_jdk 11
need_tool curl dot go ip promtool
shield_system
shield_tmp
ip link set lo up
assert_status 0 make -C "$build" install prefix=/usr/local
assert_equal "$(command -v sampler)" /usr/local/bin/sampler
export HOME=$scratch NO_PROXY='*' no_proxy='*' CLASSPATH=$scratch/given/app.jar
# A small young generation is collected often, and the other flags shorten a JVM's start.
export _JAVA_OPTIONS='-Xmn4m -XX:+UseSerialGC -XX:TieredStopAtLevel=1'
server=''

# The files that the manual takes for granted.
prepare_given() {
    mkdir classes given
    javac -cp /usr/local/share/java/sampler.jar -d classes "$root"/tests/tool/docs/*.java
    printf 'Main-Class: App\nClass-Path: /usr/local/share/java/sampler.jar\n' >manifest
    cd given
    jar cfm app.jar ../manifest -C ../classes .
    cp app.jar shop.jar
    sampler record -i 1ms --wall=10ms --lock --live --alloc=64k --trace com.acme.Shop.checkout:50ms \
        --follow 2 -o app.smp -- java -Dorders=24 App 2>/dev/null
    tee {before,after,main,branch,web-1,web-2}.smp <app.smp >/dev/null
    sampler convert app.smp -o flight.jfr
    sampler convert app.smp -o before.collapsed
    echo 'int shop(void) { return 0; }' | cc -g -shared -o libshop.so -x c -
    ln -s "$root"/{tools,tests,configure} .
    cd ..
}

is_excused() {
    local glob
    while read -r glob; do
        # shellcheck disable=SC2053
        [[ $1 != $glob ]] || { echo "$glob" >>"$scratch/excused" && return; }
    done <"$scratch/excuses"
    return 1
}

shorten() {
    sed -E 's/ -d [0-9]+[smhd]\b/ -d 600ms/; s/ --delay [0-9]+s\b/ --delay 1s/; s/\bseconds=[0-9]+/seconds=1/
        s/ [0-9]{2}:[0-9]{2}\b/ 500ms/; s/ (TARGET|4211)\b/ shop/
        / -d /!s/^sampler (top|stream) /&-d 600ms /' <<<"$1"
}

is_recording() { [[ $(sampler status shop) == *': running'* ]]; }

stop_server() {
    [[ -z $server ]] || { kill -INT "$server" && assert wait "$server"; }
    server=''
}

scrape() {
    curl -fs 127.0.0.1:9404/metrics >scraped && grep -q '^sampler_up 1' scraped && grep -q "$1" scraped
}

serve() {
    local wanted=^sampler_pool_cpu
    [[ $1 != *--trace* ]] || wanted=^sampler_method_duration_seconds_count
    stop_server
    spawn env --default-signal=INT bash -c "exec $1" 2>serve.log
    server=$pid
    wait_for scrape "$wanted"
    cat scraped >>"$scratch/scraped"
}

# Notices come in any stream, so the event that was asked for is looked for before any filter.
run_stream() {
    local event=cpu streamed=stdout
    [[ ! $1 =~ --event\ ([^ ,]+) ]] || event=${BASH_REMATCH[1]}
    [[ $1 != *' | '* ]] || streamed=streamed
    assert_status 0 timeout 60 bash -o pipefail -c "${1/ | / | tee streamed | }"
    assert_contains "$streamed" "{\"type\":\"$event\""
    assert test -s stdout
}

# What a command wrote is whole, and holds something of the program.
check_file() {
    case $1 in
    *.smp) assert_status 0 sampler report "$1" && assert_matches stdout ' in [1-9][0-9,]* samples?' ;;
    *.html) assert_contains "$1" '</html>' ;;
    *.svg) assert_contains "$1" '</svg>' ;;
    *) assert test -s "$1" ;;
    esac
}

written() {
    find . /var/log /tmp/orders -maxdepth 1 -type f -cnewer "$scratch/began" \
        ! -name stdout ! -name stderr ! -name '*.old' \
        \( ! -path '/var/log/*' -o -name '*.smp' \) 2>/dev/null || true
}

run_command() {
    local command file files
    is_excused "$1" && return
    command=$(shorten "$1")
    echo "$SECONDS s: $command"
    case $command in
    'sampler serve '*) serve "$command" && return ;;
    'sampler stream '*) run_stream "$command" && return ;;
    'sampler stop '* | 'sampler dump '*)
        is_recording || assert_status 0 sampler start shop -i 1ms --window 1m
        wait_for has_samples shop 5
        ;;
    esac
    touch "$scratch/began"
    assert_status 0 timeout 60 bash -o pipefail -c "$command"
    assert_lacks stderr 'matched no method|no samples|nothing was recorded'
    if [[ $command == 'sampler start '* ]]; then
        assert is_recording
        return
    fi
    mapfile -t files < <(written)
    [[ $command != *-agentpath* || $command == *idle* ]] || assert_contains <(echo "${files[*]}") .smp
    [[ -s stdout || ${#files[@]} != 0 || $command == tools/build ]] || fail "no output from: $command"
    # Beside a recording that runs, files change by themselves.
    is_recording || for file in "${files[@]}"; do check_file "$file"; done
}

# run_page NAME, with the commands on descriptor 3.
run_page() {
    local command
    echo "== $1"
    cp -a "$scratch/given" "$scratch/$1"
    cd "$scratch/$1"
    while read -r -u 3 command; do run_command "$command"; done
    stop_server
    ! is_recording || assert_status 0 sampler stop shop --all
}

sed '/^#/d; s/ # .*//' "$root/tests/tool/docs/not-run.txt" >excuses
prepare_given
spawn java com.acme.Shop >jvm.out 2>&1
wait_for_line jvm.out '^ready$'

for page in "${pages[@]}"; do
    [[ ${page##*/} == "${PAGE:-${page##*/}}" ]] || continue
    run_page "${page##*/}" 3< <(commands "$page")
    check_snippets "$page"
    stop_server
done
if [[ -z ${PAGE:-} ]]; then
    for verb in '' $(verbs); do
        assert test -n "$(examples ${verb:+"$verb"})"
        run_page "help-$verb" 3< <(examples ${verb:+"$verb"})
    done
    assert_lacks <(grep -vxFf "$scratch/excused" "$scratch/excuses" | sed 's/^/not in the manual: /') .
fi
cd / && umount --lazy /tmp
