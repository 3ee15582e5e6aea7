/* Maps events to Flight Recorder's standard types, and keeps the others under their own. */
#include "model/memory.h"
#include "output/jfr_bytes.h"
#include "output/jfr_file.h"
#include "schema/event_types.h"

#include <ctype.h>
#include <endian.h>
#include <inttypes.h>

enum {
    MOST_REPEATS = 1 << 24 /* of one sample */
};

/* JFR's timed samples have no weight: each stands for one period. */
struct timed_kind {
    const char *name;
    enum jfr_type_id type, setting_type;
    const char *setting, *unit;
};

static const struct timed_kind timed_kinds[] = {
    {"cpu", TYPE_EXECUTION_SAMPLE, TYPE_EXECUTION_SAMPLE, "period", " ns"},
    {"native", TYPE_NATIVE_SAMPLE, TYPE_NATIVE_SAMPLE, "period", " ns"},
    {"wall", TYPE_WALL_SAMPLE, TYPE_EXECUTION_SAMPLE, "wall", ""}};

struct export
{
    struct jfr_file file;
    struct map own_type_ids;
    struct {
        uint64_t period_ns;
        bool announced;             /* in the open chunk */
        ARRAY(uint64_t) carried_ns; /* by thread: weight that made no whole period */
    } timed[COUNT_OF(timed_kinds)];
    struct buffer text;
    uint32_t collections;
    bool too_heavy;
};

static const union value *value_named(const struct event *event, const char *name, bool is_text)
{
    int field = event_field(event->type, name);
    if (field < 0 || event->type->fields[field].kind > FIELD_TEXT ||
        (event->type->fields[field].kind == FIELD_TEXT) != is_text)
        return NULL;
    return &event->values[field];
}

static const char *text_named(const struct event *event, const char *name)
{
    const union value *value = value_named(event, name, true);
    return value ? value->text : "";
}

static uint64_t number_named(const struct event *event, const char *name)
{
    const union value *value = value_named(event, name, false);
    return value ? value->number : 0;
}

static void put_text(struct export *export)
{
    jfr_put_string(&export->file.event, buffer_string(&export->text));
    export->file.event.failed |= export->text.failed;
    export->text.size = 0;
}

static void put_labels(struct export *export, const struct event *event)
{
    size_t count;
    const struct label *labels =
        catalog_labels(export->file.output->profile->catalog, event->labels, &count);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&export->text, "%s%s=%s", i ? "," : "", labels[i].key, labels[i].value);
    put_text(export);
}

static void put_thread_and_stack(struct export *export, const struct event *event, int field)
{
    struct jfr_file *file = &export->file;
    jfr_put(&file->event, jfr_thread_key(&file->pools, event->thread));
    jfr_put(&file->event, field < 0 ? 0 : jfr_stack_key(&file->pools, event->values[field].stack));
}

static void end_chunk_if_full(struct export *export)
{
    if (!jfr_chunk_is_full(&export->file))
        return;
    jfr_write_chunk(&export->file, false);
    for (size_t i = 0; i < COUNT_OF(timed_kinds); i++)
        export->timed[i].announced = false;
}

static void announce_period(struct export *export, size_t kind, int64_t time_ns)
{
    if (export->timed[kind].announced || !export->timed[kind].period_ns)
        return;
    export->timed[kind].announced = true;
    struct buffer *out = jfr_open_event(&export->file, TYPE_ACTIVE_SETTING, time_ns);
    jfr_put(out, timed_kinds[kind].setting_type);
    jfr_put_string(out, timed_kinds[kind].setting);
    buffer_printf(&export->text, "%" PRIu64 "%s", export->timed[kind].period_ns,
                  timed_kinds[kind].unit);
    put_text(export);
    jfr_close_event(&export->file);
}

/* The whole file has one period, since its readers count samples. */
static uint64_t count_periods(struct export *export, size_t kind, const struct event *event)
{
    uint64_t weight = event->values[SAMPLE_WEIGHT].number, *period = &export->timed[kind].period_ns;
    if (event->type->fields[SAMPLE_WEIGHT].kind != FIELD_DURATION || !weight)
        return weight;
    if (!*period) {
        const struct series *series =
            profile_series(export->file.output->profile, event->type->name);
        *period = series && series->period ? series->period : weight;
    }
    while (export->timed[kind].carried_ns.count <= event->thread)
        must(array_push(&export->timed[kind].carried_ns, *period / 2));
    uint64_t *carried = &export->timed[kind].carried_ns.items[event->thread];
    weight += *carried;
    *carried = weight % *period;
    return weight / *period;
}

