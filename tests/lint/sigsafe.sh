#!/usr/bin/env bash
# Code that may run in a signal handler calls only what is allowed, has no thread-local variable
# that could allocate, and has small stack frames. The fixtures show that each check can fail.
. "$(dirname "$0")/../harness.sh"

max_frame_bytes=1024
compile=$(make --silent --no-print-directory -C "$build" print-compile)

# hazards SOURCE...: compiles them as the build does, and prints a line for each hazard.
hazards() {
    local objects source number=0
    objects=$(mktemp -d -p "$scratch")
    for source; do
        (cd "$build" && sh -c "$compile"' "$@"' - -fno-lto -fstack-usage -c \
            -o "$objects/$number.o" "$source")
        number=$((number + 1))
    done
    ld -r -o "$objects/all" "$objects"/*.o
    nm --undefined-only "$objects/all" | awk '
        NR == FNR { allowed[$0]; next }
        !($2 in allowed) { print "uses " $2 }' "$root/tests/lint/sigsafe-allowed.txt" -
    readelf --relocs --wide "$objects/all" | awk '/TLS(GD|LD|DESC)/ { print "dynamic TLS: " $5 }'
    awk -F '\t' -v "limit=$max_frame_bytes" '
        $2 > limit || $3 == "dynamic" { print "large frame: " $0 }' "$objects"/*.su
}

mapfile -t sources < <(find "$root/src/sigsafe" -name '*.c')
hazards "${sources[@]}" >found
assert_lacks found .

hazards "$root/tests/lint/unsafe.c" >found
assert_matches found '^uses malloc$'
assert_matches found '^dynamic TLS: .*calls'
assert_matches found '^large frame: .*fixed_array'
assert_matches found '^large frame: .*variable_array'
