# shellcheck shell=bash
# What a built library or program offers and needs.

needed_libraries() {
    readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

# assert_agent_interface AGENT [PATTERN of further libraries that it may need]
assert_agent_interface() {
    nm --dynamic --defined-only "$1" | awk '$2 != "A" { print $3 }' >exports
    assert_matches exports '^Agent_OnLoad(@|$)'
    assert_matches exports '^Agent_OnAttach(@|$)'
    assert_lacks <(grep -Ev '^(Agent_On|JNI_On|Java_|sampler_)' exports) .
    # Beside the header's functions there is one by which a second copy finds the first.
    assert diff <(grep -o '^sampler_[a-z_]*' exports | grep -vx sampler_active_entry | sort) \
        <(sed -En 's/^[a-z].* (sampler_[a-z_]+)\(.*/\1/p' "${root:?}"/include/sampler/*.h | sort)

    local glibc='ld-linux-x86-64|lib(c|dl|m|pthread|rt)'
    local allowed="^($glibc|liblzma|libunwind(-x86_64)?|liburcu-[a-z]+${2:+|$2})\.so"
    assert_lacks <(needed_libraries "$1" | grep -Ev "$allowed") .

    # The agent never ends its host or writes to its standard output.
    nm --dynamic --undefined-only "$1" >imports
    assert_lacks imports ' (abort|exit|errx?|__assert_fail|stdout|(__)?printf(_chk)?|puts)(@|$)'
    assert_lacks imports ' setitimer(@|$)'

    # Lazy binding would run the dynamic linker in a signal handler, and unloading would leave
    # the handler dangling.
    assert_matches <(readelf --dynamic "$1") 'FLAGS_1.* NOW'
    assert_matches <(readelf --dynamic "$1") 'FLAGS_1.* NODELETE'
    assert_matches <(readelf --program-headers --wide "$1") 'GNU_STACK.* RW '
}
