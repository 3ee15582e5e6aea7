#!/usr/bin/env bash
# A clone's tarball builds in place and installs, and a bare -agentpath:libsampler.so then works.
. "$(dirname "$0")/../installed.sh"

git -c safe.directory='*' clone --quiet "file://$root" clone
(cd clone && autoreconf --install && ./configure && make dist) >dist.log 2>&1 || fail "$(tail dist.log)"
assert_lacks <(git -C clone status --porcelain) .

shield_system
mkdir source
tar -xzf clone/sampler-*.tar.gz -C source --strip-components=1
find /usr/local ! -type d | sort >before
(cd source && ./configure CFLAGS=-O0 && make -j "${JOBS:-1}" && make install) >make.log 2>&1 ||
    fail "$(tail make.log)"
mv source away

job_folder job
main_job sampler libsampler.so java

cd "$scratch"
mv away source
make -C source uninstall >uninstall.log
assert diff before <(find /usr/local ! -type d | sort)
