#!/usr/bin/env bash
# The Debian package installs, does the main job, and is removed without a trace.
. "$(dirname "$0")/../installed.sh"

rm -f "$build"/sampler_*.deb
assert_status 0 make -C "$build" deb
shield_system
# Slim images tell dpkg to leave out manuals.
assert_status 0 dpkg --path-include='/usr/share/*' --install "$build"/sampler_*.deb
assert_matches <(dpkg-query --show --showformat="\${Depends}" sampler) 'libunwind8.*liburcu'
assert_lacks <(dpkg --verify sampler) .
assert_complete /usr
assert_matches /usr/share/doc/sampler/copyright libiberty
assert_agent_interface /usr/lib/libsampler.so 'libzstd|libxxhash'

job_folder job
main_job /usr libsampler.so java

assert_status 0 dpkg --purge sampler
assert test ! -e /usr/bin/sampler -a ! -e /usr/lib/libsampler.so
