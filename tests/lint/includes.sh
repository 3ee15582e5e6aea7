#!/usr/bin/env bash
# Includes point one way: between folders as layers.txt says, and never in a circle among files.
. "$(dirname "$0")/../harness.sh"

# includes TREE: a line of "includer included" for each include of a header under src.
includes() {
    (cd "$1" && grep -rE --include='*.[ch]' '^#include ".*/' src tools) |
        sed -E 's,^(tools/[^:]*:#include ")\.\./([a-z]),\1tools/\2,' |
        sed -E 's/^src\///; s/:#include "([^"]*)".*/ \1/'
}

wrong_way() {
    awk 'NR == FNR {
             if (/^#/) next
             for (i = 2; i <= NF; i++) if ($i in known) allowed[$1, $i]
             known[$1]
             next
         }
         { split($1, from, "/"); split($2, to, "/") }
         from[1] != to[1] && !((from[1], to[1]) in allowed) { print $1 " includes " $2 }
        ' "$root/tests/lint/layers.txt" "$1"
}

includes "$root" >edges
assert_contains edges 'schema/catalog.h base/intern.h'
assert_lacks <(wrong_way edges) .
assert_status 0 tsort edges

mkdir -p bad/{src/{base,agent},tools}
echo '#include "agent/b.h"' >bad/src/base/a.h
echo '#include "base/a.h"' >bad/src/agent/b.h
includes bad >edges
assert_equal "$(wrong_way edges)" 'base/a.h includes agent/b.h'
assert_status 1 tsort edges
