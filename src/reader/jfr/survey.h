/* What a JFR file says about itself: the process, and how its samples were taken. A chunk may say
 * so after its samples, so this takes a pass of its own. Zeroed, it knows nothing. */
#pragma once

#include "reader/jfr/chunk.h"

struct jfr_survey {
    /* From async-profiler's settings. */
    const char *event, *engine;
    uint64_t interval_ns, wall_interval_ns;
    bool has_wall;
    /* From Flight Recorder's. */
    uint64_t period_ns, native_period_ns;

    uint64_t pid, cpus;
    const char *main, *jvm, *java_version;
};

void jfr_survey_setting(struct jfr_survey *survey, struct jfr_chunk *chunk,
                        const struct jfr_record *setting);
void jfr_survey_jvm(struct jfr_survey *survey, struct jfr_chunk *chunk,
                    const struct jfr_record *information);

/* 0 when the file does not say. */
uint64_t jfr_cpu_period_ns(const struct jfr_survey *survey);
uint64_t jfr_wall_period_ns(const struct jfr_survey *survey);
/* True when async-profiler sampled nothing but the wall clock. */
bool jfr_is_wall_only(const struct jfr_survey *survey);
/* True when its interval counts something other than time, such as cache misses. */
bool jfr_counts_occurrences(const struct jfr_survey *survey);