static uint64_t state_key(struct export *export, const char *state)
{
    buffer_text(&export->text, "STATE_");
    for (state = !*state || strcmp(state, "running") == 0 ? "runnable" : state; *state; state++)
        buffer_byte(&export->text, isascii(*state) ? toupper(*state) : *state);
    const char *name = buffer_string(&export->text);
    export->text.size = 0;
    return jfr_text_key(&export->file.pools, TYPE_THREAD_STATE, name);
}

static void write_timed(struct export *export, size_t kind, const struct event *event)
{
    uint64_t periods = count_periods(export, kind, event);
    export->too_heavy |= periods > MOST_REPEATS;
    while (periods && !export->too_heavy) {
        announce_period(export, kind, event->time_ns);
        struct buffer *out = jfr_open_event(&export->file, timed_kinds[kind].type, event->time_ns);
        put_thread_and_stack(export, event, SAMPLE_STACK);
        jfr_put(out, state_key(export, text_named(event, "state")));
        if (timed_kinds[kind].type == TYPE_WALL_SAMPLE) {
            jfr_put(out, periods);
            jfr_put(out, 0); /* the time over which they were taken */
            periods = 1;
        }
        do
            jfr_close_event(&export->file);
        while (--periods && !jfr_chunk_is_full(&export->file));
        if (periods)
            end_chunk_if_full(export);
    }
}

static void write_allocation(struct export *export, const struct event *event)
{
    struct buffer *out = jfr_open_event(&export->file, TYPE_ALLOCATION_SAMPLE, event->time_ns);
    put_thread_and_stack(export, event, SAMPLE_STACK);
    jfr_put(out, jfr_class_key(&export->file.pools, text_named(event, "class")));
    jfr_put(out, event->values[SAMPLE_WEIGHT].number);
    jfr_close_event(&export->file);
}

static void write_lock(struct export *export, const struct event *event)
{
    struct jfr_file *file = &export->file;
    const char *class = text_named(event, "class");
    struct thread_identity owner = {.name = text_named(event, "owner")};
    uint32_t owner_id = *owner.name ? catalog_add_thread(file->output->profile->catalog, owner) : 0;
    bool parked = jfr_is_concurrent_lock(class);
    struct buffer *out =
        jfr_open_event(file, parked ? TYPE_THREAD_PARK : TYPE_MONITOR_ENTER, event->time_ns);
    jfr_put(out, event->values[SAMPLE_WEIGHT].number);
    put_thread_and_stack(export, event, SAMPLE_STACK);
    jfr_put(out, jfr_class_key(&file->pools, class));
    if (parked)
        buffer_append(out, (uint8_t[]){0, 0}, 2); /* no timeout and no deadline */
    else
        jfr_put(out, jfr_thread_key(&file->pools, owner_id));
    jfr_put(out, 0); /* no address */
    jfr_close_event(file);
}

static void write_collection(struct export *export, const struct event *event)
{
    struct jfr_file *file = &export->file;
    uint64_t duration_ns = number_named(event, "duration_ns"), id = export->collections++;
    struct buffer *out = jfr_open_event(file, TYPE_GARBAGE_COLLECTION, event->time_ns);
    jfr_put(out, duration_ns);
    jfr_put(out, id);
    buffer_byte(out, JFR_STRING_NULL); /* the collector's name */
    jfr_put_string(out, text_named(event, "cause"));
    jfr_put(out, duration_ns);
    jfr_put(out, duration_ns);
    jfr_close_event(file);

    jfr_open_event(file, TYPE_GC_PAUSE, event->time_ns);
    jfr_put(out, duration_ns);
    jfr_put(out, jfr_thread_key(&file->pools, event->thread));
    jfr_put(out, id);
    jfr_put_string(out, "GC Pause");
    jfr_close_event(file);

    jfr_open_event(file, TYPE_HEAP_SUMMARY, (int64_t)((uint64_t)event->time_ns + duration_ns));
    jfr_put(out, id);
    jfr_put(out, jfr_text_key(&file->pools, TYPE_GC_WHEN, "After GC"));
    jfr_put(out, number_named(event, "heap_used"));
    jfr_close_event(file);
}

