/* The collector's pauses, timed in JVMTI's callbacks and described from the jstat counters. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

/* From the engine's callbacks for GarbageCollectionStart and GarbageCollectionFinish. */
void pauses_on_start(void);
void JNICALL pauses_on_finish(jvmtiEnv *unused);

/* On an attached thread, without the engine's lock, while the first of those events is on. */
void pauses_listen(bool on);
/* While this is true, any call into the JVM would block. */
bool pauses_in_progress(void);
/* The capture_state.gc_count of the last pause known to have been a whole collection, or 0. */
uint32_t pauses_last_collection(void);
/* With the lock. `heap_used` stands in for the counters of a JVM that keeps none. */
void pauses_deliver(uint64_t heap_used);
