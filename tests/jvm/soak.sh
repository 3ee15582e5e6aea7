#!/usr/bin/env bash
# The short soak: every event at once against a JVM in turmoil, from its start and by attach.
. "$(dirname "$0")/../soaking.sh"

RANDOM=${SAMPLER_SEED:-1}
# Only on JDK 8 can an agent keep the JVM from using an archive of classes.
if ((jdk_version == 8)); then soak 1 G1+check+cds; else soak 1 G1+check; fi
soak 1 Parallel+attach+check
