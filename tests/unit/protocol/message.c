#include "protocol/message.h"

#include "base/array.h"
#include "base/time.h"
#include "support/unit.h"

#include <unistd.h>

static const struct {
    char bytes[MESSAGE_HEADER_BYTES + 1];
    const char *complaint;
} refusals[] = {
    {"GET / HT", "does not speak"},
    {"SC\2s", "version 2"},
    {"SC\1s\1\0\20", "the limit is 1048576 bytes"},
    {"SC\1s\1", "does not answer"},
};

TEST_LOOP(a_bad_header_is_refused_at_once, COUNT_OF(refusals))
{
    int ends[2];
    uint8_t code = 0;
    struct buffer text = {0};
    struct error error;
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    ck_assert_int_eq(write(ends[0], refusals[_i].bytes, MESSAGE_HEADER_BYTES),
                     MESSAGE_HEADER_BYTES);
    ck_assert(!message_receive(ends[1], 50 * MILLISECOND, &code, &text, &error));
    ck_assert_msg(strstr(error.message, refusals[_i].complaint), "%s", error.message);
    buffer_free(&text);
}
