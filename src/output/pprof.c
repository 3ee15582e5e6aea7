/* pprof's profile.proto, gzipped. A function of the model, with its line, is a location there. */
#include "output/format.h"
#include "output/protobuf.h"
#include "output/text.h"

#include <string.h>
#include <zlib.h>

/* Field numbers. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD = 12,
    PROFILE_COMMENT = 13,
    ID = 1,
    PAIR_FIRST = 1, /* of a value type, a label or a line */
    PAIR_SECOND = 2,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES = 2,
    SAMPLE_LABEL = 3,
    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_INLINE_FRAMES = 10,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4
};

enum {
    CHUNK_BYTES = 1 << 16,
    GZIP_WINDOW_BITS = 15 + 16,
    GZIP_MEMORY_LEVEL = 8
};

/* The names that Go's own profiles use, by which Parca and Pyroscope know what they are given. */
static const struct value_names {
    const char *event, *count, *weight, *period;
} conventions[] = {
    {"alloc", "alloc_objects", "alloc_space", "space"},
    {"live", "inuse_objects", "inuse_space", "space"},
    {"lock", "contentions", "delay", "delay"},
};

struct writer {
    FILE *file;
    const struct profile *profile;
    z_stream gzip;
    struct intern strings; /* an id is the index plus one */
    struct buffer out, message, inner;
};

static void compress_out(struct writer *writer, int flush)
{
    must(!writer->out.failed);
    if (flush == Z_NO_FLUSH && writer->out.size < CHUNK_BYTES)
        return;
    uint8_t packed[CHUNK_BYTES];
    writer->gzip.next_in = writer->out.bytes;
    writer->gzip.avail_in = (uInt)writer->out.size;
    do {
        writer->gzip.next_out = packed;
        writer->gzip.avail_out = sizeof packed;
        deflate(&writer->gzip, flush);
        fwrite(packed, 1, sizeof packed - writer->gzip.avail_out, writer->file);
    } while (!writer->gzip.avail_out);
    writer->out.size = 0;
}

/* A new string joins the table at once: a message's fields may come in any order. */
static uint64_t string(struct writer *writer, const char *text)
{
    uint32_t known = intern_count(&writer->strings);
    uint32_t id = intern_add(&writer->strings, text, strlen(text));
    must(id);
    if (id > known)
        protobuf_bytes(&writer->out, PROFILE_STRING, text, strlen(text));
    return id - 1;
}

static void add_pair(struct writer *writer, struct buffer *out, unsigned field, uint64_t first,
                     uint64_t second)
{
    protobuf_number(&writer->inner, PAIR_FIRST, first);
    protobuf_number(&writer->inner, PAIR_SECOND, second);
    protobuf_nest(out, field, &writer->inner);
}

static void add_texts(struct writer *writer, struct buffer *out, unsigned field, const char *first,
                      const char *second)
{
    uint64_t first_index = string(writer, first);
    add_pair(writer, out, field, first_index, string(writer, second));
}

static void end_message(struct writer *writer, unsigned field)
{
    protobuf_nest(&writer->out, field, &writer->message);
    compress_out(writer, Z_NO_FLUSH);
}

/* Events without durations have one value. */
static bool only_counts(const struct series *series)
{
    return series->is_custom && series->unit == FIELD_COUNT;
}

static void write_header(struct writer *writer, const struct series *series)
{
    const struct profile *profile = writer->profile;
    struct value_names names = {series->name, "samples", series->name, series->name};
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        if (strcmp(conventions[i].event, series->name) == 0)
            names = conventions[i];
    if (series->is_custom)
        names = (struct value_names){series->name, "events", "duration", "duration"};
    const char *unit = unit_name(series->unit, "count");
    string(writer, "");
    add_texts(writer, &writer->out, PROFILE_SAMPLE_TYPE, names.count, "count");
    if (!only_counts(series))
        add_texts(writer, &writer->out, PROFILE_SAMPLE_TYPE, names.weight, unit);
    add_texts(writer, &writer->out, PROFILE_PERIOD_TYPE,
              only_counts(series) ? names.count : names.period, unit);
    protobuf_number(&writer->out, PROFILE_PERIOD, series->period);
    protobuf_number(&writer->out, PROFILE_TIME, (uint64_t)profile->start_ns);
    protobuf_number(&writer->out, PROFILE_DURATION, (uint64_t)profile_duration_ns(profile));
    struct texts warnings = profile_warnings(profile);
    for (size_t i = 0; i < warnings.count; i++) {
        uint64_t comment = string(writer, warnings.items[i]);
        protobuf_number(&writer->out, PROFILE_COMMENT, comment);
    }
    texts_free(&warnings);
    /* Says that all is named already, so that pprof looks for no binary. */
    protobuf_number(&writer->message, ID, 1);
    protobuf_number(&writer->message, MAPPING_FILE, string(writer, "java"));
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
        protobuf_number(&writer->message, field, true);
    end_message(writer, PROFILE_MAPPING);
}

