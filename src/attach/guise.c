#include "attach/guise.h"

#include "attach/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct call {
    const struct target *target;
    bool joins_network;
    guised_action *action;
    void *context;
    struct error *error;
};

static bool join_network(const struct target *target, struct error *error)
{
    if (proc_is_same(target->pid, "ns/net", "/proc/self/ns/net") || target->hidden)
        return true;
    int fd = open(proc_path(target->pid, "ns/net").text, O_RDONLY | O_CLOEXEC);
    bool joined = (fd >= 0 && setns(fd, CLONE_NEWNET) == 0) ||
                  error_set(error,
                            "cannot enter its network namespace: %s.\nRun this command as root on "
                            "the host, or inside the container.",
                            strerror(errno));
    if (fd >= 0)
        close(fd);
    return joined;
}

/* The system calls change one thread, where libc's functions would change them all. */
static bool change_user(const struct target *target, struct error *error)
{
    if (geteuid() != 0 || (target->uid == 0 && target->gid == getegid()))
        return true;
    syscall(SYS_setgroups, 0, NULL);
    return (syscall(SYS_setresgid, -1, target->gid, -1) == 0 &&
            syscall(SYS_setresuid, -1, target->uid, -1) == 0) ||
           error_set(error, "cannot act as its user %u: %s.\nRun this command as that user.",
                     target->uid, strerror(errno));
}

static void *run_call(void *argument)
{
    const struct call *call = argument;
    bool done = (!call->joins_network || join_network(call->target, call->error)) &&
                change_user(call->target, call->error) &&
                call->action(call->target, call->context, call->error);
    return done ? argument : NULL;
}

bool guise_call(const struct target *target, bool joins_network, guised_action *action,
                void *context, struct error *error)
{
    struct call call = {target, joins_network, action, context, error};
    pthread_t thread;
    void *done = NULL;
    int problem = pthread_create(&thread, NULL, run_call, &call);
    if (problem)
        return error_set(error, "cannot start a thread: %s", strerror(problem));
    pthread_join(thread, &done);
    return done;
}
