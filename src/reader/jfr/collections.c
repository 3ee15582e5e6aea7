/* Imports GC pauses, whose cause and heap use stand in other events with the same id. */
#include "reader/jfr/import.h"
#include "schema/event_types.h"

#include <string.h>

void import_gc_pause(struct import *import, const struct jfr_record *record)
{
    uint64_t kib = map_get(&import->heap_kib_after, record->values[JFR_gcId]);
    uint32_t cause = map_get(&import->cause_numbers, record->values[JFR_gcId]);
    import_emit(import, record, &event_types[EVENT_GC],
                (union value[]){{.number = import_span_ns(import, record->values[JFR_duration])},
                                {.number = kib ? (kib - 1) * 1024 : 0},
                                {.text = cause ? import->causes.items[cause - 1] : ""}});
}

static bool is_after_collection(struct import *import, const struct jfr_record *summary)
{
    return strcmp(jfr_text(import->chunk, summary, JFR_when), "After GC") == 0;
}

/* async-profiler has no event for a pause, but writes a summary at either end of one. */
void import_heap_summary(struct import *import, const struct jfr_record *record)
{
    if (!import->survey->engine || import->present[GC_PAUSE])
        return;
    uint64_t start_ticks = import->collection_start_ticks, ticks = record->values[JFR_startTime];
    bool after = is_after_collection(import, record);
    import->collection_start_ticks = after ? 0 : ticks;
    if (!after || !start_ticks)
        return;
    struct jfr_record pause = *record;
    pause.values[JFR_startTime] = start_ticks;
    pause.values[JFR_duration] = ticks - start_ticks;
    import_gc_pause(import, &pause);
}

void survey_heap(struct import *import, const struct jfr_record *record)
{
    uint32_t kib = (uint32_t)(record->values[JFR_heapUsed] / 1024 % UINT32_MAX);
    if (is_after_collection(import, record))
        source_allocated(import->chunk->source,
                         map_put(&import->heap_kib_after, record->values[JFR_gcId], kib + 1));
}

void survey_cause(struct import *import, const struct jfr_record *record)
{
    const char *cause = jfr_keep(import->chunk, jfr_text(import->chunk, record, JFR_cause));
    source_allocated(import->chunk->source,
                     array_push(&import->causes, cause) &&
                         map_put(&import->cause_numbers, record->values[JFR_gcId],
                                 (uint32_t)import->causes.count));
}
