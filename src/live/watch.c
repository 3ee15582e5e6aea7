#include "live/watch.h"

#include "base/time.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

static const int64_t end_patience_ns = 5 * SECOND;

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal)
{
    (void)signal;
    interrupted = true;
    alarm(end_patience_ns / SECOND + 2); /* our own reader may have stalled us in a write */
}

/* A second signal of the same kind ends the command at once. */
static void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool watch(struct feed *feed, struct watcher watcher, struct error *error)
{
    catch_interrupts();
    int64_t deadline_ns = INT64_MAX;
    for (int wait_ms; (wait_ms = watcher.step(watcher.context)) >= 0 && now_ns() < deadline_ns;) {
        struct pollfd watched[] = {{feed->socket, POLLIN, 0}, {watcher.input, POLLIN, 0}};
        poll(watched, COUNT_OF(watched), wait_ms);
        if (watched[1].revents & (POLLHUP | POLLERR)) /* the terminal is gone */
            break;
        if (interrupted && deadline_ns == INT64_MAX) {
            feed_finish(feed);
            deadline_ns = now_ns() + end_patience_ns;
        }
        enum feed_state state = watched[0].revents ? feed_read(feed, error) : FEED_OPEN;
        if (state != FEED_OPEN)
            return state == FEED_ENDED &&
                   (feed->closed ||
                    error_set(error, "the stream was cut short; the JVM may have been killed"));
    }
    return true;
}
