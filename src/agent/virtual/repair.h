/* ZGC mends a reference to a moved object only when code loads it, and may reuse the old place long
 * before. A virtual thread that runs on never loads its name or its frozen frames, so the writer
 * loads them through JNI for the carriers on which a sample has met a stale one. */
#pragma once

#include <jni.h>
#include <stdint.h>

/* Once virtual_layout is known. Does nothing under other collectors. */
void repair_learn(JNIEnv *env, jclass virtual_thread, jclass continuation);
/* On the writer, with the engine's lock. Returns how soon it wants the next call. */
int64_t repair_poll(int64_t now_ns);
