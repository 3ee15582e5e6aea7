#include "protocol/message.h"

#include "base/time.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct header {
    char magic[2];
    uint8_t version, code;
    uint32_t size;
};
_Static_assert(sizeof(struct header) == MESSAGE_HEADER_BYTES, "the header has no padding");

static bool send_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(fd, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool message_send(int fd, enum message_code code, const char *text)
{
    size_t size = strnlen(text, MESSAGE_MAX_BYTES);
    struct header header = {{'S', 'C'}, PROTOCOL_VERSION, (uint8_t)code, htole32((uint32_t)size)};
    return send_all(fd, &header, sizeof header) && send_all(fd, text, size);
}

ssize_t socket_read(int fd, void *bytes, size_t size, int64_t deadline_ns)
{
    for (int64_t left_ns; (left_ns = deadline_ns - now_ns()) > 0;) {
        struct timespec left = timespec_of(left_ns);
        if (ppoll(&(struct pollfd){fd, POLLIN, 0}, 1, &left, NULL) > 0)
            return read(fd, bytes, size);
    }
    errno = ETIMEDOUT;
    return -1;
}

static bool receive_all(int fd, void *bytes, size_t size, int64_t deadline_ns, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = socket_read(fd, (char *)bytes + done, size - done, deadline_ns);
        if (got <= 0)
            return error_set(error, got && errno == ETIMEDOUT ? "it does not answer"
                                                              : "it closed the connection");
        done += (size_t)got;
    }
    return true;
}

bool message_receive(int fd, int64_t patience_ns, uint8_t *code, struct buffer *text,
                     struct error *error)
{
    int64_t deadline_ns = now_ns() + patience_ns;
    struct header header = {0};
    if (!receive_all(fd, &header, sizeof header, deadline_ns, error))
        return false;
    size_t size = le32toh(header.size);
    if (memcmp(header.magic, "SC", sizeof header.magic) != 0)
        return error_set(error, "it does not speak Sampler's protocol");
    if (header.version != PROTOCOL_VERSION)
        return error_set(error,
                         "it speaks version %d of the protocol, and this program version %d; use "
                         "the sampler that was installed with its agent",
                         header.version, PROTOCOL_VERSION);
    if (size > MESSAGE_MAX_BYTES)
        return error_set(error, "its message is too long: the limit is %d bytes",
                         MESSAGE_MAX_BYTES);
    uint8_t *room = buffer_room(text, size + 1);
    if (!room)
        return error_set(error, "out of memory");
    if (!receive_all(fd, room, size, deadline_ns, error))
        return false;
    text->size += strnlen((char *)room, size);
    *code = header.code;
    return true;
}

socklen_t socket_abstract_address(struct sockaddr_un *address, const char *name)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "%s", name);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1));
}

struct ucred socket_peer(int fd)
{
    struct ucred peer = {-1, (uid_t)-1, (gid_t)-1};
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

int socket_open(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

int socket_connect(int fd, const struct sockaddr_un *address, socklen_t size, pid_t pid)
{
    if (fd < 0 || (connect(fd, (const struct sockaddr *)address, size) == 0 &&
                   socket_peer(fd).pid == pid && fcntl(fd, F_SETFL, 0) == 0))
        return fd;
    close(fd);
    return -1;
}
