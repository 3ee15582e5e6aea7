#include "reader/jfr/constants.h"

#include "base/class_name.h"
#include "schema/jfr_layout.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_CACHED_FRAMES = 1 << 17,
    CHUNK_BYTES_A_CACHED_FRAME = 128
};

/* Stacks repeat few frames many times, so a frame is first looked up by its bytes. */
struct cached_frame {
    uint64_t bytes[2];
    const struct jfr_type *type;
    uint32_t frame;
};

/* Where results are remembered for a field, or NULL when it does not refer to a pool. */
static struct map *memory_of(const struct jfr_record *record, enum jfr_field_name name)
{
    const struct jfr_field *field = record->type ? record->type->named[name] : NULL;
    if (!field || !field->pooled || field->repeated)
        return NULL;
    /* A result means something only to the kind of field that stored it. */
    enum jfr_field_name use =
        name == JFR_stackTrace || name == JFR_method || name == JFR_type ? name
        : name == JFR_objectClass || name == JFR_monitorClass || name == JFR_parkedClass
            ? JFR_objectClass
            : JFR_eventThread;
    if (!field->type->resolved.count)
        field->type->resolved_as = use;
    return field->type->resolved_as == use ? &field->type->resolved : NULL;
}

static uint32_t recall(const struct jfr_record *record, enum jfr_field_name name)
{
    const struct map *memory = memory_of(record, name);
    return memory ? map_get(memory, record->values[name]) : 0;
}