static void write_locations(struct writer *writer, const struct tree *tree)
{
    const struct functions *functions = &writer->profile->functions;
    bool *written = allocate(functions->list.count, sizeof *written);
    struct map by_name = {0}; /* the lines of a method share one of pprof's functions */
    for (size_t i = 1; i < tree->nodes.count; i++) {
        uint32_t id = tree->nodes.items[i].function;
        if (written[id])
            continue;
        written[id] = true;
        const struct function *function = function_at(functions, id);
        if (!map_get(&by_name, (uintptr_t)function->name)) {
            must(map_put(&by_name, (uintptr_t)function->name, id));
            protobuf_number(&writer->message, ID, id);
            protobuf_number(&writer->message, FUNCTION_NAME, string(writer, function->name));
            protobuf_number(&writer->message, FUNCTION_FILE, string(writer, function->file));
            end_message(writer, PROFILE_FUNCTION);
        }
        protobuf_number(&writer->message, ID, id);
        protobuf_number(&writer->message, LOCATION_MAPPING, 1);
        add_pair(writer, &writer->message, LOCATION_LINE,
                 map_get(&by_name, (uintptr_t)function->name), function->line);
        end_message(writer, PROFILE_LOCATION);
    }
    map_free(&by_name);
    free(written);
}

static void write_sample(struct writer *writer, const struct series *series,
                         const struct cell *cell)
{
    const struct node *nodes = series->tree.nodes.items;
    for (uint32_t at = cell->node; at; at = nodes[at].parent)
        buffer_varint(&writer->inner, nodes[at].function);
    protobuf_nest(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
    uint64_t count = cell->samples;
    for (uint32_t i = 0; i < series->sum_count; i++)
        if (strcmp(series->sum_fields[i].name, "count") == 0)
            count = cell->sums[i];
    buffer_varint(&writer->inner, count);
    if (!only_counts(series))
        buffer_varint(&writer->inner, cell->weight);
    protobuf_nest(&writer->message, SAMPLE_VALUES, &writer->inner);

    const struct catalog *catalog = writer->profile->catalog;
    const struct context *context = profile_context(writer->profile, cell->context);
    if (context->thread)
        add_texts(writer, &writer->message, SAMPLE_LABEL, "thread",
                  thread_name(catalog, context->thread));
    size_t label_count;
    const struct label *labels = catalog_labels(catalog, context->labels, &label_count);
    for (size_t i = 0; i < label_count; i++)
        add_texts(writer, &writer->message, SAMPLE_LABEL, labels[i].key, labels[i].value);
    end_message(writer, PROFILE_SAMPLE);
}

static bool finish(struct output *output, struct error *error)
{
    (void)error;
    /* A custom event is unknown until one comes. */
    const struct series empty = {.name = "cpu",
                                 .unit = FIELD_DURATION,
                                 .is_custom = output->profile->selection->events.count};
    const struct series *series = profile_main_series(output->profile);
    series = series ? series : &empty;
    struct writer writer = {.file = output->file, .profile = output->profile};
    must(deflateInit2(&writer.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL,
                      Z_DEFAULT_STRATEGY) == Z_OK);
    write_header(&writer, series);
    write_locations(&writer, &series->tree);
    for (size_t i = 0; i < series->cells.count; i++)
        write_sample(&writer, series, &series->cells.items[i]);
    compress_out(&writer, Z_FINISH);
    deflateEnd(&writer.gzip);
    intern_free(&writer.strings);
    buffer_free(&writer.out);
    buffer_free(&writer.message);
    buffer_free(&writer.inner);
    return true;
}

const struct format format_pprof = {
    .name = "pprof",
    .summary = "for go tool pprof, Parca and Pyroscope",
    .extensions = {".pb.gz", ".pprof", ".pprof.gz", ".pb"},
    .binary = true,
    .one_event = true,
    .needs = {.lines = true},
    .finish = finish,
};
