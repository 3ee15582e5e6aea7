#include "live/family.h"

#include "base/time.h"
#include "model/memory.h"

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
        if (!idlest || series->used_ns < idlest->used_ns)
            idlest = series;
    }
    if (family->label && strcmp(label, FAMILY_OTHER) != 0) {
        bool is_full = named >= family->limit;
        if (!worthy || (is_full && (!idlest || now_ns - idlest->used_ns < idle_ns)))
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

void family_write_label(const char *key, const char *value, FILE *file)
{
    fprintf(file, "%s=\"", key);
    for (; *value; value++) {
        if (strchr("\\\"\n", *value))
            fputc('\\', file);
        fputc(*value == '\n' ? 'n' : *value, file);
    }
    fputc('"', file);
}

static void write_heading(const char *name, const char *help, const char *type, FILE *file)
{
    fprintf(file, "# HELP sampler_%s %s.\n# TYPE sampler_%s %s\n", name, help, name, type);
}

void family_write_gauge(const char *name, const char *help, uint64_t value, FILE *file)
{
    write_heading(name, help, "gauge", file);
    fprintf(file, "sampler_%s %" PRIu64 "\n", name, value);
}

struct line {
    const char *name, *suffix;
    const char *bound; /* of a bucket, or NULL */
    uint64_t value;
    bool in_seconds;
};

static void write_line(const struct family *family, const struct family_series *series,
                       struct line line, FILE *file)
{
    bool has_labels = family->label || line.bound;
    fprintf(file, "sampler_%s%s%s", line.name, line.suffix, has_labels ? "{" : "");
    if (family->label)
        family_write_label(family->label, series->label, file);
    if (line.bound)
        family_write_label(family->label ? ",le" : "le", line.bound, file);
    fprintf(file, "%s %" PRIu64, has_labels ? "}" : "",
            line.in_seconds ? line.value / SECOND : line.value);
    if (line.in_seconds)
        fprintf(file, ".%09" PRIu64, line.value % SECOND);
    fputc('\n', file);
}

static void write_buckets(const struct family *family, const struct family_series *series,
                          FILE *file)
{
    for (size_t i = 0; i < FAMILY_BUCKETS; i++) {
        char bound[32] = "+Inf";
        if (i < COUNT_OF(bounds_us))
            snprintf(bound, sizeof bound, "%g", (double)bounds_us[i] / 1e6);
        write_line(family, series,
                   (struct line){family->name, "_bucket", bound, .value = series->buckets[i]},
                   file);
    }
    write_line(family, series,
               (struct line){family->name, "_count", .value = series->buckets[FAMILY_BUCKETS - 1]},
               file);
}

void family_write(const struct family *family, FILE *file)
{
    if (!family->series.count)
        return;
    const struct family_series *first = family->series.items, *end = first + family->series.count;
    write_heading(family->name, family->help, family->is_histogram ? "histogram" : "counter", file);
    for (const struct family_series *series = first; series < end; series++) {
        if (family->is_histogram)
            write_buckets(family, series, file);
        write_line(family, series,
                   (struct line){family->name, family->is_histogram ? "_sum" : "",
                                 .value = series->sum, .in_seconds = family->in_seconds},
                   file);
    }
    if (!family->errors_name)
        return;
    write_heading(family->errors_name, family->errors_help, "counter", file);
    for (const struct family_series *series = first; series < end; series++)
        write_line(family, series, (struct line){family->errors_name, "", .value = series->errors},
                   file);
}

void family_free(struct family *family)
{
    for (size_t i = 0; i < family->series.count; i++)
        free(family->series.items[i].label);
    array_free(&family->series);
}
