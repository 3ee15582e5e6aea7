# shellcheck shell=bash disable=SC2034
# Where the sources, the build and the JDK are, for tests and benchmarks.
#   SAMPLER_BUILD  the build folder; by default the current one if it is a build, else build/
#   SAMPLER_JDK    a JDK's folder, or the version of one that tools/jdks has installed;
#                  by default the JDK of the build

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
[[ -f config.status ]] && : "${SAMPLER_BUILD:=$PWD}"
build=$(realpath -m "${SAMPLER_BUILD:-$root/build}")
if [[ ! -f $build/config.status ]]; then
    echo "$build is not a build folder: run tools/check once, or set SAMPLER_BUILD" >&2
    exit 2
fi

jdk=${SAMPLER_JDK:-$(sed -n 's/^JAVA_HOME = //p' "$build/Makefile")}
[[ $jdk == */* ]] || jdk=$("$root/tools/jdks" "$jdk") || exit
export SAMPLER_BUILD=$build SAMPLER_JDK=$jdk

sampler=$build/sampler
agent=$build/libsampler.so
no_perf=$build/build-tests/programs/no-perf

jdk_major_version() {
    "$jdk/bin/java" -version 2>&1 | sed -nE 's/.* version "(1\.)?([0-9]+).*/\2/p'
}
