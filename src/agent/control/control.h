/* The commands, for the control socket and for code in the same process. Any thread may call them,
 * once the JVM is live. Each `answer` gets lines for a person to read. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "schema/options.h"

#include <jni.h>

/* In place of an id: the lasting recording that was started last. */
#define CONTROL_LATEST UINT32_C(0)
/* The latest that has a window, or else the latest. */
#define CONTROL_WINDOW (UINT32_MAX - 1)
/* For control_stop: every lasting recording. */
#define CONTROL_ALL UINT32_MAX

/* Sets the agent up, unless it is. For JNI_OnLoad, in a JVM that was started without the agent. */
bool control_load(JavaVM *vm, struct error *error);

/* Begins a recording that lasts until it is stopped, in files or in a window. Returns its id, or 0.
 * Without `answer` it does not wait for the file, and a failure to open goes to standard error. */
uint32_t control_start(const struct options *options, struct buffer *answer, struct error *error);
/* Returns once the file is complete. */
bool control_stop(uint32_t id, struct buffer *answer, struct error *error);
bool control_is_running(uint32_t id, struct error *error);
void control_status(struct buffer *answer);

/* Writes what a lasting recording holds to `fd`, as a closed recording, and lets it go on. `accept`
 * may be NULL; it is called once only the writing itself can fail. */
bool control_dump(uint32_t id, int fd, bool (*accept)(int fd), struct error *error);

/* Begins a recording, and returns a descriptor to read it from, or -1. shutdown(SHUT_WR) ends it,
 * after which the rest can be read; closing ends it too. `flush` sets how fresh events are. */
int control_subscribe(const struct options *options, struct error *error);
/* The same from the other side: sends a recording to a connected socket, and returns when it is
 * over. `accept` is called before the first byte. With `rotate` it sends one closed recording after
 * another, for the client to put in files. False if it could not begin. */
bool control_serve(const struct options *options, int fd, bool (*accept)(int fd),
                   struct error *error);
