#!/usr/bin/env bash
# A large JVM that forks under the fastest sampling gets its children, and they get nothing of ours.
. "$(dirname "$0")/../residents.sh"

# shellcheck disable=SC2016
inherited='readlink /proc/$$/fd/* | grep -Ev "^(pipe|$JAVA_HOME|/usr/lib/jvm)"
    grep -E "^Sig(Blk|Ign|Pnd)" /proc/$$/status; cat /proc/$$/timers; :'
flags=(-Xms512m -Xmx512m -XX:+AlwaysPreTouch Guests fork "$inherited")
run_java "${flags[@]}" 2>&1 | cat >expected
assert_contains expected "status 0"
profile fork.smp interval=100us,wall=1ms "${flags[@]}" 2>&1 | cat >actual
assert diff expected actual
assert_equal "$(info fork.smp .closed)" true
assert_matches <(stacks fork.smp) 'Guests.forks;Spin.cpuMillis'
