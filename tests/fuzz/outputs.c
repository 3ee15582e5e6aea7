/* A recording describes its own events, so any field may have any name, kind and value. The input
 * picks those, and the events go through the model into every output. */
#include "model/diff.h"
#include "output/diff_text.h"
#include "output/format.h"
#include "output/info.h"
#include "output/report.h"
#include "support/fuzz.h"

enum {
    TYPE_COUNT = 4,
    MOST_FIELDS = 6,
    MOST_DEPTH = 4
};

static const char *const words[] = {
    "cpu",         "wall",        "alloc",   "live",    "lock",    "gc",          "call",
    "call_span",   "calls",       "traced",  "process", "setting", "counter",     "notice",
    "name",        "value",       "added",   "pid",     "host",    "message",     "class",
    "count",       "stack",       "samples", "wall_ns", "method",  "duration_ns", "cpu.period",
    "wall.period", "cpu.lost",    "1000",    "",        "state",   "_ZN1a1bE",    "[unsampled]",
    "[truncated]", "a$$Lambda/1", "<;\n漢",
};

struct maker {
    struct cursor in;
    struct catalog *catalog;
    uint64_t weight_mask;
    struct event_type types[TYPE_COUNT];
    struct field_type fields[TYPE_COUNT][MOST_FIELDS];
};

static const char *any_word(struct maker *maker)
{
    return words[cursor_byte(&maker->in) % COUNT_OF(words)];
}

static uint64_t any_number(struct maker *maker)
{
    uint8_t code = cursor_byte(&maker->in);
    return (code & 128 ? UINT64_MAX : 1U + (code >> 6)) << (code & 63);
}

static void make_types(struct maker *maker)
{
    for (int i = 0; i < TYPE_COUNT; i++) {
        uint8_t shape = cursor_byte(&maker->in);
        maker->types[i] = (struct event_type){
            any_word(maker), "", "", "", shape % 3, 1, shape / 3 % (MOST_FIELDS + 1),
            maker->fields[i]};
        for (uint32_t at = 0; at < maker->types[i].field_count; at++) {
            maker->fields[i][at].name = any_word(maker);
            maker->fields[i][at].kind = cursor_byte(&maker->in) % FIELD_KIND_COUNT;
        }
        /* The reader insists on this much. */
        if (maker->types[i].flags & EVENT_SAMPLED && maker->types[i].field_count < 2)
            maker->types[i].flags = 0;
        if (maker->types[i].flags & EVENT_SAMPLED) {
            maker->fields[i][SAMPLE_STACK].kind = FIELD_STACK;
            maker->fields[i][SAMPLE_WEIGHT].kind %= FIELD_INTEGER;
        }
    }
}

static struct stack any_stack(struct maker *maker, uint32_t frames[MOST_DEPTH])
{
    uint32_t depth = cursor_byte(&maker->in) % (MOST_DEPTH + 1);
    for (uint32_t i = 0; i < depth; i++) {
        uint8_t code = cursor_byte(&maker->in);
        struct method method = {code & 1 ? any_word(maker) : "", "", "", ""};
        method.name = any_word(maker);
        frames[i] = catalog_add_frame(maker->catalog,
                                      (struct frame){catalog_add_method(maker->catalog, method),
                                                     code / 2 % FRAME_KIND_COUNT, 0, code >> 6});
    }
    return (struct stack){frames, depth};
}

static void feed_event(struct maker *maker, struct reader_listener listener)
{
    uint8_t code = cursor_byte(&maker->in);
    uint32_t frames[MOST_FIELDS][MOST_DEPTH];
    union value values[MOST_FIELDS] = {0};
    struct event event = {&maker->types[code % TYPE_COUNT], (int64_t)any_number(maker),
                          .values = values};
    if (code & 4)
        event.thread = catalog_add_thread(
            maker->catalog, (struct thread_identity){any_word(maker), code >> 6, 1, 0});
    if (code & 8)
        event.labels = catalog_add_labels(maker->catalog, &(struct label){any_word(maker), "x"}, 1);
    for (uint32_t i = 0; i < event.type->field_count; i++) {
        if (event.type->fields[i].kind == FIELD_STACK)
            values[i].stack = any_stack(maker, frames[i]);
        else if (event.type->fields[i].kind == FIELD_TEXT)
            values[i].text = any_word(maker);
        else
            values[i].number = any_number(maker);
    }
    if (event.type->flags & EVENT_SAMPLED)
        values[SAMPLE_WEIGHT].number &= maker->weight_mask;
    listener.event(listener.context, &event);
    if (code & 16)
        listener.block(listener.context, event.time_ns, (int64_t)any_number(maker));
}

static bool write_texts(struct output *output, struct error *error)
{
    report_write(output->file, output->profile, (struct report_style){.rows = 3});
    info_write_text(output->file, output->profile);
    info_write_json(output->file, output->profile);
    struct diff diff;
    if (diff_compare(&diff, output->profile, output->profile, SCALE_USUAL, true, error))
        diff_write_text(output->file, &diff, 3, true);
    diff_free(&diff);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct format texts = {
        .needs = {.calls = true, .stable_names = true, .moments = 4, .kept_events = 2},
        .finish = write_texts};
    if (size < 2)
        return 0;
    struct catalog catalog = {0};
    struct maker maker = {.in = cursor_over(data + 2, size - 2), .catalog = &catalog};
    const char *glob = "*a*";
    struct selection selection = {.thread_roots = data[0] & 1,
                                  .lines = data[0] & 2,
                                  .reverse = data[0] & 4,
                                  .total = data[0] & 8,
                                  .includes = {&glob, data[0] >> 4 & 1, 1},
                                  .from = {data[0] & 32 ? BOUND_TIME_OF_DAY : BOUND_NONE, 0},
                                  .to = {data[0] & 64 ? BOUND_AFTER_START : BOUND_NONE, 1 << 30}};
    const struct format *const *format = formats;
    for (int skipped = data[1] % 16; skipped && *format; skipped--)
        format++;
    /* JFR repeats a sample for each period of its weight, which would take all the time. */
    maker.weight_mask = *format == format_named("jfr") ? UINT16_MAX : UINT64_MAX;
    FILE *file = fopen("/dev/null", "we");
    must(file);
    struct output output;
    output_open(&output, *format ? *format : &texts, file, &catalog, &selection);
    profile_begin_input(output.profile, "fuzz");
    make_types(&maker);
    while (cursor_left(&maker.in))
        feed_event(&maker, profile_listener(output.profile));
    profile_end_input(output.profile, &(struct reader_status){0});
    output.format->finish(&output, &(struct error){""});
    output_close(&output);
    fclose(file);
    catalog_free(&catalog);
    return 0;
}
