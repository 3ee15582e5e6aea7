#!/usr/bin/env bash
# configure names the package to install for whatever is missing.
. "$(dirname "$0")/../harness.sh"

# A copy, because configure refuses sources that are configured in place.
mkdir -p source/src/schema
cp -r "$root"/{configure,build-aux} source
cp "$root/src/schema/event.h" source/src/schema
configure() {
    assert_status 1 env "$@" source/configure --quiet --no-create --disable-dependency-tracking
}

configure JAVA_HOME=/nonexistent
assert_matches stderr 'JAVA_HOME.*/nonexistent'
assert_contains stderr default-jdk-headless

configure PKG_CONFIG_LIBDIR=/nonexistent PKG_CONFIG_PATH=
assert_matches stderr 'apt-get install.* libunwind-dev.* liburcu-dev.* libzstd-dev'
while read -r package; do
    assert_matches "$root/tools/packages" "^build $package( |$)"
done < <(sed -n 's/.*apt-get install //p' stderr | tr ' ' '\n')
