#include "attach/client.h"

#include "attach/checks.h"
#include "attach/guise.h"
#include "attach/hotspot.h"
#include "attach/proc.h"
#include "base/time.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define START_PATIENCE_NS (3 * SECOND)
#define ANSWER_PATIENCE_NS (60 * SECOND)

enum {
    MAX_NAMES_BYTES = 65536
};

/* Sockets whose names fit. Pods share a network namespace, and anyone can take any name. */
struct search {
    char prefix[32];
    struct buffer names; /* each with its NUL */
    const char *name;    /* the one being tried */
    int fd;
};

static void consider_socket(void *context, const char *line)
{
    struct search *search = context;
    const char *name = strstr(line, search->prefix);
    /* Accepted connections are listed under the same name, but without the flag for listening. */
    if (name && strstr(line, " 00010000 ") && search->names.size < MAX_NAMES_BYTES)
        buffer_append(&search->names, name + 2, strlen(name + 2) + 1);
}

static struct search search_sockets(const struct target *target)
{
    struct search search = {.fd = -1};
    snprintf(search.prefix, sizeof search.prefix, " @" CONTROL_SOCKET_PREFIX "%d/",
             target->own_pid);
    proc_lines(target->pid, "net/unix", consider_socket, &search);
    return search;
}

bool client_finds_agent(const struct target *target)
{
    struct search search = search_sockets(target);
    bool found = search.names.size && (target->has_agent || target->own_pid == target->pid);
    buffer_free(&search.names);
    return found;
}

static bool connect_as_user(const struct target *target, void *context, struct error *error)
{
    struct search *search = context;
    struct sockaddr_un address;
    socklen_t size = socket_abstract_address(&address, search->name);
    (void)error;
    search->fd = socket_connect(search->fd, &address, size, target->pid);
    return true;
}

/* `*fd` is -1 if the target has no agent. */
static bool connect_agent(const struct target *target, int *fd, struct error *error)
{
    struct search search = search_sockets(target);
    bool ok = true;
    for (size_t at = 0; ok && search.fd < 0 && at < search.names.size;
         at += strlen(search.name) + 1) {
        search.name = (const char *)search.names.bytes + at;
        search.fd = guise_socket(target, error);
        ok = search.fd >= 0 && guise_call(target, connect_as_user, &search, error);
    }
    if (!ok && search.fd >= 0)
        close(search.fd);
    buffer_free(&search.names);
    *fd = ok ? search.fd : -1;
    return ok;
}

bool client_can_reach(const struct target *target, struct error *error)
{
    int fd = guise_socket(target, error);
    return fd >= 0 && close(fd) == 0;
}

/* A JVM that is starting may yet load the agent itself, or become ready to. Its threads
 * name themselves in any order, so the one for signals may show a moment after the others. */
static bool await_start(struct target *target, int *fd, struct error *error)
{
    int64_t deadline_ns = now_ns() + START_PATIENCE_NS;
    for (int moments = 30;;) {
        if (!checks_pass(contact_checks, target, error) || !connect_agent(target, fd, error))
            return false;
        if (*fd >= 0 || target->hidden || now_ns() > deadline_ns)
            return true;
        if (target_has_started(target) &&
            (target->reduces_signals || target_handles_quit(target) || !moments--))
            return true;
        poll(NULL, 0, 10);
        if (!target_read(target->pid, target, error))
            return false;
    }
}

static bool reach(struct target *target, bool may_load, int *fd, struct error *error)
{
    if (!await_start(target, fd, error))
        return false;
    if (*fd >= 0)
        return true;
    if (!may_load)
        return error_set(error, "Sampler is not loaded there, so no recording is running.\n"
                                "sampler start begins one.");
    /* Read again, since a JVM that has just started was seen before it handled signals. */
    return target_read(target->pid, target, error) && checks_pass(load_checks, target, error) &&
           client_can_reach(target, error) && hotspot_load_agent(target, error) &&
           connect_agent(target, fd, error) &&
           (*fd >= 0 || error_set(error, "the agent is loaded, but its control socket does not "
                                         "answer.\nThe JVM's standard error may say why."));
}

static bool converse(int fd, enum message_code code, const char *text, struct buffer *answer,
                     struct error *error)
{
    uint8_t outcome = 0;
    size_t start = answer->size;
    message_send(fd, code, text); /* a refusal may come without the request being read */
    if (!message_receive(fd, ANSWER_PATIENCE_NS, &outcome, answer, error))
        return false;
    while (outcome != MESSAGE_DONE && answer->size > start &&
           answer->bytes[answer->size - 1] == '\n')
        answer->size--;
    return outcome == MESSAGE_DONE ||
           error_set(error, "%s", answer->failed ? "out of memory" : buffer_string(answer) + start);
}

int client_request(const struct target *target, enum message_code code, const char *text,
                   struct buffer *answer, struct error *error)
{
    struct target current = *target;
    struct error cause;
    int fd = -1;
    if (!reach(&current, code == MESSAGE_RECORD || code == MESSAGE_START, &fd, &cause)) {
        error_set(error, "cannot attach to %d: %s", target->pid, cause.message);
        return -1;
    }
    if (converse(fd, code, text, answer, &cause))
        return fd;
    error_set(error, "%d (%s): %s", target->pid, current.name, cause.message);
    close(fd);
    return -1;
}

int client_open_stream(const struct target *target, const struct options *options,
                       struct error *error)
{
    struct buffer text = {0};
    struct buffer answer = {0};
    options_format(options, &text);
    int fd = client_request(target, MESSAGE_RECORD, buffer_string(&text), &answer, error);
    buffer_free(&text);
    buffer_free(&answer);
    return fd;
}
