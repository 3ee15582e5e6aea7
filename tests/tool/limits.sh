#!/usr/bin/env bash
# Input past each stated limit is refused by name, under a cap on memory and on time.
# shellcheck source=tests/residents.sh
. "$(dirname "$0")/../residents.sh"

# capped MEGABYTES COMMAND...: the cap on CPU time holds on a loaded machine too.
capped() {
    (ulimit -v $(($1 * 1024)) -t 10 && exec timeout 100 "${@:2}")
}

# assert_refused MEGABYTES CAUSE: of standard input.
assert_refused() {
    assert_status 1 capped "$1" "$sampler" info -
    assert_contains stderr "$2"
}

# repeat COUNT TEXT: the text has escapes, as for sed.
repeat() {
    head -c "$1" /dev/zero | LC_ALL=C sed "s/\x00/$2/g"
}

# big_endian BYTES NUMBER
big_endian() {
    printf '%b' "$(printf "%0$((2 * $1))x" "$2" | sed 's/../\\x&/g')"
}

excess=$build/build-tests/programs/write_excess
assert_refused 100 "64 MiB a block" < <("$excess" block && cat /dev/zero)
assert_refused 100 "64 MiB a block" < <("$excess" columns)
assert_refused 100 "16 MiB a text" < <("$excess" text)
assert_refused 100 "65536 frames a stack" < <("$excess" depth)
assert_refused 100 "4096 labels an event" < <("$excess" labels)
assert_refused 100 "8192 types of event" < <("$excess" types)
"$excess" segment >segment.smp
assert_refused 500 "256 MiB to decode a segment" <segment.smp
assert_refused 100 "out of memory" <segment.smp
assert_refused 100 "not a recording" </dev/zero

# jfr_header SIZE: of a chunk that starts with its metadata.
jfr_header() {
    local field
    printf 'FLR\0\0\2\0\0'
    for field in "$1" 0 68 0 0 0 1000000000; do big_endian 8 "$field"; done
    printf '\0\0\0\1'
}

# jfr_event: standard input is the event's body. Its size takes four bytes.
jfr_event() {
    cat >body
    local size=$(($(stat -c %s body) + 4))
    big_endian 4 $((0x80808000 | (size & 127) << 24 | (size >> 7 & 127) << 16 |
        (size >> 14 & 127) << 8 | size >> 21))
    cat body
}

