#include "agent/control/session.h"

#include "agent/background.h"
#include "agent/control/control.h"
#include "base/time.h"
#include "protocol/message.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUEST_PATIENCE_NS (10 * SECOND)

enum {
    MAX_SESSIONS = 64,
    OVERFLOW_UID = 65534
};

static atomic_int sessions;

static bool accept_request(int fd)
{
    return message_send(fd, MESSAGE_DONE, "");
}

static bool parse_id(const char *text, uint32_t *id, struct error *error)
{
    int64_t number = CONTROL_LATEST;
    if (strcmp(text, "all") == 0)
        number = CONTROL_ALL;
    else if (strcmp(text, "window") == 0)
        number = CONTROL_WINDOW;
    else if (*text && (!quantity_parse(QUANTITY_COUNT, text, &number) || !number ||
                       number >= CONTROL_WINDOW))
        return error_set(error, "'%.40s' is not a recording's id", text);
    *id = (uint32_t)number;
    return true;
}

/* A recording follows its acceptance; every other reply is left in `answer`. */
static bool obey(int fd, uint8_t code, const char *text, struct buffer *answer, struct error *error)
{
    struct options options;
    uint32_t id = 0;
    switch (code) {
    case MESSAGE_RECORD:
        return options_parse(&options, text, error) &&
               control_serve(&options, fd, accept_request, error);
    case MESSAGE_START:
        return options_parse(&options, text, error) &&
               (options.idle || control_start(&options, answer, error));
    case MESSAGE_STOP:
        return parse_id(text, &id, error) && control_stop(id, answer, error);
    case MESSAGE_DUMP:
        return parse_id(text, &id, error) && control_dump(id, fd, accept_request, error);
    case MESSAGE_STATUS:
        control_status(answer);
        return true;
    default:
        return error_set(error, "the agent does not know this command");
    }
}

static void *run_session(void *argument)
{
    int fd = (int)(intptr_t)argument;
    struct buffer request = {0};
    struct buffer answer = {0};
    struct error error;
    uint8_t code = 0;
    if (!message_receive(fd, REQUEST_PATIENCE_NS, &code, &request, &error) ||
        !obey(fd, code, buffer_string(&request), &answer, &error))
        message_send(fd, MESSAGE_REFUSED, error.message);
    else if (code != MESSAGE_RECORD && code != MESSAGE_DUMP)
        message_send(fd, MESSAGE_DONE, buffer_string(&answer));
    buffer_free(&request);
    buffer_free(&answer);
    close(fd);
    sessions--;
    return NULL;
}

/* In a user namespace, every user that it does not map appears as the overflow user. */
static bool is_ambiguous(struct ucred peer)
{
    if (peer.uid != OVERFLOW_UID || peer.pid > 0)
        return false;
    char line[128] = "";
    FILE *map = fopen("/proc/self/uid_map", "re");
    bool maps_all = map && fgets(line, sizeof line, map) && strstr(line, " 4294967295");
    if (map)
        fclose(map);
    return !maps_all;
}

static bool admit(int fd, struct error *error)
{
    struct ucred peer = socket_peer(fd);
    if ((peer.uid != 0 && peer.uid != geteuid()) || is_ambiguous(peer))
        return error_set(error, "only the JVM's user and root may command it");
    return sessions < MAX_SESSIONS ||
           error_set(error, "%d clients are connected already, which is the limit", MAX_SESSIONS);
}

void session_start(int fd)
{
    struct error error;
    if (admit(fd, &error)) {
        sessions++;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        if (background_start("sampler-client", run_session, (void *)(intptr_t)fd, &error))
            return;
        sessions--;
    }
    message_send(fd, MESSAGE_REFUSED, error.message);
    close(fd);
}
