#!/usr/bin/env bash
# Maven builds and installs the same classes as make, a build under sampler record gives a profile,
# and the Javadoc is written without a warning.
. "$(dirname "$0")/../harness.sh"

assert_status 0 make -s -C "$build" javadoc
assert_lacks stderr .
assert_contains "$build/javadoc/sampler/EventStream.html" awaitTermination

need_tool mvn
plugins=org/apache/maven/plugins
[[ -d /usr/share/maven-repo/$plugins/maven-install-plugin ]] || missing "Maven's install plugin"
version=$("$sampler" --version | cut -d ' ' -f 2)

# Offline, Maven has only the distribution's plugins, in the distribution's versions.
cp -rs /usr/share/maven-repo repository
mkdir -p project/.mvn
cp -r "$root"/src/java/{pom.xml,MANIFEST.MF,sampler} project
cd project
printf '%s\n' --offline --batch-mode "-Dmaven.repo.local=$scratch/repository" >.mvn/maven.config
for plugin in $(printf '%s\n' "../repository/$plugins"/*/* | sort -V); do
    name=${plugin%/*}
    sed -i "/>${name##*/}</{n; s|<version>.*<|<version>${plugin##*/}<|}" pom.xml
done
export MAVEN_OPTS=-XX:TieredStopAtLevel=1

assert_status 0 "$sampler" record -o tests.html -- mvn test
assert_contains tests.html '</html>'
assert_matches stderr 'wrote tests\.html'
assert_status 0 mvn install
installed=../repository/sampler/sampler/$version/sampler-$version.jar
classes() { jar tf "$1" | grep '\.class$' | grep -v package-info | sort; }
assert diff <(classes "$installed") <(classes "$build/sampler.jar")
assert_contains <(javap -v -cp "$installed" sampler.Sampler) 'major version: 52'
