#!/usr/bin/env bash
# A class of Java 1.4, with subroutines and no stack maps, verifies and runs with probes in it.
. "$(dirname "$0")/../tracing.sh"

{
    printf '\xca\xfe\xba\xbe\x00\x00\x00\x30\x00\x08'
    printf '\x01\x00\x07Antique\x07\x00\x01\x01\x00\x10java/lang/Object\x07\x00\x03'
    printf '\x01\x00\x04main\x01\x00\x16([Ljava/lang/String;)V\x01\x00\x04%s' Code
    printf '\x00\x21\x00\x02\x00\x04\x00\x00\x00\x00\x00\x01' # the class, and one method
    printf '\x00\x09\x00\x05\x00\x06\x00\x01\x00\x07\x00\x00\x00\x16\x00\x01\x00\x02\x00\x00\x00\x0a'
    printf '\xa8\x00\x07\xa8\x00\x04\xb1\x4c\xa9\x01' # jsr, jsr, return, astore_1, ret
    printf '\x00\x00\x00\x00\x00\x00'
} >Antique.class

assert_status 0 profile antique.smp trace=Antique.main -cp . Antique
assert_lacks stderr .
read_calls antique.smp
assert_tree <<<'Antique.main 1 0'
