/* synthesize SHAPE COUNT [PID]: writes a recording of about COUNT events to standard output. Each
 * shape is extreme in one way; the same arguments give the same bytes. */
#include "base/file.h"
#include "base/random.h"
#include "base/time.h"
#include "encoder/encoder.h"
#include "schema/custom.h"
#include "schema/event_types.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define START_NS (1700000000 * SECOND)

enum {
    METHODS = 20000,
    CALLEES = 4, /* of each method */
    LINES = 2,
    DEEPEST = 2048,
    EVENTS_A_BLOCK = 2000
};

static struct catalog catalog;
static struct encoder *encoder;
static uint64_t seed, count, pid;
static int64_t time_ns = START_NS;

struct name {
    char text[64];
};

static struct name numbered(const char *prefix, uint64_t number)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "%s%" PRIu64, prefix, number);
    return name;
}

static uint32_t frame_of(uint64_t method, uint32_t line)
{
    static uint32_t known[METHODS][LINES];
    uint32_t *frame = &known[method][line];
    if (!*frame) {
        uint32_t id = catalog_add_method(
            &catalog, (struct method){numbered("com.acme.shop.Class", method / 8).text,
                                      numbered("method", method % 8).text, "()V", "Class.java"});
        *frame = catalog_add_frame(&catalog, (struct frame){id, FRAME_C2, (int32_t)line, line + 1});
    }
    return *frame;
}

/* A walk through one fixed call graph, which at one step in `rarity` leaves the usual way. */
static struct stack walk(uint32_t depth, uint64_t rarity)
{
    static uint32_t frames[DEEPEST];
    uint64_t method = 0;
    for (uint32_t i = 0; i < depth; i++) {
        uint64_t turn = random_below(&seed, rarity) ? 0 : random_below(&seed, CALLEES);
        frames[i] = frame_of(method, turn % LINES);
        method = random_below(&(uint64_t){method * CALLEES + turn}, METHODS);
    }
    return (struct stack){frames, depth};
}

static uint32_t thread_among(uint64_t threads)
{
    uint32_t number = (uint32_t)random_below(&seed, threads) + 1;
    return catalog_add_thread(
        &catalog, (struct thread_identity){numbered("worker-", number).text, number, number, 0});
}

static void add(const struct event_type *type, uint32_t thread, uint32_t labels,
                const union value *values)
{
    encoder_add(encoder, &(struct event){type, time_ns, thread, labels, values});
}

static void add_cpu(uint32_t thread, uint32_t labels, struct stack stack)
{
    add(&event_types[EVENT_CPU], thread, labels, (union value[]){{.stack = stack}, {MILLISECOND}});
}

static void add_distinct_stack(void)
{
    add_cpu(thread_among(8), 0, walk(40 + (uint32_t)random_below(&seed, 40), 4));
}

static void add_deep_stack(void)
{
    add_cpu(thread_among(8), 0, walk(DEEPEST - (uint32_t)random_below(&seed, 64), 1000));
}

static void add_thread(void)
{
    add(&event_types[EVENT_WALL], thread_among(count / 10 + 1), 0,
        (union value[]){{.stack = walk(30, 100)}, {50 * MILLISECOND}, {.text = "parked"}});
}

static void add_label(void)
{
    struct name request = numbered("request-", random_below(&seed, count));
    struct label labels[] = {{"request", request.text}, {"tenant", "acme"}};
    add_cpu(thread_among(64), catalog_add_labels(&catalog, labels, 2), walk(30, 100));
}

static void add_allocation(void)
{
    struct name class = numbered("com.acme.shop.Value", random_below(&seed, count / 20 + 1));
    add(&event_types[EVENT_ALLOC], thread_among(64), 0,
        (union value[]){{.stack = walk(30, 100)}, {1 << 19}, {100}, {.text = class.text}});
}