static uint32_t remember(struct jfr_chunk *chunk, const struct jfr_record *record,
                         enum jfr_field_name name, uint32_t result)
{
    struct map *memory = memory_of(record, name);
    source_allocated(chunk->source,
                     result && (!memory || map_put(memory, record->values[name], result)));
    return result;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_java_descriptor(const char *descriptor)
{
    return !strstr(descriptor, ")L;");
}

/* async-profiler says why a walk failed in a frame of no library. */
static bool is_failure(const struct method *method)
{
    static const char *const prefixes[] = {"break_",        "unknown",   "not_walkable",
                                           "no_Java_frame", "GC_active", "storage_overflow",
                                           "deoptimization"};
    for (size_t i = 0; i < COUNT_OF(prefixes) && !*method->file; i++)
        if (starts_with(method->name, prefixes[i]))
            return true;
    return false;
}

static void name_symbol(struct jfr_chunk *chunk, struct method *method)
{
    *method = (struct method){"", method->name, "", method->holder};
    char marker[128];
    if (is_failure(method)) {
        snprintf(marker, sizeof marker, MARKER_UNWALKABLE_PREFIX "%s]", method->name);
        method->name = jfr_keep(chunk, marker);
    } else if (!*method->file && strcmp(method->name, "truncated") == 0) {
        method->name = MARKER_TRUNCATED;
    }
}

static uint32_t method_of(struct jfr_chunk *chunk, const struct jfr_record *frame)
{
    uint32_t known = recall(frame, JFR_method);
    if (known)
        return known;
    struct jfr_record record, holder;
    jfr_follow(chunk, frame, JFR_method, &record);
    jfr_follow(chunk, &record, JFR_type, &holder);
    struct method method = {.file = ""};
    method.name = record.type ? jfr_keep(chunk, jfr_text(chunk, &record, JFR_name)) : "[unknown]";
    method.descriptor = jfr_keep(chunk, jfr_text(chunk, &record, JFR_descriptor));
    char *holder_name = jfr_text(chunk, &holder, JFR_name);
    bool java = is_java_descriptor(method.descriptor);
    if (java)
        class_name_dot(holder_name);
    method.holder = holder_name;
    if (!java)
        name_symbol(chunk, &method);
    return remember(chunk, frame, JFR_method, catalog_add_method(chunk->source->catalog, method));
}

static enum frame_kind described_kind(struct jfr_chunk *chunk, const struct jfr_record *frame)
{
    uint32_t known = recall(frame, JFR_type);
    if (known)
        return known - 1;
    const char *description = jfr_text(chunk, frame, JFR_type);
    enum frame_kind kind = FRAME_JAVA;
    for (enum jfr_frame_type type = 0; type < JFR_FRAME_TYPE_COUNT; type++)
        if (strcmp(description, jfr_frame_type(type).description) == 0)
            kind = jfr_frame_type(type).kind;
    remember(chunk, frame, JFR_type, kind + 1);
    return kind;
}

static enum frame_kind kind_of(const struct method *method, enum frame_kind described)
{
    if (*method->holder)
        return described <= FRAME_JNI ? described : FRAME_JAVA;
    if (described == FRAME_KERNEL)
        return FRAME_KERNEL;
    if (*method->name == '[')
        return FRAME_MARKER;
    if (starts_with(method->file, "libjvm."))
        return FRAME_JVM;
    return *method->file || described == FRAME_JVM ? FRAME_NATIVE : FRAME_STUB;
}

static uint32_t read_frame(struct jfr_chunk *chunk, const struct jfr_type *type, struct cursor *in)
{
    struct catalog *catalog = chunk->source->catalog;
    struct jfr_record record;
    jfr_read_record(chunk, type, in, &record);
    struct frame frame = {.method = method_of(chunk, &record), .bci = -1};
    if (!frame.method)
        return 0;
    const struct method *method = catalog_method(catalog, frame.method);
    frame.kind = kind_of(method, described_kind(chunk, &record));
    /* Flight Recorder has one frame type for both compilers. */
    const struct jfr_field *frame_type = type->named[JFR_type];
    if (frame.kind == FRAME_C2 && frame_type->type->pool.count <= JFR_C1_COMPILED)
        frame.kind = FRAME_JAVA;
    int32_t line = (int32_t)record.values[JFR_lineNumber];
    int32_t bci = (int32_t)record.values[JFR_bytecodeIndex];
    frame.line = line > 0 ? (uint32_t)line : 0;
    if (*method->holder && frame.kind != FRAME_JNI && bci >= 0)
        frame.bci = bci;
    return catalog_add_frame(catalog, frame);
}

/* The bytes of the next `count` integers, and zeros, when they fit in `words`; else 0. */
static size_t load_integers(const struct cursor *in, size_t count, uint64_t words[2])
{
    __uint128_t bytes, high_bits = (__uint128_t)0x8080808080808080U << 64 | 0x8080808080808080U;
    if (cursor_left(in) < sizeof bytes || count > sizeof bytes)
        return 0;
    memcpy(&bytes, in->at, sizeof bytes);
    __uint128_t ends = ~bytes & high_bits;
    while (--count)
        ends &= ends - 1;
    if (!ends)
        return 0;
    bytes &= ends ^ (ends - 1);
    memcpy(words, &bytes, sizeof bytes);
    int bit = (uint64_t)ends ? __builtin_ctzll((uint64_t)ends) : 64 + __builtin_ctzll(ends >> 64);
    return (size_t)bit / 8 + 1;
}

static uint32_t next_frame(struct jfr_constants *constants, const struct jfr_type *type,
                           struct cursor *in)
{
    uint64_t bytes[2];
    size_t size = type->only_integers ? load_integers(in, type->fields.count, bytes) : 0;
    if (!size)
        return read_frame(constants->chunk, type, in);
    struct cached_frame *cached =
        &constants->frame_cache[map_hash(bytes[0] ^ map_hash(bytes[1])) & constants->cache_mask];
    if (cached->type == type && memcmp(cached->bytes, bytes, sizeof bytes) == 0) {
        in->at += size;
        return cached->frame;
    }
    const uint8_t *start = in->at;
    uint32_t frame = read_frame(constants->chunk, type, in);
    if (in->at == start + size) /* not so after an integer of nine bytes */
        *cached = (struct cached_frame){{bytes[0], bytes[1]}, type, frame};
    return frame;
}

static bool make_cache(struct jfr_constants *constants)
{
    if (constants->frame_cache)
        return true;
    size_t count = 1, wanted = cursor_left(&constants->chunk->bytes) / CHUNK_BYTES_A_CACHED_FRAME;
    while (count < wanted && count < MOST_CACHED_FRAMES)
        count *= 2;
    constants->cache_mask = count - 1;
    constants->frame_cache = calloc(count, sizeof *constants->frame_cache);
    return constants->frame_cache != NULL;
}

/* Returns the position after the depth in `stacks`, or 0 without memory. */
static uint32_t add_stack(struct jfr_constants *constants, const struct jfr_record *trace)
{
    struct jfr_chunk *chunk = constants->chunk;
    const struct jfr_field *field = trace->type ? trace->type->named[JFR_frames] : NULL;
    struct cursor in = jfr_at(chunk, trace->values[JFR_frames]);
    uint64_t count = field && field->repeated && !field->pooled ? jfr_integer(&in) : 0;
    const char *root = count ? NULL : MARKER_UNWALKABLE_PREFIX "no stack]";
    if (count && (trace->values[JFR_truncated] || count > STACK_MAX_DEPTH))
        root = MARKER_TRUNCATED;
    if (root && count >= STACK_MAX_DEPTH)
        count = STACK_MAX_DEPTH - 1;
    uint32_t depth = (uint32_t)count + (root != NULL);
    size_t start = constants->stacks.count + 1;
    if (!make_cache(constants) || !array_reserve(&constants->stacks, start + depth))
        return 0;
    uint32_t *frames = constants->stacks.items + start;
    frames[-1] = depth;
    bool whole =
        !root || (*frames = catalog_add_symbol(chunk->source->catalog, FRAME_MARKER, root, ""));
    for (uint32_t i = 1; i <= count && whole; i++)
        whole = (frames[depth - i] = next_frame(constants, field->type, &in));
    chunk->damaged |= in.failed;
    constants->stacks.count = start + depth;
    source_check_memory(chunk->source, constants->stacks.count * sizeof *frames);
    return whole ? (uint32_t)start : 0;
}

struct stack jfr_stack(struct jfr_constants *constants, const struct jfr_record *event)
{
    uint32_t start = recall(event, JFR_stackTrace);
    if (!start) {
        struct jfr_record trace;
        jfr_follow(constants->chunk, event, JFR_stackTrace, &trace);
        start = remember(constants->chunk, event, JFR_stackTrace, add_stack(constants, &trace));
    }
    if (!start)
        return (struct stack){0};
    return (struct stack){constants->stacks.items + start, constants->stacks.items[start - 1]};
}

uint32_t jfr_thread(struct jfr_constants *constants, const struct jfr_record *event,
                    enum jfr_field_name name)
{
    struct jfr_chunk *chunk = constants->chunk;
    uint32_t known = recall(event, name);
    if (known)
        return known;
    struct jfr_record record;
    jfr_follow(chunk, event, name, &record);
    if (!record.type)
        return 0;
    struct thread_identity thread = {
        jfr_text(chunk, &record, JFR_javaName), record.values[JFR_javaThreadId],
        (uint32_t)record.values[JFR_osThreadId], record.values[JFR_virtual] != 0};
    if (!*thread.name)
        thread.name = jfr_text(chunk, &record, JFR_osName);
    thread.name = jfr_keep(chunk, thread.name);
    return remember(chunk, event, name, catalog_add_thread(chunk->source->catalog, thread));
}

const char *jfr_class(struct jfr_constants *constants, const struct jfr_record *event,
                      enum jfr_field_name name)
{
    struct jfr_chunk *chunk = constants->chunk;
    uint32_t number = recall(event, name);
    if (!number) {
        struct jfr_record record;
        jfr_follow(chunk, event, name, &record);
        struct buffer text = {0};
        class_name_append(&text, jfr_text(chunk, &record, JFR_name));
        const char *kept = jfr_keep(chunk, buffer_string(&text));
        bool whole = !text.failed && array_push(&constants->classes, kept);
        buffer_free(&text);
        number = remember(chunk, event, name, whole ? (uint32_t)constants->classes.count : 0);
    }
    return number ? constants->classes.items[number - 1] : "";
}

void jfr_constants_free(struct jfr_constants *constants)
{
    array_free(&constants->stacks);
    free((void *)constants->classes.items);
    free(constants->frame_cache);
}
