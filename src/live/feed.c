#include "live/feed.h"

#include "attach/client.h"
#include "schema/layout.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void take_event(void *context, const struct event *event)
{
    const struct feed *feed = context;
    for (size_t i = 0; i < feed->profiles.count; i++)
        profile_listener(feed->profiles.items[i]).event(feed->profiles.items[i], event);
}

static void take_block(void *context, int64_t from_ns, int64_t to_ns)
{
    const struct feed *feed = context;
    for (size_t i = 0; i < feed->profiles.count; i++)
        profile_listener(feed->profiles.items[i]).block(feed->profiles.items[i], from_ns, to_ns);
}

static void begin(struct feed *feed)
{
    feed->reader =
        reader_new(&feed->catalog, (struct reader_listener){take_event, take_block, feed});
    must(feed->reader);
    feed->user.begin(feed->user.context, feed);
}

static void end(struct feed *feed)
{
    feed->user.end(feed->user.context);
    while (feed->profiles.count)
        profile_free(feed->profiles.items[--feed->profiles.count]);
    reader_free(feed->reader);
    catalog_free(&feed->catalog);
}

struct feed *feed_new(int socket, struct feed_user user)
{
    struct feed *feed = allocate(1, sizeof *feed);
    *feed = (struct feed){socket, .user = user};
    begin(feed);
    return feed;
}

struct feed *feed_open(const struct target *target, const struct options *options,
                       struct feed_user user, struct error *error)
{
    int socket = client_open_stream(target, options, error);
    return socket < 0 ? NULL : feed_new(socket, user);
}

struct feed *feed_find(const char *target, const struct options *options, struct feed_user user,
                       struct error *error)
{
    struct target found;
    return target_find(target, &found, error) ? feed_open(&found, options, user, error) : NULL;
}

struct profile *feed_add(struct feed *feed, struct profile *profile)
{
    profile_begin_input(profile, "the stream");
    must(array_push(&feed->profiles, profile));
    return profile;
}

static bool is_full(const struct feed *feed)
{
    return !feed->keeps_all && catalog_bytes(&feed->catalog) > FEED_CATALOG_BYTES;
}

/* The agent begins a segment, which needs nothing before it, whenever its own tables fill. Under a
 * backlog that is in the middle of what was received, so the reader gets a block at a time. */
static bool take_bytes(struct feed *feed, const uint8_t *at, const uint8_t *limit,
                       struct error *error)
{
    while (at < limit) {
        if (reader_is_between_segments(feed->reader) && is_full(feed)) {
            end(feed);
            begin(feed);
        }
        const uint8_t *next = memchr(at + 1, BLOCK_MAGIC[0], (size_t)(limit - at - 1));
        next = next ? next : limit;
        if (!reader_feed(feed->reader, at, (size_t)(next - at), error))
            return false;
        at = next;
    }
    return true;
}

enum feed_state feed_read(struct feed *feed, struct error *error)
{
    static uint8_t bytes[65536];
    ssize_t size = recv(feed->socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (size <= 0)
        return size < 0 && (errno == EAGAIN || errno == EINTR) ? FEED_OPEN : FEED_ENDED;
    if (!take_bytes(feed, bytes, bytes + size, error))
        return FEED_FAILED;
    feed->closed = reader_status(feed->reader)->closed;
    return FEED_OPEN;
}

void feed_finish(struct feed *feed)
{
    shutdown(feed->socket, SHUT_WR);
}

void feed_close(struct feed *feed)
{
    if (!feed)
        return;
    end(feed);
    close(feed->socket);
    free((void *)feed->profiles.items);
    free(feed);
}
