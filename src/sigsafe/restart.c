#include "sigsafe/restart.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef SYS_io_uring_enter /* older headers lack these */
#define SYS_io_uring_enter 426
#endif
#ifndef SYS_epoll_pwait2
#define SYS_epoll_pwait2 441
#endif

/* The calls that signal(7) lists as never restarted; the socket ones only with a timeout set. */
static const short waits[] = {SYS_poll,
                              SYS_ppoll,
                              SYS_select,
                              SYS_pselect6,
                              SYS_epoll_wait,
                              SYS_epoll_pwait,
                              SYS_epoll_pwait2,
                              SYS_nanosleep,
                              SYS_clock_nanosleep,
                              SYS_futex,
                              SYS_pause,
                              SYS_rt_sigsuspend,
                              SYS_rt_sigtimedwait,
                              SYS_msgrcv,
                              SYS_msgsnd,
                              SYS_semop,
                              SYS_semtimedop,
                              SYS_io_getevents,
                              SYS_io_uring_enter,
                              SYS_read,
                              SYS_readv,
                              SYS_write,
                              SYS_writev,
                              SYS_accept,
                              SYS_accept4,
                              SYS_connect,
                              SYS_recvfrom,
                              SYS_recvmsg,
                              SYS_recvmmsg,
                              SYS_sendto,
                              SYS_sendmsg,
                              SYS_sendmmsg,
                              -1};

bool restart_is_exact(const struct system_call *call)
{
    const uint64_t *arguments = call->arguments;
    switch (call->number) {
    case SYS_futex:
        return (arguments[1] & FUTEX_CMD_MASK) != FUTEX_WAIT || !arguments[3];
    case SYS_clock_nanosleep:
        return arguments[1] & TIMER_ABSTIME || arguments[2] == arguments[3];
    case SYS_nanosleep:
        return arguments[0] == arguments[1];
    case SYS_poll:
        return (int)arguments[2] < 0;
    case SYS_epoll_wait:
    case SYS_epoll_pwait:
        return (int)arguments[3] < 0;
    case SYS_select: /* these three write the time that is left back to their argument */
    case SYS_pselect6:
    case SYS_ppoll:
    case SYS_pause:
    case SYS_rt_sigsuspend:
        return true;
    default:
        return false;
    }
}

enum restart restart_wait(ucontext_t *context, int own_signal)
{
    /* The handler runs with other signals blocked, so one that is due shows as pending. */
    uint64_t pending = 0, blocked = *(const uint64_t *)&context->uc_sigmask;
    syscall(SYS_rt_sigpending, &pending, sizeof pending);
    if (pending & ~blocked & ~(UINT64_C(1) << (own_signal - 1)))
        return RESTART_EXACT;

    struct system_call call;
    if (!system_call_identify(context, waits, &call))
        return RESTART_FAILED;
    system_call_restart(context, call.number);
    return restart_is_exact(&call) ? RESTART_EXACT : RESTART_LATE;
}
