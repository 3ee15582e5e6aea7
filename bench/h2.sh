#!/usr/bin/env bash
# the cost at 1 ms to the H2 database, in memory, under joins and updates
. "$(dirname "$0")/lib/switching.sh"

[[ -f /usr/share/java/h2.jar ]] || missing libh2-java
CLASSPATH+=:/usr/share/java/h2.jar

work() {
    take_turn "$1" "$2"
    operations=${reply[1]}
}

for name in bare "${contenders[@]}"; do
    start_jvm "$name" "${steady_heap[@]}" Database
done
switched_cost 10 200
