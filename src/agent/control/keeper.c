#include "agent/control/keeper.h"

#include "agent/background.h"
#include "agent/control/session.h"
#include "agent/recording/roster.h"
#include "base/time.h"
#include "protocol/message.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/random.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    WAITING_CLIENTS = 64
};

static int listener = -1;
static int alarm_fd = -1;

/* An abstract socket needs no writable folder, and neither outlives the JVM nor falls to a cleaner
 * of /tmp. The random part keeps others from taking its name first. */
bool keeper_listen(struct error *error)
{
    uint64_t random = (uint64_t)now_ns();
    char name[64];
    struct sockaddr_un address;
    syscall(SYS_getrandom, &random, sizeof random, GRND_NONBLOCK);
    snprintf(name, sizeof name, CONTROL_SOCKET_PREFIX "%d/%016" PRIx64, getpid(), random);
    socklen_t size = socket_abstract_address(&address, name);
    listener = socket_open();
    if (listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
        listen(listener, WAITING_CLIENTS) == 0)
        return true;
    error_set(error, "cannot open the control socket: %s; commands cannot reach this JVM",
              strerror(errno));
    keeper_give_up();
    return false;
}

void keeper_give_up(void)
{
    close(listener);
    listener = -1;
}

static void accept_client(void)
{
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (fd >= 0)
        session_start(fd);
    else if (errno == EBADF || errno == ENOTSOCK || errno == EINVAL)
        listener = -1; /* the application has closed it */
    else if (errno != EAGAIN)
        poll(NULL, 0, 100); /* out of descriptors: the client stays in the queue */
}

static void *run_keeper(void *unused)
{
    for (;;) {
        int64_t wait_ns = roster_maintain();
        struct timespec wait = timespec_of(wait_ns);
        struct pollfd watched[] = {{listener, POLLIN, 0}, {alarm_fd, POLLIN, 0}};
        ppoll(watched, COUNT_OF(watched), wait_ns == INT64_MAX ? NULL : &wait, NULL);
        if (watched[0].revents)
            accept_client();
        if (watched[1].revents && eventfd_read(alarm_fd, &(eventfd_t){0}) && errno != EAGAIN)
            return unused;
    }
}

bool keeper_start(struct error *error)
{
    alarm_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (alarm_fd < 0)
        return error_set(error, "cannot open an event descriptor: %s", strerror(errno));
    return background_start("sampler-keeper", run_keeper, NULL, error);
}

void keeper_wake(void)
{
    eventfd_write(alarm_fd, 1);
}
