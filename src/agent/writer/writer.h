/* The writer thread, which drains the rings and polls the sources in rounds. */
#pragma once

#include "agent/source/source.h"
#include "base/error.h"

/* Returns once the thread is attached to the JVM and has run `prepare`, which may fail. */
bool writer_start(bool (*prepare)(JNIEnv *env, struct error *error), struct error *error);
void writer_stop(void);

/* One round's draining and polling, on any thread that holds the engine's lock. Returns how soon
 * the sources want the next. */
int64_t writer_drain(enum poll_kind kind);
