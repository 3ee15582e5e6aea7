/* Recordings that last only while someone reads them. */
#include "agent/control/control.h"

#include "agent/background.h"
#include "agent/recording/roster.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct subscription {
    uint32_t id;
    int fd;
    struct sink *sink;
};

static bool begin(struct subscription *subscription, const struct options *options,
                  bool (*accept)(int fd), struct error *error)
{
    struct outlet *outlet = socket_outlet_new(subscription->fd, options->window_ns ? NULL : accept);
    if (!outlet)
        return error_set(error, "out of memory");
    subscription->sink =
        sink_new((struct sink_plan){outlet, options->window_ns, .failed = roster_wake}, error);
    if (!subscription->sink)
        return false;
    struct recording *recording = recording_new(options, sink_hold(subscription->sink));
    roster_lock();
    if (!recording)
        error_set(error, "out of memory");
    bool begun = recording && roster_add(recording, error);
    subscription->id = begun ? recording->id : 0;
    /* A window sends nothing until it ends, which the roster's lock holds off. */
    if (begun && accept && options->window_ns)
        accept(subscription->fd);
    roster_unlock();
    if (!begun) {
        sink_await_end(subscription->sink);
        sink_release(subscription->sink);
    }
    return begun;
}

static void end(const struct subscription *subscription)
{
    roster_lock();
    struct recording *recording = roster_first();
    while (recording && recording->id != subscription->id)
        recording = recording->next;
    if (recording)
        roster_remove(recording, NULL);
    roster_unlock();
    sink_await_end(subscription->sink);
    sink_release(subscription->sink);
}

/* The socket hangs up when the subscriber has had enough or dies, and after the last block. */
static void await_hang_up(int fd)
{
    while (poll(&(struct pollfd){fd, POLLRDHUP, 0}, 1, -1) < 0 && errno == EINTR)
        continue;
}

bool control_serve(const struct options *options, int fd, bool (*accept)(int fd),
                   struct error *error)
{
    struct subscription subscription = {.fd = fd};
    if (!begin(&subscription, options, accept, error))
        return false;
    await_hang_up(fd);
    end(&subscription);
    return true;
}

static void *watch(void *argument)
{
    struct subscription *subscription = argument;
    await_hang_up(subscription->fd);
    end(subscription);
    close(subscription->fd);
    free(subscription);
    return NULL;
}

int control_subscribe(const struct options *options, struct error *error)
{
    int ends[2];
    if (options_rotate(options)) {
        error_set(error, "rotate is for recordings in files");
        return -1;
    }
    struct subscription *subscription = malloc(sizeof *subscription);
    if (!subscription || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
        error_set(error, "cannot open a stream: %s", strerror(errno));
        free(subscription);
        return -1;
    }
    subscription->fd = ends[0];
    bool begun = begin(subscription, options, NULL, error);
    if (begun && background_start("sampler-client", watch, subscription, error))
        return ends[1];
    close(ends[1]);
    if (begun)
        end(subscription);
    close(ends[0]);
    free(subscription);
    return -1;
}
