#include "attach/checks.h"

#include "attach/hotspot.h"
#include "attach/libraries.h"
#include "attach/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum vm_thread {
    VM_THREAD = 1,
    SERVICE_THREAD = 2,
    PERIODIC_THREAD = 4,
    SIGNAL_DISPATCHER = 8,
    ALL_VM_THREADS = 15
};

/* They are among the oldest, so the search ends early however many threads there are. */
static unsigned find_vm_threads(const struct target *target)
{
    static const char *const names[] = {"VM Thread\n", "Service Thread\n", "VM Periodic Tas\n",
                                        "Signal Dispatch\n"};
    struct buffer name = {0};
    unsigned found = 0;
    DIR *threads = opendir(proc_path(target->pid, "task").text);
    for (const struct dirent *each;
         threads && found != ALL_VM_THREADS && (each = readdir(threads));) {
        char path[sizeof each->d_name + sizeof "task//comm"];
        snprintf(path, sizeof path, "task/%s/comm", each->d_name);
        proc_read(target->pid, path, &name);
        for (size_t i = 0; i < COUNT_OF(names); i++)
            found |= (unsigned)(strcmp(buffer_string(&name), names[i]) == 0) << i;
    }
    if (threads)
        closedir(threads);
    buffer_free(&name);
    return found;
}

static bool catches(const struct target *target, int signal)
{
    return target->caught_signals >> (signal - 1) & 1;
}

/* Early updates of JDK 8 do not name their threads, and catch these signals only once started.
 * Later JVMs catch SIGQUIT from the beginning, but SIGTERM only after their VM thread runs. */
bool target_has_started(const struct target *target)
{
    unsigned threads = target->has_jvm ? find_vm_threads(target) : 0;
    if (threads)
        return threads & SERVICE_THREAD && threads & PERIODIC_THREAD;
    return target->has_jvm && (target->has_counters || strcmp(target->program, "java") == 0) &&
           catches(target, SIGQUIT) && catches(target, SIGTERM);
}

bool target_handles_quit(const struct target *target)
{
    unsigned threads = find_vm_threads(target);
    return catches(target, SIGQUIT) && (!threads || threads & SIGNAL_DISPATCHER);
}

static bool restart_with_agent(const char *cause, struct error *error)
{
    char path[PATH_MAX];
    return libraries_find_agent(path, error) &&
           error_set(error, "%s.\nRestart it with -agentpath:%s=idle, then run this command again.",
                     cause, path);
}

static bool is_ours(const struct target *target, struct error *error)
{
    if (geteuid() == 0 || geteuid() == target->uid)
        return true;
    const struct passwd *user = getpwuid(target->uid);
    char id[16];
    snprintf(id, sizeof id, "#%u", target->uid);
    return error_set(error,
                     "it belongs to another user, %s.\nRun this command as that user, or "
                     "with sudo.",
                     user ? user->pw_name : id);
}

static bool is_jvm(const struct target *target, struct error *error)
{
    if (target->state == 'Z')
        return error_set(error, "it has exited.\nsampler ps lists the JVMs that run.");
    if (!target_is_java(target) && !target->hidden)
        return error_set(error, "it is not a JVM, but %s.\nsampler ps lists the JVMs.",
                         target->program);
    return !target->is_openj9 ||
           error_set(error, "it runs OpenJ9.\nSampler needs a HotSpot JVM, such as OpenJDK's.");
}

static bool is_running(const struct target *target, struct error *error)
{
    if (target->state == 't')
        return error_set(error, "a debugger has stopped it.\nLet it continue there.");
    return target->state != 'T' ||
           error_set(error, "it is stopped.\nLet it continue with kill -CONT %d.", target->pid);
}

static bool is_visible(const struct target *target, struct error *error)
{
    if (target->hidden)
        return error_set(error,
                         "its files in /proc are closed to us.\nRun this command as root; in "
                         "a container, add the capability SYS_PTRACE.");
    return geteuid() == 0 || getegid() == target->gid ||
           error_set(error,
                     "it runs with the group %u, and accepts no other.\nRun this command "
                     "with that group, or with sudo.",
                     target->gid);
}

static bool has_glibc(const struct target *target, struct error *error)
{
    return !target->is_musl ||
           error_set(error, "it runs on musl, and the agent is built for glibc.\nRun the "
                            "application in an image with glibc, such as Debian's.");
}

static bool has_started(const struct target *target, struct error *error)
{
    return target_has_started(target) ||
           error_set(error, "it is still starting, and a signal could kill it.\nTry again in a "
                            "moment, or profile its start with sampler record -- java ...");
}

static bool allows_attach(const struct target *target, struct error *error)
{
    if (target->attach_disabled)
        return restart_with_agent("it was started with -XX:+DisableAttachMechanism", error);
    return !target->dynamic_agents_disabled ||
           restart_with_agent("it was started with -XX:-EnableDynamicAgentLoading", error);
}

static bool has_tmp(const struct target *target, struct error *error)
{
    struct statvfs mount;
    int fd = proc_open_inside(target->pid, "/tmp", O_PATH | O_DIRECTORY);
    if (fd < 0 && errno == EACCES)
        return is_visible(&(struct target){.hidden = true}, error);
    if (fd < 0)
        return restart_with_agent("its /tmp, where it would listen, is missing or is a link",
                                  error);
    bool writable = fstatvfs(fd, &mount) == 0 && !(mount.f_flag & ST_RDONLY);
    close(fd);
    return writable || restart_with_agent("its /tmp, where it would listen, is read-only", error);
}

static bool can_be_woken(const struct target *target, struct error *error)
{
    if (hotspot_listens(target))
        return true;
    if (target->reduces_signals)
        return restart_with_agent("its attach socket in /tmp was deleted, and with -Xrs the signal "
                                  "that asks for a new one would kill it",
                                  error);
    return target_handles_quit(target) ||
           restart_with_agent("it does not handle SIGQUIT, so asking it to listen could kill it",
                              error);
}

const struct check contact_checks[] = {{"it is a HotSpot JVM", is_jvm},
                                       {"we are its user, or root", is_ours},
                                       {"it is not stopped", is_running},
                                       {0}};

const struct check load_checks[] = {{"we can look into it", is_visible},
                                    {"it runs on glibc", has_glibc},
                                    {"it has finished starting", has_started},
                                    {"it allows attach and dynamic agents", allows_attach},
                                    {"it has a /tmp to listen in", has_tmp},
                                    {"it listens, or can safely be asked to", can_be_woken},
                                    {0}};

bool checks_pass(const struct check *checks, const struct target *target, struct error *error)
{
    for (; checks->passes; checks++)
        if (!checks->passes(target, error))
            return false;
    return true;
}
