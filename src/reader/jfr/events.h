/* Maps the events of Flight Recorder and of async-profiler to ours (docs/imports.md). */
#pragma once

#include "reader/jfr/constants.h"
#include "reader/jfr/survey.h"

struct jfr_clock {
    int64_t start_ns;
    uint64_t start_ticks;
    double tick_ns;
};

/* Passes on the events of a chunk whose types and pools are known. */
void jfr_import_events(struct jfr_chunk *chunk, struct cursor events, struct jfr_clock clock,
                       struct jfr_survey *survey);