static void write_process(struct export *export, const struct event *event)
{
    struct buffer *out = jfr_open_event(&export->file, TYPE_JVM_INFORMATION, event->time_ns);
    jfr_put_string(out, text_named(event, "jvm"));
    jfr_put_string(out, text_named(event, "java_version"));
    jfr_put_string(out, text_named(event, "main"));
    jfr_put(out, number_named(event, "pid"));
    jfr_close_event(&export->file);
}

static void put_value(struct jfr_file *file, enum field_kind kind, union value value)
{
    if (kind == FIELD_STACK)
        jfr_put(&file->event, jfr_stack_key(&file->pools, value.stack));
    else if (kind == FIELD_TEXT)
        jfr_put_string(&file->event, value.text);
    else if (kind == FIELD_REAL)
        buffer_append(&file->event, &(uint64_t){htobe64(value.number)}, sizeof value.real);
    else
        jfr_put(&file->event, value.number);
}

static void write_own(struct export *export, const struct event *event)
{
    const struct event_type *type = event->type;
    uint32_t id = map_get(&export->own_type_ids, (uintptr_t)type);
    if (!id) {
        id = TYPE_FIRST_OWN + (uint32_t) export->file.own_types.count;
        must(array_push(&export->file.own_types, type) &&
             map_put(&export->own_type_ids, (uintptr_t)type, id));
    }
    int duration = jfr_duration_field(type), stack = jfr_stack_field(type);
    struct buffer *out = jfr_open_event(&export->file, id, event->time_ns);
    jfr_put(out, duration < 0 ? 0 : event->values[duration].number);
    put_thread_and_stack(export, event, stack);
    for (int i = 0; i < (int)type->field_count; i++)
        if (i != duration && i != stack)
            put_value(&export->file, type->fields[i].kind, event->values[i]);
    put_labels(export, event);
    jfr_close_event(&export->file);
}

static struct export *export_of(struct output *output)
{
    if (!output->state) {
        struct export *export = calloc(1, sizeof *export);
        must(export);
        export->file.output = output;
        export->file.pools.functions = &output->profile->functions;
        output->state = export;
    }
    return output->state;
}

static void take_event(struct output *output, const struct event *event)
{
    struct export *export = export_of(output);
    const char *name = event->type->name;
    bool sampled = event->type->flags & EVENT_SAMPLED;
    size_t kind = 0;
    while (kind < COUNT_OF(timed_kinds) && strcmp(name, timed_kinds[kind].name) != 0)
        kind++;
    end_chunk_if_full(export);
    if (sampled && kind < COUNT_OF(timed_kinds))
        write_timed(export, kind, event);
    else if (sampled && strcmp(name, "alloc") == 0)
        write_allocation(export, event);
    else if (sampled && strcmp(name, "lock") == 0)
        write_lock(export, event);
    else if (strcmp(name, "gc") == 0)
        write_collection(export, event);
    else if (strcmp(name, "process") == 0)
        write_process(export, event);
    else
        write_own(export, event);
}

static bool finish(struct output *output, struct error *error)
{
    struct export *export = export_of(output);
    if (export->too_heavy)
        return error_set(error,
                         "cannot write JFR, which repeats a sample for each period: one sample "
                         "stands for more than %d. Use --format pprof",
                         MOST_REPEATS);
    return jfr_write_chunk(&export->file, true) || error_set(error, "out of memory");
}

static void release(void *state)
{
    struct export *export = state;
    if (!export)
        return;
    jfr_file_free(&export->file);
    map_free(&export->own_type_ids);
    for (size_t i = 0; i < COUNT_OF(timed_kinds); i++)
        array_free(&export->timed[i].carried_ns);
    buffer_free(&export->text);
    free(export);
}

const struct format format_jfr = {
    .name = "jfr",
    .summary = "Flight Recorder events, for JDK Mission Control and `jfr print`",
    .extensions = {".jfr"},
    .binary = true,
    .needs = {.no_stacks = true},
    .event = take_event,
    .finish = finish,
    .release = release,
};
