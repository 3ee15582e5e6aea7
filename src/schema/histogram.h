/* Durations counted in buckets, 32 to each power of two, so that the middle of a bucket is within
 * 1.6 % of all that it holds. A zeroed histogram is empty. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

enum {
    HISTOGRAM_BUCKET_BITS = 11,
    HISTOGRAM_STEP_BITS = 5
};

struct histogram_entry {
    uint32_t bucket;
    uint64_t count;
};

struct histogram {
    ARRAY(struct histogram_entry) entries; /* the buckets in use, in rising order */
};

static inline uint32_t histogram_bucket(uint64_t duration_ns)
{
    int shift = 63 - HISTOGRAM_STEP_BITS - __builtin_clzll(duration_ns | 1U << HISTOGRAM_STEP_BITS);
    return ((uint32_t)shift << HISTOGRAM_STEP_BITS) + (uint32_t)(duration_ns >> shift);
}

uint64_t histogram_lowest_ns(uint32_t bucket);
uint64_t histogram_middle_ns(uint32_t bucket);

/* False when memory runs out. */
bool histogram_add(struct histogram *histogram, uint32_t bucket, uint64_t count);
/* The first bucket at which `share` of the durations is reached; 0 for an empty histogram. */
uint32_t histogram_bucket_at(const struct histogram *histogram, double share);
/* How many durations are in buckets whose middle is at most `limit_ns`. */
uint64_t histogram_count_up_to(const struct histogram *histogram, uint64_t limit_ns);
void histogram_free(struct histogram *histogram);

/* As events carry it: "LOWEST_NS:COUNT" for each bucket, separated by spaces. */
void histogram_format(const struct histogram *histogram, struct buffer *out);
/* Adds the text's buckets, up to the first that is malformed. False when memory runs out. */
bool histogram_add_text(struct histogram *histogram, const char *text);
