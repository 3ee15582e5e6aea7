/* The profiler's own threads. Their CPU time shows in a profile as one frame: walking them would
 * have rules and symbols loaded for libraries that only we use. */
#pragma once

#include <stdbool.h>
#include <sys/prctl.h>

extern _Thread_local bool is_own_thread __attribute__((tls_model("initial-exec")));

/* The first call of each. */
static inline void own_thread_begins(const char *name)
{
    is_own_thread = true;
    prctl(PR_SET_NAME, name);
}
