#include "reader/jfr/import.h"

#include "base/time.h"

/* Flight Recorder's own default, for a file that does not hold its settings. */
#define ASSUMED_PERIOD_NS (20 * MILLISECOND)

uint64_t import_span_ns(const struct import *import, uint64_t ticks)
{
    double ns = (double)ticks * import->clock.tick_ns;
    return ns < 0x1p62 ? (uint64_t)(ns + 0.5) : 0;
}

static int64_t time_ns(const struct import *import, uint64_t ticks)
{
    uint64_t start_ticks = import->clock.start_ticks, start_ns = (uint64_t)import->clock.start_ns;
    return (int64_t)((int64_t)(ticks - start_ticks) >= 0
                         ? start_ns + import_span_ns(import, ticks - start_ticks)
                         : start_ns - import_span_ns(import, start_ticks - ticks));
}

void import_emit(struct import *import, const struct jfr_record *record,
                 const struct event_type *type, union value *values)
{
    struct event event = {type, time_ns(import, record->values[JFR_startTime]), .values = values};
    if (type->flags & EVENT_SAMPLED) {
        bool sampled = record->type->named[JFR_sampledThread];
        event.thread =
            jfr_thread(&import->constants, record, sampled ? JFR_sampledThread : JFR_eventThread);
        values[SAMPLE_STACK].stack = jfr_stack(&import->constants, record);
    }
    if (!import->chunk->damaged && !import->chunk->source->failed)
        source_emit(import->chunk->source, event);
}

uint64_t import_period_or_assumed(uint64_t period_ns)
{
    return period_ns ? period_ns : ASSUMED_PERIOD_NS;
}
