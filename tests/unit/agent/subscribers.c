/* Subscribers, served from an engine that the test plays itself. */
#include "agent/control/control.h"
#include "agent/jvm/jvm.h"
#include "agent/recording/roster.h"
#include "agent/trace/trace.h"
#include "base/random.h"
#include "base/time.h"
#include "reader/reader.h"
#include "support/unit.h"

#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct catalog catalog;
static _Atomic int64_t time_ns = 1000 * SECOND;
static _Atomic int64_t running_interval_ns;
struct jvm jvm;

JNIEnv *jvm_env(void)
{
    static JNIEnv env;
    return &env;
}

JNIEnv *jvm_attach(const char *name)
{
    (void)name;
    return NULL;
}

bool engine_run(const struct options *wanted, struct error *error)
{
    if (wanted->kernel)
        return error_set(error, "no kernel frames here");
    running_interval_ns = wanted->interval_ns;
    return true;
}

void engine_stop(void)
{
    running_interval_ns = 0;
}

void engine_lock(void)
{
    pthread_mutex_lock(&lock);
}

void engine_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void engine_settle(void)
{
}

void engine_count(void)
{
}

void engine_describe(void (*visit)(void *context, const struct event *event), void *context)
{
    visit(context, &(struct event){&event_types[EVENT_SETTING], engine_now_ns(),
                                   .values = (union value[]){{.text = "depth"}, {.text = "1"}}});
}

struct catalog *engine_catalog(void)
{
    return &catalog;
}

int64_t engine_now_ns(void)
{
    return time_ns;
}

void trace_select(const struct options *asked, const struct event *event,
                  void (*add)(void *context, const struct event *event), void *context)
{
    (void)asked;
    add(context, event);
}

void trace_summarise(const struct options *asked, struct buffer *out)
{
    (void)asked, (void)out;
}

static void ignore_wake(void)
{
}

/* A second of samples whose weights do not compress. */
static void play_second(int samples)
{
    static uint64_t seed;
    engine_lock();
    uint32_t frame = catalog_add_symbol(&catalog, FRAME_NATIVE, "work", "");
    for (int i = 0; i < samples; i++)
        roster_consumer.event(&(struct event){
            &event_types[EVENT_CPU], engine_now_ns(),
            .values = (union value[]){{.stack = {&frame, 1}}, {random_next(&seed) | SECOND}}});
    time_ns += SECOND;
    roster_consumer.round(engine_now_ns());
    engine_unlock();
}

struct subscriber {
    int fd;
    struct catalog catalog;
    struct reader *reader;
    uint64_t samples, lost, notices, headers, cuts, bytes;
};

static void tally(void *context, const struct event *event)
{
    struct subscriber *subscriber = context;
    const char *name = event->type->name;
    subscriber->samples += strcmp(name, "cpu") == 0;
    subscriber->headers += strcmp(name, "setting") == 0;
    if (strcmp(name, "notice") == 0 && strstr(event->values[0].text, "did not keep up"))
        subscriber->notices++;
    subscriber->cuts += strcmp(name, "notice") == 0 && strstr(event->values[0].text, "is shorter");
    if (strcmp(name, "counter") == 0 && strcmp(event->values[0].text, "cpu.lost") == 0)
        subscriber->lost += event->values[1].number;
}

static int open_stream(const char *text, struct error *error)
{
    struct options options;
    roster_init(ignore_wake);
    ck_assert(options_parse(&options, text, error));
    return control_subscribe(&options, error);
}

static void subscribe(struct subscriber *subscriber, const char *text)
{
    struct error error;
    subscriber->fd = open_stream(text, &error);
    ck_assert_int_ge(subscriber->fd, 0);
    subscriber->reader =
        reader_new(&subscriber->catalog, (struct reader_listener){tally, NULL, subscriber});
}

static bool read_some(struct subscriber *subscriber)
{
    uint8_t bytes[65536];
    struct error error;
    ssize_t size = read(subscriber->fd, bytes, sizeof bytes);
    subscriber->bytes += size > 0 ? (size_t)size : 0;
    return size > 0 && reader_feed(subscriber->reader, bytes, (size_t)size, &error);
}

