/* The control socket's protocol (docs/control-socket.md): a request and a reply a connection. After
 * the reply to MESSAGE_RECORD or MESSAGE_DUMP come the bytes of a recording. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <sys/socket.h>
#include <sys/un.h>

/* An abstract socket is named this, then the JVM's own pid, a slash and a random number. */
#define CONTROL_SOCKET_PREFIX "sampler/"

enum {
    PROTOCOL_VERSION = 1,
    MESSAGE_HEADER_BYTES = 8, /* "SC", the version, the code, and the text's size, low byte first */
    MESSAGE_MAX_BYTES = 1 << 20
};

enum message_code {
    MESSAGE_RECORD = 'r', /* options */
    MESSAGE_START = 'b',  /* options */
    MESSAGE_STOP = 'e',   /* an id, "all", or nothing for the latest */
    MESSAGE_DUMP = 'd',   /* an id, "window", or nothing for the latest */
    MESSAGE_STATUS = 's',
    MESSAGE_DONE = '+',   /* lines for a person */
    MESSAGE_REFUSED = '-' /* why */
};

bool message_send(int fd, enum message_code code, const char *text);
/* Reads one message and no more, and appends its text. The code is not checked. */
bool message_receive(int fd, int64_t patience_ns, uint8_t *code, struct buffer *text,
                     struct error *error);

/* Like read, but fails with ETIMEDOUT at a deadline on the monotonic clock. */
ssize_t socket_read(int fd, void *bytes, size_t size, int64_t deadline_ns);
/* Fills in the abstract address of that name, and returns its size. */
socklen_t socket_abstract_address(struct sockaddr_un *address, const char *name);
/* Who is at the other end, in our namespaces. The ids are all -1 if that cannot be told. */
struct ucred socket_peer(int fd);
/* An unconnected Unix socket that does not block, or -1. */
int socket_open(void);
/* Connects such a socket, without waiting for a full queue, and returns it, now blocking. Closes it
 * and returns -1 unless it is the process `pid` that listens. */
int socket_connect(int fd, const struct sockaddr_un *address, socklen_t size, pid_t pid);
