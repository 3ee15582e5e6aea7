#!/usr/bin/env bash
# Libraries with thread-local storage that keep replacing each other harm nothing, and do not get
# each other's names.
. "$(dirname "$0")/../harness.sh"

libraries=("$build"/build-tests/jni/libframeless{,_twin}.so)
profile storm.smp interval=1ms NativeFrames storm "${libraries[@]}"
"$sampler" convert storm.smp --threads --format collapsed | grep -v '\[unsampled\]' >stacks
grep '^\[storm' stacks >storm
grep '^\[calm' stacks >calm

assert_between "$(share storm 'NativeFrames\.(first|other)')" 90 100 "% with Java callers"
assert_between "$(share storm 'NativeFrames\.first;.*;other_|NativeFrames\.other;.*;first_')" 0 1 \
    "% with the other library's names"
assert_between "$(share calm 'frameless_call;other_wide;other_realigned')" 30 100 \
    "% with whole stacks afterwards"
