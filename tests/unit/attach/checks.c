#include "attach/checks.h"

#include "support/unit.h"

#include <unistd.h>

TEST(musl_is_refused_with_a_remedy)
{
    struct error error;
    struct target target = {.uid = geteuid(), .gid = getegid(), .has_jvm = true, .is_musl = true};
    ck_assert(!checks_pass(load_checks, &target, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "an image with glibc"));
}

TEST(a_program_that_only_maps_libjvm_has_not_started)
{
    struct error error;
    struct target target;
    ck_assert(target_read(getpid(), &target, &error));
    target.has_jvm = true;
    target.caught_signals = UINT64_MAX;
    ck_assert(!target_has_started(&target));
}