static void unsubscribe(struct subscriber *subscriber)
{
    struct error error;
    shutdown(subscriber->fd, SHUT_WR);
    while (read_some(subscriber))
        continue;
    ck_assert(reader_finish(subscriber->reader, &error));
    ck_assert(reader_status(subscriber->reader)->closed);
    ck_assert_uint_eq(reader_status(subscriber->reader)->damaged_blocks, 0);
}

TEST(a_slow_subscriber_loses_only_its_own_events_and_is_told)
{
    static struct subscriber slow;
    static struct subscriber quick;
    const uint64_t each = 10000;
    uint64_t played = 0;
    subscribe(&slow, "");
    subscribe(&quick, "");
    for (; played < 2 * SINK_BACKLOG_BYTES / sizeof(uint64_t); played += each) {
        play_second((int)each);
        while (quick.samples < played + each)
            ck_assert(read_some(&quick));
    }
    roster_consumer.event(&(struct event){&event_types[EVENT_COUNTER], engine_now_ns(),
                                          .values = (union value[]){{.text = "cpu.lost"}, {7}}});
    while (reader_status(slow.reader)->bytes < SINK_BACKLOG_BYTES * 3 / 4)
        ck_assert(read_some(&slow));
    play_second(0);
    play_second(5);
    while (slow.samples % each != 5)
        ck_assert(read_some(&slow));
    unsubscribe(&slow);
    unsubscribe(&quick);
    ck_assert_uint_gt(slow.lost, 0);
    ck_assert_uint_eq(slow.samples + slow.lost, played + 5 + 7);
    ck_assert_uint_eq(slow.notices, 1);
    ck_assert_uint_eq(quick.samples, played + 5);
    ck_assert_uint_eq(quick.lost, 7);
    ck_assert_uint_eq(quick.notices, 0);
}

TEST(the_engine_serves_the_finest_that_is_left)
{
    static struct subscriber fine;
    static struct subscriber coarse;
    struct error error;
    subscribe(&fine, "interval=1ms");
    subscribe(&coarse, "interval=5ms");
    ck_assert_int_eq(open_stream("kernel", &error), -1);
    ck_assert_str_eq(error.message, "no kernel frames here");
    ck_assert_int_eq(running_interval_ns, MILLISECOND);
    unsubscribe(&fine);
    roster_maintain();
    ck_assert_int_eq(running_interval_ns, 5 * MILLISECOND);
    unsubscribe(&coarse);
    roster_maintain();
    ck_assert_int_eq(running_interval_ns, 0);
}

TEST(a_new_catalog_begins_a_new_segment)
{
    static struct subscriber subscriber;
    subscribe(&subscriber, "");
    play_second(3);
    roster_consumer.catalog_ends();
    catalog_free(&catalog);
    play_second(4);
    unsubscribe(&subscriber);
    ck_assert_uint_eq(subscriber.samples, 7);
    ck_assert_uint_eq(subscriber.headers, 2);
}

TEST(a_long_window_that_fills_keeps_most_of_its_memory_and_no_more)
{
    static struct subscriber subscriber;
    const int each = 100000;
    subscribe(&subscriber, "window=1d");
    for (size_t bytes = 0; bytes < SINK_WINDOW_BYTES / 4 * 5; bytes += each * sizeof(uint64_t))
        play_second(each);
    unsubscribe(&subscriber);
    ck_assert_uint_gt(subscriber.cuts, 0);
    ck_assert_uint_le(subscriber.bytes, SINK_WINDOW_BYTES);
    ck_assert_uint_ge(subscriber.bytes, SINK_WINDOW_BYTES / 4 * 3);
}

TEST(a_window_holds_its_last_stretch_of_time)
{
    static struct subscriber subscriber;
    subscribe(&subscriber, "window=16s");
    for (int i = 0; i < 100; i++)
        play_second(1);
    unsubscribe(&subscriber);
    ck_assert_uint_ge(subscriber.samples, 16);
    ck_assert_uint_le(subscriber.samples, 18);
    ck_assert_uint_eq(subscriber.cuts, 0);
}
