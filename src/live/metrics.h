/* A JVM's events as Prometheus metrics. They outlive its feeds, so counters never fall. */
#pragma once

#include "live/feed.h"

#include <stdio.h>

struct metrics;

struct metrics *metrics_new(void);
void metrics_free(struct metrics *metrics);

/* As a feed's user does. */
void metrics_begin(struct metrics *metrics, struct feed *feed, const struct selection *selection);
void metrics_end(struct metrics *metrics);

/* Adds up what has come. Call it every few seconds: that is the period in which a method is hot. */
void metrics_gather(struct metrics *metrics);
void metrics_write(struct metrics *metrics, FILE *file);