# jfr_chunk METADATA [EVENTS]: the strings of the metadata are: class, field, id and 9.
jfr_chunk() {
    { printf '\0\0\0\0\4\3\5class\3\5field\3\2id\3\0019' && cat "$1"; } | jfr_event >events
    (($# == 1)) || jfr_event <"$2" >>events
    jfr_header $((68 + $(stat -c %s events)))
    cat events
}

assert_refused 100 "limit of 2000 MiB" < <(jfr_header $((1 << 40)) && cat /dev/zero)
assert_refused 100 "16 MiB of metadata" < <(jfr_chunk <(head -c 17M /dev/zero))
assert_refused 100 "16 levels of nesting" < <(jfr_chunk <(repeat 1M '\x02\x00\x01'))
assert_refused 100 "65,536 types" < <(jfr_chunk <(printf '\2\0\200\200\100' && head -c 3M /dev/zero))
# A type that has itself as a field, and one constant of it.
assert_refused 100 "16 levels of nesting" \
    < <(jfr_chunk <(printf '\0\1\2\3\1\1\1\0\3\0') <(printf '\1\0\0\0\0\1\11\1\1'))

assert_refused 100 "line 1 passes the limit of 16 MiB" < <(tr '\0' a </dev/zero)
assert_refused 100 "line 1 passes the limit of 65536 frames" < <(repeat 1M 'a;' && echo ' 1')
head -c 15M /dev/zero | tr '\0' a >name
assert_refused 1300 "limit of 1024 MiB" < <(for i in {1..100}; do cat name - <<<"$i 1" || break; done)

# gzip is read as a stream, so an endless one meets the same limits.
assert_refused 100 "limit of 16 MiB" < <(tr '\0' a </dev/zero | gzip -1)
assert_refused 100 "not a recording" < <(gzip -1 </dev/zero)
assert_refused 100 "not a recording" < <(echo 'a 1' | gzip | gzip)
assert_refused 100 "gzip data is cut or damaged" < <(seq -f 'a%g 1' 1000 | gzip | head -c 1000)

# Each part of this symbol names the one before twice, which makes 2^30 of them.
symbol=_Z1fI1A1BIS0_S0_E
for part in {2..9} {A..V}; do symbol+="S1_IS${part}_S${part}_E"; done
assert_status 0 capped 100 "$sampler" convert - <<<"${symbol}Evv 1"
assert_contains stdout "${symbol}Evv 1"

{ repeat 2000 a && echo ' 1'; } >long.folded
assert_status 0 capped 100 "$sampler" convert long.folded --include "$(repeat 1000 '*a')*b"
assert_contains stderr "no samples match"
for selector in include exclude thread label event from; do
    assert_status 2 capped 100 "$sampler" convert long.folded "--$selector" "k=$(repeat 50000 '*a')"
    assert_contains stderr "--$selector is too long: the limit is 4096 bytes"
done

# The rest is read inside a JVM, which reserves far more address space than it uses.
export MALLOC_ARENA_MAX=1
java+=(-Xmx32m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:CompressedClassSpaceSize=32m)
jvm_megabytes=1500

# assert_options_refused OPTIONS CAUSE
assert_options_refused() {
    assert_status 1 capped "$jvm_megabytes" "${java[@]}" "-agentpath:$agent=$1" Hello
    assert_contains stderr "$2"
}
assert_options_refused "$(repeat 20000 wall,)" "the limit is 32768 bytes"
assert_options_refused "file=$(repeat 5000 a)" "the limit is 4095 bytes"
assert_options_refused "$(seq -s , -f 'trace=A.m%g' 1000)" "the limit is 4095 bytes"
assert_options_refused "trace=$(repeat 600 a)" "at most 511 bytes"

# A class with an empty main method, and the annotation Marked, whose value is a million arrays deep.
{
    printf '\xca\xfe\xba\xbe\0\0\0\x34\0\13\1\0\4Deep\7\0\1\1\0\20java/lang/Object\7\0\3\1\0\4main'
    printf '\1\0\26([Ljava/lang/String;)V\1\0\4Code\1\0\33RuntimeInvisibleAnnotations\1\0\10LMarked;'
    printf '\1\0\5value\0\41\0\2\0\4\0\0\0\0\0\1\0\11\0\5\0\6\0\1\0\7\0\0\0\15\0\0\0\1\0\0\0\1\xb1\0\0\0\0'
    printf '\0\1\0\10' && big_endian 4 $((8 + 3 * (1 << 20) + 3))
    printf '\0\1\0\11\0\1\0\12' && repeat 1M '[\x00\x01' && printf '[\0\0'
} >Deep.class
assert capped "$jvm_megabytes" "${java[@]}" "-agentpath:$agent=trace=@Marked,file=deep.smp" -cp . Deep
assert_equal "$("$sampler" calls deep.smp --json | jq -c '.methods[] | [.method, .calls]')" '["Deep.main",1]'

# A sparse library whose symbol table claims four billion entries keeps its exported names.
need_tool readelf
cp "$build/build-tests/jni/libframeless.so" libhuge.so
sections=$(readelf -h libhuge.so | awk '/Start of section headers/ { print $5 }')
table=$(readelf -SW libhuge.so | sed -n 's/^ *\[ *\([0-9]*\)\] .symtab .*/\1/p')
printf '\0\0\0\0\30' | dd of=libhuge.so bs=1 seek=$((sections + 64 * table + 32)) conv=notrunc status=none
truncate -s 100G libhuge.so
assert capped "$jvm_megabytes" "${java[@]}" "-agentpath:$agent=interval=1ms,file=huge.smp" \
    NativeFrames each ./libhuge.so
assert_contains <(stacks huge.smp) 'frameless_call;libhuge.so'

ulimit -v $((jvm_megabytes * 1024))
resident "-agentpath:$agent=idle" Resident
inodes=$(find "/proc/$pid/fd" -lname 'socket:*' -printf '%l\n' | tr -dc '0-9\n')
socket=$(grep -wF "$inodes" /proc/net/unix | grep -om1 "@sampler/$pid/.*")
assert_contains <(timeout 60 "$build/build-tests/programs/ask-status" "$socket" 4000000000) \
    "the limit is 1048576 bytes"
assert "$sampler" status "$pid"
