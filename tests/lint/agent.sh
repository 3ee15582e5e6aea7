#!/usr/bin/env bash
# The agent exports only its entry points, and brings few libraries into the JVM.
. "$(dirname "$0")/../harness.sh"
. "$root/tests/binaries.sh"

assert_agent_interface "$agent" 'libzstd|libxxhash'
