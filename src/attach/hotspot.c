#include "attach/hotspot.h"

#include "attach/guise.h"
#include "attach/libraries.h"
#include "attach/proc.h"
#include "base/time.h"
#include "protocol/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define LISTEN_PATIENCE_NS (10 * SECOND)
#define REPLY_PATIENCE_NS (30 * SECOND)

enum {
    REPLY_MAX_BYTES = 4096
};

struct load {
    int tmp;
    struct libraries libraries;
    struct delivery delivery;
};

/* Waits a little, and longer each time. False once the patience is used up. */
static bool pause_since(int64_t start_ns, int64_t patience_ns)
{
    int64_t waited_ns = now_ns() - start_ns;
    struct timespec pause = timespec_of(MIN(100 * MICROSECOND + waited_ns / 8, 50 * MILLISECOND));
    nanosleep(&pause, NULL);
    return waited_ns < patience_ns;
}

/* The socket itself, and not whatever a link there may name; or -1. */
static int open_socket_file(const struct target *target, int tmp)
{
    char name[32];
    struct stat file;
    snprintf(name, sizeof name, ".java_pid%d", target->own_pid);
    int fd = openat(tmp, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || (fstat(fd, &file) == 0 && S_ISSOCK(file.st_mode) && file.st_uid == target->uid))
        return fd;
    close(fd);
    return -1;
}

/* -1 unless it is the target that listens: a JVM that was killed leaves its socket behind. */
static int connect_jvm(const struct target *target, int tmp)
{
    int file = open_socket_file(target, tmp);
    if (file < 0)
        return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/thread-self/fd/%d", file);
    int fd = socket_connect(socket_open(), &address, sizeof address, target->pid);
    close(file);
    return fd;
}

bool hotspot_listens(const struct target *target)
{
    int tmp = proc_open_inside(target->pid, "/tmp", O_PATH | O_DIRECTORY);
    int file = tmp < 0 ? -1 : open_socket_file(target, tmp);
    if (tmp >= 0)
        close(tmp);
    if (file >= 0)
        close(file);
    return file >= 0;
}

/* Without the trigger file, the signal would make the JVM print all its threads. */
static int wake_listener(const struct target *target, int tmp, struct error *error)
{
    char trigger[32];
    snprintf(trigger, sizeof trigger, ".attach_pid%d", target->own_pid);
    unlinkat(tmp, trigger, 0);
    int fd = openat(tmp, trigger, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0) {
        error_set(error, "cannot create %s in its /tmp: %s.\nIts user must be able to write there.",
                  trigger, strerror(errno));
        return -1;
    }
    close(fd);
    fd = -1;
    bool signalled = kill(target->pid, SIGQUIT) == 0;
    for (int64_t start_ns = now_ns(); signalled && fd < 0 && kill(target->pid, 0) == 0 &&
                                      pause_since(start_ns, LISTEN_PATIENCE_NS);)
        fd = connect_jvm(target, tmp);
    if (fd < 0 && kill(target->pid, 0))
        error_set(error, "cannot signal it: %s.", strerror(errno));
    else if (fd < 0)
        error_set(error,
                  "it did not open its attach socket, /tmp/.java_pid%d.\nIf it is frozen or in a "
                  "long pause, try again. An old JDK cannot replace a socket that was deleted: "
                  "restart it with -agentpath:libsampler.so=idle.",
                  target->own_pid);
    unlinkat(tmp, trigger, 0);
    return fd;
}

static int reach_listener(const struct target *target, int tmp, struct error *error)
{
    errno = 0;
    int fd = connect_jvm(target, tmp);
    if (fd >= 0)
        return fd;
    if (errno == EAGAIN) {
        error_set(error,
                  "other tools are queueing at its attach socket.\nTry again when they are done.");
        return -1;
    }
    /* The checks have seen a socket, but it may be a dead JVM's. */
    if (target->reduces_signals || !(target->caught_signals >> (SIGQUIT - 1) & 1)) {
        error_set(error,
                  "its attach socket does not answer, and SIGQUIT could kill it.\nRestart it "
                  "with -agentpath:libsampler.so=idle.");
        return -1;
    }
    return wake_listener(target, tmp, error);
}

