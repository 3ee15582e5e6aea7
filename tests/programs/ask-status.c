/* Asks the agent at the abstract socket "@NAME" for its status, with none of the tool's checks.
 * A second argument is the size of a text that the request announces, and never sends. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(int count, char **words)
{
    char request[8] = "SC\1s";
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (count < 2)
        return 2;
    if (count > 2)
        memcpy(request + 4, &(uint32_t){(uint32_t)strtoul(words[2], NULL, 10)}, sizeof(uint32_t));
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", words[1] + 1);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(words[1]));
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, size))
        return 1;
    send(fd, request, sizeof request, MSG_NOSIGNAL);
    char reply[4096];
    for (ssize_t got; (got = read(fd, reply, sizeof reply)) > 0;)
        fwrite(reply, 1, (size_t)got, stdout);
    return 0;
}
