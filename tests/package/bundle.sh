#!/usr/bin/env bash
# The portable bundle needs glibc 2.17 and nothing else, and works in a root that holds only that
# glibc and a JDK.
. "$(dirname "$0")/../installed.sh"

rm -f "$build"/sampler-*-linux-x86_64.tar.gz
assert_status 0 make -C "$build" bundle
shield_system
system=$private/system bundle=$private/system/opt/sampler
mkdir -p "$bundle" "$system"/{proc,jdk,lib64}
tar -xzf "$build"/sampler-*-linux-x86_64.tar.gz -C "$bundle" --strip-components=1

assert_complete "$bundle"
assert_agent_interface "$bundle/lib/libsampler.so"
for file in "$bundle"/bin/* "$bundle"/lib/*; do
    newest=$(readelf --version-info "$file" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
    assert_between "$(cut -d . -f 2 <<<"$newest")" 0 17 "glibc's minor version for ${file##*/}"
    assert_lacks <(readelf --dynamic "$file" | grep 'PATH)') '(\[|:)/'
done
# A new library belongs in both lists. Those without a file in lib/ are linked in.
libraries=(lib{event-2.1,jansson,lzma,ncursesw,sampler,tinfow,unwind{-x86_64,},urcu-{cds,common,mb}})
assert_equal "$(cd "$bundle/lib" && echo * | sed -E 's/\.so[.0-9]*//g')" "${libraries[*]}"
for package in jansson libevent libiberty liblzma libunwind liburcu ncurses sampler xxhash zlib \
    zstd-static; do
    assert test -n "$(find "$bundle/share/licenses/$package" -size +0 -name '[LC]*')"
done

old_glibc=$("$root/packaging/toolchain")/x86_64-conda-linux-gnu/sysroot/lib64
cp -L "$old_glibc"/{ld-linux-x86-64.so.2,lib{c,m}.so.6,libdl.so.2,libpthread.so.0,librt.so.1} \
    "$system/lib64"
# JDK 8 from conda-forge is the one that itself needs nothing but glibc.
mount --bind -o ro "$("$root/tools/jdks" 8)" "$system/jdk"
mount -t proc proc "$system/proc"
mkdir -m 1777 "$system/tmp"

job_folder "$system/job"
as_nobody=(unshare "--root=$system" --wd=/job --setuid=65534 --setgid=65534)
main_job /opt/sampler /opt/sampler/lib/libsampler.so /jdk/bin/java
