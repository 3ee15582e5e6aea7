#include "live/feed.h"
#include "base/time.h"
#include "encoder/encoder.h"
#include "schema/event_types.h"
#include "support/unit.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LABEL_BYTES = 1 << 16,
    BLOCK_EVENTS = 8,
    SEGMENT_EVENTS = 64,
    EVENTS = 5 * FEED_CATALOG_BYTES / 2 / LABEL_BYTES
};

struct user {
    struct profile *profile;
    unsigned begun;
    uint64_t samples;
    size_t most_bytes;
};

static void begin(void *context, struct feed *feed)
{
    static const struct selection everything;
    struct user *user = context;
    user->profile = feed_add(feed, profile_new(&feed->catalog, &everything, (struct needs){0}));
    user->begun++;
}

static void end(void *context)
{
    struct user *user = context;
    size_t bytes = catalog_bytes(user->profile->catalog);
    user->most_bytes = bytes > user->most_bytes ? bytes : user->most_bytes;
    user->samples += profile_series(user->profile, "cpu")->samples;
}

/* Samples that each have a long label of their own. */
static struct buffer make_stream(void)
{
    static char value[LABEL_BYTES];
    struct buffer out = {0};
    struct catalog catalog = {0};
    struct encoder *encoder = encoder_new(&catalog);
    for (int number = 1; number <= EVENTS; number++) {
        snprintf(value, sizeof value, "%*d", LABEL_BYTES - 1, number);
        uint32_t frame = catalog_add_symbol(&catalog, FRAME_NATIVE, "work", "");
        encoder_add(
            encoder,
            &(struct event){&event_types[EVENT_CPU], SECOND,
                            .labels = catalog_add_labels(&catalog, &(struct label){"id", value}, 1),
                            .values = (union value[]){{.stack = {&frame, 1}}, {1}}});
        enum block_end ending = number == EVENTS          ? BLOCK_ENDS_RECORDING
                                : number % SEGMENT_EVENTS ? BLOCK_CONTINUES
                                                          : BLOCK_ENDS_SEGMENT;
        if (number % BLOCK_EVENTS == 0)
            ck_assert(encoder_flush(encoder, SECOND, SECOND, ending, &out));
        if (ending != BLOCK_CONTINUES)
            catalog_free(&catalog);
    }
    encoder_free(encoder);
    return out;
}

static struct user follow(size_t piece_bytes, bool keeps_all)
{
    struct buffer stream = make_stream();
    struct user user = {0};
    struct error error;
    int sockets[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
    struct feed *feed = feed_new(sockets[0], (struct feed_user){begin, end, &user});
    feed->keeps_all = keeps_all;
    for (size_t at = 0; at < stream.size; at += piece_bytes) {
        size_t size = stream.size - at < piece_bytes ? stream.size - at : piece_bytes;
        if (write(sockets[1], stream.bytes + at, size) != (ssize_t)size ||
            feed_read(feed, &error) != FEED_OPEN)
            ck_abort_msg("the feed failed at byte %zu", at);
    }
    close(sockets[1]);
    ck_assert_int_eq(feed_read(feed, &error), FEED_ENDED);
    ck_assert(feed->closed);
    feed_close(feed);
    buffer_free(&stream);
    ck_assert_uint_eq(user.samples, EVENTS);
    return user;
}

/* The largest pieces are those of a subscriber that is behind: no segment ends with one. */
static const size_t piece_bytes[] = {1, 1000, 65536};

TEST_LOOP(renews_its_catalog_and_loses_nothing, COUNT_OF(piece_bytes))
{
    struct user user = follow(piece_bytes[_i], false);
    ck_assert_uint_eq(user.begun, 3);
    ck_assert_uint_le(user.most_bytes, FEED_CATALOG_BYTES + (SEGMENT_EVENTS + 1) * LABEL_BYTES);
}

TEST(a_short_feed_keeps_all)
{
    ck_assert_uint_eq(follow(65536, true).begun, 1);
}
