#include "live/family.h"

#include "base/time.h"
#include "model/memory.h"
#include "output/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_LABEL_BYTES = 512
};

static const int64_t idle_ns = 600 * SECOND;

static const uint64_t bounds_us[FAMILY_BUCKETS - 1] = {
    1,     10,    25,     50,     100,    250,     500,     1000,    2500,     5000,     10000,
    25000, 50000, 100000, 250000, 500000, 1000000, 2500000, 5000000, 10000000, 30000000, 60000000};

/* Cut between characters. */
static size_t label_size(const char *label)
{
    size_t size = strnlen(label, MAX_LABEL_BYTES);
    while (size && (label[size] & 0xc0) == 0x80)
        size--;
    return size;
}

/* One that only stands at zero has nothing to lose. */
static int64_t idle_since_ns(const struct family_series *series, int64_t now_ns)
{
    return series->sum || family_count(series) ? series->used_ns : now_ns - idle_ns;
}

struct family_series *family_series(struct family *family, const char *label, bool worthy,
                                    int64_t now_ns)
{
    size_t size = label_size(label), named = 0;
    struct family_series *idlest = NULL;
    for (size_t i = 0; i < family->series.count; i++) {
        struct family_series *series = &family->series.items[i];
        if (strncmp(series->label, label, size) == 0 && !series->label[size]) {
            series->used_ns = now_ns;
            return series;
        }
        if (strcmp(series->label, FAMILY_OTHER) == 0)
            continue;
        named++;
        if (!idlest || idle_since_ns(series, now_ns) < idle_since_ns(idlest, now_ns))
            idlest = series;
    }
    if (family->label && strcmp(label, FAMILY_OTHER) != 0) {
        bool is_full = named >= family->limit;
        if (!worthy || (is_full && (!idlest || now_ns - idle_since_ns(idlest, now_ns) < idle_ns)))
            return family_series(family, FAMILY_OTHER, true, now_ns);
        if (is_full) {
            free(idlest->label);
            *idlest = family->series.items[--family->series.count];
        }
    }
    struct family_series series = {strndup(label, size), .used_ns = now_ns};
    must(series.label && array_push(&family->series, series));
    return &family->series.items[family->series.count - 1];
}

void family_observe(struct family_series *series, uint64_t duration_ns)
{
    series->sum += duration_ns;
    for (size_t i = 0; i < FAMILY_BUCKETS; i++)
        series->buckets[i] += i == COUNT_OF(bounds_us) || duration_ns <= bounds_us[i] * MICROSECOND;
}

void family_observe_all(struct family_series *series, const struct histogram *durations,
                        uint64_t sum_ns)
{
    series->sum += sum_ns;
    for (size_t i = 0; i < FAMILY_BUCKETS; i++)
        series->buckets[i] += histogram_count_up_to(
            durations, i == COUNT_OF(bounds_us) ? UINT64_MAX : bounds_us[i] * MICROSECOND);
}

void family_write_label(const char *key, const char *value, struct buffer *out)
{
    buffer_printf(out, "%s=\"", key);
    for (; *value; value++) {
        if (*value == '\\' || *value == '"' || *value == '\n')
            buffer_byte(out, '\\');
        buffer_byte(out, *value == '\n' ? 'n' : (uint8_t)*value);
    }
    buffer_byte(out, '"');
}

static void write_heading(const char *name, const char *help, const char *type, struct buffer *out)
{
    buffer_printf(out, "# HELP sampler_%s %s.\n# TYPE sampler_%s %s\n", name, help, name, type);
}

void family_write_gauge(const char *name, const char *help, uint64_t value, struct buffer *out)
{
    write_heading(name, help, "gauge", out);
    buffer_printf(out, "sampler_%s %" PRIu64 "\n", name, value);
}

struct line {
    const char *name, *suffix;
    const char *label; /* as it is written, or "" */
    const char *bound; /* of a bucket, or NULL */
    uint64_t value;
    bool in_seconds;
};

static void write_line(struct line line, struct buffer *out)
{
    bool has_labels = *line.label || line.bound;
    buffer_text(out, "sampler_");
    buffer_text(out, line.name);
    buffer_text(out, line.suffix);
    buffer_text(out, has_labels ? "{" : "");
    buffer_text(out, line.label);
    if (line.bound) {
        buffer_text(out, *line.label ? ",le=\"" : "le=\"");
        buffer_text(out, line.bound);
        buffer_byte(out, '"');
    }
    buffer_text(out, has_labels ? "} " : " ");
    text_number(out, line.in_seconds ? line.value / SECOND : line.value);
    if (line.in_seconds)
        buffer_printf(out, ".%09" PRIu64, line.value % SECOND);
    buffer_byte(out, '\n');
}

static const char *bound_text(size_t bucket)
{
    static char texts[COUNT_OF(bounds_us)][16];
    if (bucket == COUNT_OF(bounds_us))
        return "+Inf";
    if (!*texts[bucket])
        snprintf(texts[bucket], sizeof *texts, "%g", (double)bounds_us[bucket] / 1e6);
    return texts[bucket];
}

static void write_series(const struct family *family, const struct family_series *series,
                         const char *label, struct buffer *out)
{
    const char *name = family->name;
    if (family->is_histogram) {
        for (size_t i = 0; i < FAMILY_BUCKETS; i++)
            write_line(
                (struct line){name, "_bucket", label, bound_text(i), .value = series->buckets[i]},
                out);
        write_line((struct line){name, "_count", label, .value = family_count(series)}, out);
    }
    write_line((struct line){name, family->is_histogram ? "_sum" : "", label, .value = series->sum,
                             .in_seconds = family->in_seconds},
               out);
}

static const char *label_text(const struct family *family, const struct family_series *series,
                              struct buffer *scratch)
{
    scratch->size = 0;
    if (family->label)
        family_write_label(family->label, series->label, scratch);
    return buffer_string(scratch);
}

void family_write(const struct family *family, struct buffer *out)
{
    if (!family->series.count)
        return;
    const struct family_series *first = family->series.items, *end = first + family->series.count;
    struct buffer label = {0};
    write_heading(family->name, family->help, family->is_histogram ? "histogram" : "counter", out);
    for (const struct family_series *series = first; series < end; series++)
        write_series(family, series, label_text(family, series, &label), out);
    if (family->errors_name)
        write_heading(family->errors_name, family->errors_help, "counter", out);
    for (const struct family_series *series = first; family->errors_name && series < end; series++)
        write_line((struct line){family->errors_name, "", label_text(family, series, &label),
                                 .value = series->errors},
                   out);
    must(!label.failed);
    buffer_free(&label);
}

void family_free(struct family *family)
{
    for (size_t i = 0; i < family->series.count; i++)
        free(family->series.items[i].label);
    array_free(&family->series);
}
