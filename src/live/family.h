/* One Prometheus counter or histogram, with at most one label and a bounded number of series. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "schema/histogram.h"

#define FAMILY_OTHER "[other]" /* the series that takes what has no room */

enum {
    FAMILY_BUCKETS = 23
};

struct family_series {
    char *label;
    uint64_t sum;                     /* of amounts, or of a histogram's durations */
    uint64_t buckets[FAMILY_BUCKETS]; /* cumulative; the last is the count */
    uint64_t errors;
    int64_t used_ns;
};

struct family {
    const char *name, *help; /* without "sampler_" */
    const char *label;       /* the key; NULL for a single series */
    size_t limit;            /* of series, beside FAMILY_OTHER */
    bool in_seconds;         /* amounts are nanoseconds, and shown as seconds */
    bool is_histogram;
    const char *errors_name, *errors_help; /* a counter that goes with a histogram, or NULL */

    ARRAY(struct family_series) series;
};

/* The label's series, or FAMILY_OTHER's. A new label gets one only if it is `worthy`, and there is
 * room or another stands at zero or has been idle for ten minutes. Valid until the next call. */
struct family_series *family_series(struct family *family, const char *label, bool worthy,
                                    int64_t now_ns);

static inline uint64_t family_count(const struct family_series *series)
{
    return series->buckets[FAMILY_BUCKETS - 1];
}

void family_observe(struct family_series *series, uint64_t duration_ns);
void family_observe_all(struct family_series *series, const struct histogram *durations,
                        uint64_t sum_ns);

/* In the text format 0.0.4. */
void family_write(const struct family *family, struct buffer *out);
void family_write_gauge(const char *name, const char *help, uint64_t value, struct buffer *out);
/* `key="value"`, escaped. */
void family_write_label(const char *key, const char *value, struct buffer *out);
void family_free(struct family *family);
