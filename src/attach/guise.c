#include "attach/guise.h"

#include "attach/proc.h"
#include "protocol/message.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

struct call {
    const struct target *target;
    guised_action *action;
    void *context;
    struct error *error;
};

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
    bool done = change_user(call->target, call->error) &&
                call->action(call->target, call->context, call->error);
    return done ? argument : NULL;
}

bool guise_call(const struct target *target, guised_action *action, void *context,
                struct error *error)
{
    struct call call = {target, action, context, error};
    pthread_t thread;
    void *done = NULL;
    int problem = pthread_create(&thread, NULL, run_call, &call);
    if (problem)
        return error_set(error, "cannot start a thread: %s", strerror(problem));
    pthread_join(thread, &done);
    return done;
}

static bool join(const struct proc_path *space, int kind)
{
    int fd = open(space->text, O_RDONLY | O_CLOEXEC);
    bool joined = fd >= 0 && setns(fd, kind) == 0;
    if (fd >= 0)
        close(fd);
    return joined;
}

/* Whoever owns a rootless container has the right to its network from within its user namespace,
 * which only a process without threads can enter. Returns an errno. */
static int replace_inside(const struct proc_path *network, const struct proc_path *users, int fd)
{
    if (!join(network, CLONE_NEWNET) &&
        !(join(users, CLONE_NEWUSER) && join(network, CLONE_NEWNET)))
        return EPERM;
    int inside = socket_open();
    return inside >= 0 && dup3(inside, fd, O_CLOEXEC) >= 0 && close(inside) == 0 ? 0 : errno;
}

int guise_socket(const struct target *target, struct error *error)
{
    int fd = socket_open();
    int problem = fd < 0 ? errno : 0;
    if (!problem && !target->hidden && !proc_is_same(target->pid, "ns/net", "/proc/self/ns/net")) {
        struct proc_path network = proc_path(target->pid, "ns/net");
        struct proc_path users = proc_path(target->pid, "ns/user");
        int status = 0;
        pid_t child = (pid_t)syscall(SYS_clone, CLONE_FILES, NULL, NULL, NULL, NULL);
        if (child == 0)
            _exit(replace_inside(&network, &users, fd));
        bool ended = child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, __WCLONE)) == child;
        problem = ended ? WEXITSTATUS(status) : errno;
    }
    if (!problem)
        return fd;
    close(fd);
    error_set(error,
              "cannot open a socket in its network namespace: %s.\nRun this command as root on the "
              "host, or inside the container.",
              strerror(problem));
    return -1;
}
