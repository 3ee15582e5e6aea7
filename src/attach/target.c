#include "attach/target.h"

#include "attach/launch.h"
#include "attach/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

struct reading {
    struct target *target;
    long threads;
    char counters_path[PATH_MAX];
};

/* What follows "NAME:" and its tab, or NULL. */
static const char *value_of(const char *line, const char *name)
{
    size_t size = strlen(name);
    return strncmp(line, name, size) == 0 && line[size] == ':' && line[size + 1] ? line + size + 2
                                                                                 : NULL;
}

static unsigned long effective_id(const char *ids)
{
    return strtoul(ids + strcspn(ids, "\t"), NULL, 10);
}

static void read_status(void *context, const char *line)
{
    struct reading *reading = context;
    struct target *target = reading->target;
    const char *value = line + strcspn(line, "\t");
    if (value_of(line, "Name"))
        snprintf(target->program, sizeof target->program, "%s", value + 1);
    else if (value_of(line, "State"))
        target->state = value[1];
    else if (value_of(line, "Tgid"))
        target->pid = target->own_pid = (pid_t)strtol(value, NULL, 10);
    else if (value_of(line, "Uid"))
        target->uid = (uid_t)effective_id(value + 1);
    else if (value_of(line, "Gid"))
        target->gid = (gid_t)effective_id(value + 1);
    else if (value_of(line, "NStgid"))
        target->own_pid = (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
    else if (value_of(line, "Threads"))
        reading->threads = strtol(value, NULL, 10);
    else if (value_of(line, "SigCgt"))
        target->caught_signals = strtoull(value, NULL, 16);
    else if (value_of(line, "Seccomp"))
        target->filters_calls = value[1] != '0';
}

static void read_mapping(void *context, const char *line)
{
    struct reading *reading = context;
    struct target *target = reading->target;
    const char *file = strrchr(line, '/');
    const char *counters = file ? strstr(line, "/tmp/hsperfdata_") : NULL;
    if (counters && strtol(file + 1, NULL, 10) == target->own_pid)
        snprintf(reading->counters_path, sizeof reading->counters_path, "%s", counters);
    if (!file || !strstr(line, " r-xp "))
        return;
    target->has_jvm |= strstr(file, "/libjvm.so") == file;
    target->has_agent |= strstr(file, "/libsampler") == file;
    target->is_openj9 |= strstr(file, "/libj9vm") == file;
    target->is_musl |= strstr(file, "/ld-musl-") == file;
}

/* Container runtimes name a control group after the container's id, of 64 hexadecimal digits. */
static void read_group(void *context, const char *line)
{
    struct target *target = context;
    for (size_t digits = 0; *line; line += digits ? digits : 1) {
        digits = strspn(line, "0123456789abcdef");
        if (digits == 64)
            snprintf(target->container, sizeof target->container, "%.12s", line);
    }
}

static void read_launch(struct target *target, const char *counters_path)
{
    struct buffer bytes = {0};
    if (proc_read(target->pid, "environ", &bytes))
        launch_read_environment(target, buffer_string(&bytes), bytes.size);
    if (*counters_path &&
        proc_read_fd(proc_open_inside(target->pid, counters_path, O_RDONLY | O_NONBLOCK | O_NOCTTY),
                     &bytes))
        launch_read_counters(target, buffer_string(&bytes), bytes.size);
    if (proc_read(target->pid, "cmdline", &bytes))
        launch_read_command(target, buffer_string(&bytes), bytes.size);
    buffer_free(&bytes);
}

bool target_is_java(const struct target *target)
{
    return target->state != 'Z' && (target->has_jvm || strcmp(target->program, "java") == 0);
}

bool target_read(pid_t pid, struct target *target, struct error *error)
{
    struct reading reading = {target, 0, ""};
    *target = (struct target){0};
    if (!proc_lines(pid, "status", read_status, &reading) || target->pid <= 0)
        return error_set(error, "there is no process %d; sampler ps lists the JVMs", pid);
    snprintf(target->name, sizeof target->name, "%s", target->program);
    /* A JVM has several threads, and reading the map of every other process would be slow. */
    if (reading.threads > 1)
        target->hidden = !proc_lines(target->pid, "maps", read_mapping, &reading);
    if (target_is_java(target)) {
        read_launch(target, reading.counters_path);
        proc_lines(target->pid, "cgroup", read_group, target);
    }
    return true;
}