/* The status comes first. JDK 8 follows it with the agent's code, and later ones with "return code:
 * N" or a message, which 21 and later give even under a status of 0. */
bool hotspot_read_reply(const char *reply, struct error *error)
{
    if (strcmp(reply, "0\n0\n") == 0 || strcmp(reply, "0\nreturn code: 0\n") == 0)
        return true;
    const char *text = reply + strcspn(reply, "\n");
    text += strspn(text, "\n");
    int size = (int)strnlen(text, 600);
    size -= size && text[size - 1] == '\n';
    if (!*reply)
        return error_set(error, "it closed its attach socket without a reply.\nIt may be exiting.");
    if (strstr(text, "EnableDynamicAgentLoading"))
        return error_set(error, "it was started with -XX:-EnableDynamicAgentLoading.\nRestart it "
                                "with -agentpath:libsampler.so=idle.");
    if (strstr(text, "live phase"))
        return error_set(error, "it is still starting.\nTry again in a moment.");
    if (strstr(text, "GLIBC_") || !*text)
        return error_set(error,
                         "it could not load the agent: its C library %s too old.\nUse the portable "
                         "bundle of Sampler, which is built for old systems.%s%.*s",
                         *text ? "is" : "may be", *text ? "\n" : "", size, text);
    if (*reply == '0' && (strstr(text, "return code: ") == text || *text == '-'))
        return error_set(error, "the agent could not start.\nThe JVM's standard error says why.");
    return error_set(error, "it could not load the agent: %.*s", size, text);
}

static bool ask_to_load(int fd, const char *path, struct error *error)
{
    struct buffer request = {0};
    buffer_printf(&request, "1%cload%c%s%ctrue%cidle%c", 0, 0, path, 0, 0, 0);
    bool sent = send(fd, request.bytes, request.size, MSG_NOSIGNAL) == (ssize_t)request.size;
    buffer_free(&request);
    char reply[REPLY_MAX_BYTES + 1];
    size_t size = 0;
    int64_t deadline_ns = now_ns() + REPLY_PATIENCE_NS;
    ssize_t got = sent;
    while (got > 0 && size < REPLY_MAX_BYTES) {
        got = socket_read(fd, reply + size, REPLY_MAX_BYTES - size, deadline_ns);
        size += got > 0 ? (size_t)got : 0;
    }
    reply[size] = '\0';
    if (got < 0 && errno == ETIMEDOUT)
        return error_set(error, "it does not answer on its attach socket.\nIt may be frozen, or "
                                "busy with another tool's command; try again.");
    return hotspot_read_reply(reply, error);
}

static bool load_as_user(const struct target *target, void *context, struct error *error)
{
    struct load *load = context;
    int fd = delivery_make(&load->delivery, &load->libraries, error)
                 ? reach_listener(target, load->tmp, error)
                 : -1;
    bool loaded = fd >= 0 && ask_to_load(fd, load->delivery.agent_path, error);
    if (fd >= 0)
        close(fd);
    delivery_remove(&load->delivery, &load->libraries);
    return loaded;
}

/* Of two signals that ask at once, the second would make the JVM print all its threads. */
static int take_turn(const struct target *target)
{
    int fd = open(proc_path(target->pid, "").text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int64_t start_ns = now_ns();
    while (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK &&
           pause_since(start_ns, LISTEN_PATIENCE_NS))
        continue;
    return fd;
}

bool hotspot_load_agent(const struct target *target, struct error *error)
{
    struct load *load = calloc(1, sizeof *load);
    if (!load)
        return error_set(error, "out of memory");
    /* An interrupt would leave our files in the target's /tmp. */
    sigset_t ending;
    sigset_t before;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGHUP);
    int turn = take_turn(target);
    pthread_sigmask(SIG_BLOCK, &ending, &before);
    load->tmp = proc_open_inside(target->pid, "/tmp", O_PATH | O_DIRECTORY);
    load->delivery.parent_fd = -1;
    bool loaded = libraries_open(&load->libraries, error) &&
                  delivery_plan(&load->delivery, &load->libraries, target, error) &&
                  guise_call(target, load_as_user, load, error);
    delivery_end(&load->delivery);
    libraries_close(&load->libraries);
    close(load->tmp);
    close(turn);
    free(load);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return loaded;
}
