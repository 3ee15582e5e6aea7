#include "schema/histogram.h"

#include <inttypes.h>
#include <string.h>

static uint32_t width_bits(uint32_t bucket)
{
    uint32_t octave = bucket >> HISTOGRAM_STEP_BITS;
    return octave ? octave - 1 : 0;
}

uint64_t histogram_lowest_ns(uint32_t bucket)
{
    uint32_t shift = width_bits(bucket);
    return (uint64_t)(bucket - (shift << HISTOGRAM_STEP_BITS)) << shift;
}

uint64_t histogram_middle_ns(uint32_t bucket)
{
    return histogram_lowest_ns(bucket) + (UINT64_C(1) << width_bits(bucket)) / 2;
}

bool histogram_add(struct histogram *histogram, uint32_t bucket, uint64_t count)
{
    size_t low = 0;
    for (size_t high = histogram->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (histogram->entries.items[middle].bucket < bucket)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == histogram->entries.count || histogram->entries.items[low].bucket != bucket) {
        if (!array_reserve(&histogram->entries, histogram->entries.count + 1))
            return false;
        struct histogram_entry *entry = &histogram->entries.items[low];
        memmove(entry + 1, entry, (histogram->entries.count++ - low) * sizeof *entry);
        *entry = (struct histogram_entry){.bucket = bucket};
    }
    histogram->entries.items[low].count += count;
    return true;
}

uint32_t histogram_bucket_at(const struct histogram *histogram, double share)
{
    /* 0.99 is not exact, and 99 durations of 100 must reach it. */
    double wanted = (double)histogram_count_up_to(histogram, UINT64_MAX) * share * (1 - 1e-12);
    uint64_t passed = 0;
    for (size_t i = 0; i < histogram->entries.count; i++) {
        passed += histogram->entries.items[i].count;
        if ((double)passed >= wanted)
            return histogram->entries.items[i].bucket;
    }
    return 0;
}

uint64_t histogram_count_up_to(const struct histogram *histogram, uint64_t limit_ns)
{
    uint64_t count = 0;
    for (size_t i = 0; i < histogram->entries.count; i++)
        if (histogram_middle_ns(histogram->entries.items[i].bucket) <= limit_ns)
            count += histogram->entries.items[i].count;
    return count;
}

void histogram_free(struct histogram *histogram)
{
    array_free(&histogram->entries);
}

void histogram_format(const struct histogram *histogram, struct buffer *out)
{
    for (size_t i = 0; i < histogram->entries.count; i++) {
        const struct histogram_entry *entry = &histogram->entries.items[i];
        buffer_printf(out, "%s%" PRIu64 ":%" PRIu64, i ? " " : "",
                      histogram_lowest_ns(entry->bucket), entry->count);
    }
}

bool histogram_add_text(struct histogram *histogram, const char *text)
{
    for (char *end;; text = end) {
        uint64_t lowest_ns = strtoull(text, &end, 10);
        if (*end != ':')
            return true;
        if (!histogram_add(histogram, histogram_bucket(lowest_ns), strtoull(end + 1, &end, 10)))
            return false;
    }
}
