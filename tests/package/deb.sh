#!/usr/bin/env bash
# The Debian package installs, does the main job, and is removed without a trace.
. "$(dirname "$0")/../installed.sh"

rm -f "$build"/sampler_*.deb
assert_status 0 make -C "$build" deb
shield_system
assert_status 0 dpkg --install "$build"/sampler_*.deb
assert_matches <(dpkg-query --show --showformat="\${Depends}" sampler) 'libunwind8.*liburcu'
assert_lacks <(dpkg --verify sampler) .
assert_contains <(dpkg --listfiles sampler) /usr/share/man/man1/sampler.1.gz

job_folder job
main_job /usr/bin/sampler libsampler.so java

assert_status 0 dpkg --purge sampler
assert test ! -e /usr/bin/sampler -a ! -e /usr/lib/libsampler.so
