#!/usr/bin/env bash
# Libraries without frame pointers, loaded late, have whole stacks and the best names there are.
. "$(dirname "$0")/../harness.sh"
need_tool objcopy

library=$build/build-tests/jni/libframeless.so
cp "$library" libplain.so
cp "$library" libdeleted.so
objcopy --strip-all "$library" libstripped.so

# link_debug_file NAME DEBUG_FILE: without a build id, only the checksum ties the two together.
link_debug_file() {
    objcopy --only-keep-debug "$library" "$2"
    objcopy --strip-all --remove-section=.note.gnu.build-id "--add-gnu-debuglink=$2" "$library" "$1"
}
mkdir .debug
link_debug_file liblinked.so .debug/liblinked.debug
link_debug_file libstale.so libstale.debug
objcopy --only-keep-debug "${library%.so}_twin.so" libstale.debug

profile frames.smp interval=1ms NativeFrames each ./lib{plain,deleted,stripped,linked,stale}.so
"$sampler" convert frames.smp --threads --format collapsed >stacks

# assert_chain LIBRARY CHAIN: of the samples in the function that calls the chain.
assert_chain() {
    local caller="^\[?$1.*;NativeFrames\.work;Java_NativeFrames_work;shop::Cart::total[^;]*"
    assert_between "$(share stacks "$caller;frameless_work;$2" "^\[?$1.*;NativeFrames\.work")" \
        60 100 "% of $1 with the whole chain"
}
unnamed() {
    echo "frameless_call;$1.so;$1.so;$1.so;$1.so"
}
named='frameless_call;first_wide;first_realigned;first_variable'
assert_chain libplain "$named;first_work"
assert_chain liblinked "$named;first_work"
assert_chain libstripped "$(unnamed libstripped)"
assert_chain libstale "$(unnamed libstale)"
assert_chain libdeleted "($named|$(unnamed libdeleted))"
assert_lacks stacks 'other_'

assert_between "$(share stacks 'Java_NativeFrames_work' '^\[?lib.*;NativeFrames\.work')" 80 100 \
    "% of native samples that reach the JNI function"
assert_matches stacks 'first_work;(__)?(libc_)?(malloc|free)'
assert_matches stacks \
    "NativeFrames\.callBack;Java_NativeFrames_callBack;$named;upcall;.*JavaCalls::call_helper.*;NativeFrames\.calledBack"
