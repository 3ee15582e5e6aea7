/* What /proc tells about a process that may be a JVM. Its texts are the process's own, and may hold
 * any byte. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

struct target {
    pid_t pid, own_pid; /* in our pid namespace, and in its own */
    uid_t uid;
    gid_t gid;
    char state;              /* as ps shows it */
    uint64_t caught_signals; /* bit N - 1 for signal N */
    bool filters_calls;      /* seccomp */
    char program[16];
    char name[256]; /* -Dsampler.name, or the main class, module or jar */
    bool has_given_name;
    char version[32]; /* "" if unknown */
    char container[13];

    bool hidden; /* its memory map is closed to us, so the next four are unknown */
    bool has_jvm, has_agent, is_openj9, is_musl;
    bool has_counters; /* hsperfdata */
    bool attach_disabled, dynamic_agents_disabled, dynamic_agents_enabled, reduces_signals;
};

struct targets {
    struct target *items;
    size_t count, capacity;
};

bool target_read(pid_t pid, struct target *target, struct error *error);
/* It has a JVM, or is the java launcher and may be about to. */
bool target_is_java(const struct target *target);

/* All JVMs, by pid. */
bool targets_list(struct targets *targets, struct error *error);
/* By pid, or by name: the whole name, else its last part, else any part of it in any letter case.
 */
bool target_find(const char *text, struct target *target, struct error *error);
