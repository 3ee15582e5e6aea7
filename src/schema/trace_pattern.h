/* An item of the option `trace`: PATTERN[:TIME]. Class names here have dots. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Implied in a JVM that has sampler.jar, so it is no mistake when this matches nothing. */
#define TRACE_ANNOTATED "@sampler.Traced"

enum {
    TRACE_PATTERN_BYTES = 512,
    TRACE_MAX_FOLLOW = 32
};

struct trace_pattern {
    char glob[TRACE_PATTERN_BYTES]; /* without the @ */
    bool is_annotation;
    int64_t threshold_ns; /* -1 when none is given */
};

/* Also takes Shop::checkout, Shop#checkout, com/acme/Shop.checkout and a trailing (). */
bool trace_pattern_parse(struct trace_pattern *pattern, const char *text, struct error *error);
bool trace_pattern_check(const char *text, struct error *error);

/* A star matches any run of characters. Every dot but the last also matches a dollar sign. */
bool trace_glob_matches(const char *glob, const char *name);
/* False when the class can hold no method that the pattern matches. */
bool trace_pattern_may_match(const struct trace_pattern *pattern, const char *class_name);
/* `method` is "com.acme.Shop.checkout". A pattern that names its class matches too. */
bool trace_pattern_matches(const struct trace_pattern *pattern, const char *class_name,
                           const char *method);
/* A pattern without a package matches the annotation in any package. */
bool trace_pattern_matches_annotation(const struct trace_pattern *pattern, const char *class_name);
