#!/usr/bin/env bash
# A clone's tarball builds in place and installs, and a bare -agentpath:libsampler.so then works.
# It makes a Debian package too.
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

assert_complete /usr/local
job_folder job
main_job /usr/local libsampler.so java

cd "$scratch"
mv away source
make -C source uninstall >uninstall.log
assert diff before <(find /usr/local ! -type d | sort)

assert_status 0 make -C source deb
assert_status 0 dpkg --install source/sampler_*.deb
assert_status 0 "${as_nobody[@]}" /usr/bin/sampler doctor