static void add_calls(void)
{
    struct stack path = walk(1 + (uint32_t)random_below(&seed, 12), 3);
    const struct method *leaf =
        catalog_method(&catalog, catalog_frame(&catalog, path.frames[path.depth - 1])->method);
    char method[128], histogram[128];
    uint64_t took_ns = MILLISECOND + random_below(&seed, 20 * MILLISECOND);
    snprintf(method, sizeof method, "%s.%s", leaf->holder, leaf->name);
    snprintf(histogram, sizeof histogram, "%" PRIu64 ":7 %" PRIu64 ":2 %" PRIu64 ":1", took_ns / 9,
             took_ns / 3, took_ns);
    add(&event_types[EVENT_CALLS], 0, 0,
        (union value[CALLS_FIELDS]){[CALLS_PATH].stack = path,
                                    [CALLS_METHOD].text = method,
                                    [CALLS_COUNT].number = 10,
                                    [CALLS_TOTAL].number = 2 * took_ns,
                                    [CALLS_SELF].number = took_ns,
                                    [CALLS_MAX].number = took_ns,
                                    [CALLS_HISTOGRAM].text = histogram});
    uint32_t thread = thread_among(64);
    add(&event_types[EVENT_CALL_SPAN], thread, 0, (union value[]){{took_ns}, {.text = method}});
    add_cpu(thread, 0, path);
}

static void add_custom(void)
{
    static const struct field_type fields[] = {
        {"duration_ns", FIELD_DURATION}, {"stack", FIELD_STACK}, {"order", FIELD_TEXT}};
    static struct event_type types[CUSTOM_MAX_TYPES];
    static struct name names[CUSTOM_MAX_TYPES];
    size_t at = random_below(&seed, CUSTOM_MAX_TYPES);
    names[at] = numbered("shop.Event", at);
    types[at] = (struct event_type){names[at].text, "", "", "", EVENT_CUSTOM, 1000, 3, fields};
    uint32_t thread = thread_among(8);
    add(&types[at], thread, 0,
        (union value[]){{random_below(&seed, MILLISECOND)},
                        {.stack = walk(30, 100)},
                        {.text = numbered("order-", random_below(&seed, count)).text}});
    add_cpu(thread, 0, walk(30, 100));
}

static void add_header(void)
{
    add(&event_types[EVENT_PROCESS], 0, 0,
        (union value[PROCESS_FIELDS]){{pid}, {.text = "web"}, {.text = "Shop"}});
    add(&event_types[EVENT_SETTING], 0, 0,
        (union value[]){{.text = "cpu.period"}, {.text = "1000000"}});
}

static void end_block(int64_t from_ns, enum block_end end)
{
    struct buffer out = {0};
    if (!encoder_flush(encoder, from_ns, time_ns, end, &out) ||
        !file_write(STDOUT_FILENO, out.bytes, out.size))
        errx(1, "cannot write the recording");
    buffer_free(&out);
    if (end == BLOCK_ENDS_SEGMENT)
        add_header();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*add)(void);
    } shapes[] = {{"stacks", add_distinct_stack}, {"deep", add_deep_stack},
                  {"threads", add_thread},        {"labels", add_label},
                  {"classes", add_allocation},    {"calls", add_calls},
                  {"custom", add_custom}};
    size_t shape = 0;
    while (argc > 2 && shape < COUNT_OF(shapes) && strcmp(shapes[shape].name, argv[1]) != 0)
        shape++;
    if (argc < 3 || shape == COUNT_OF(shapes) || !(encoder = encoder_new(&catalog)))
        errx(2, "usage: synthesize SHAPE COUNT [PID]");
    count = strtoull(argv[2], NULL, 10);
    seed = pid = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;
    add_header();
    int64_t from_ns = time_ns;
    for (uint64_t done = 1; done <= count; done++) {
        shapes[shape].add();
        time_ns += SECOND / EVENTS_A_BLOCK;
        if (done % EVENTS_A_BLOCK == 0) {
            end_block(from_ns, encoder_is_full(encoder) ? BLOCK_ENDS_SEGMENT : BLOCK_CONTINUES);
            from_ns = time_ns;
        }
    }
    end_block(from_ns, BLOCK_ENDS_RECORDING);
    return 0;
}
