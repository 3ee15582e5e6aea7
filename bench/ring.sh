#!/usr/bin/env bash
# records through one ring, uncontended and with producers on other threads
. "$(dirname "$0")/lib/frame.sh"

for _ in $(rounds 9); do
    for bytes in 64 512; do
        for producers in 0 1 4; do
            name="$producers + the consumer"
            record "records of $bytes bytes by number of producers, millions a second" "$name" \
                "$("$programs/ring" "$producers" "$bytes") / 1e6"
        done
    done
done
