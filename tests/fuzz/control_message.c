/* A control message, as either end receives it. */
#include "base/time.h"
#include "protocol/message.h"
#include "support/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
        abort();
    send(ends[0], data, size, MSG_DONTWAIT);
    close(ends[0]);
    uint8_t code = 0;
    struct buffer text = {0};
    struct error error;
    if (message_receive(ends[1], 60 * SECOND, &code, &text, &error) &&
        (text.size > size - MESSAGE_HEADER_BYTES || strlen(buffer_string(&text)) != text.size))
        abort();
    buffer_free(&text);
    close(ends[1]);
    return 0;
}
