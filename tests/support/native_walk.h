/* For tests of native frames: fixture libraries, and walks of the calling thread. */
#pragma once

#include "base/buffer.h"
#include "sigsafe/native_unwind.h"

#include <ucontext.h>

struct native_walk {
    uintptr_t addresses[64]; /* leaf first, each within its instruction */
    size_t count;
    enum native_step end;
};

struct frameless {
    void *handle;
    void (*call)(void (*leaf)(void));
    void (*work)(int rounds);
};

/* The path of a library built from tests/jni, valid until the next call. */
const char *fixture_library(const char *name);
void copy_file(const char *from, const char *to);
struct frameless frameless_open(const char *path);

/* Safe in a signal handler. */
void native_walk_from(struct native_walk *walk, const ucontext_t *context, bool interrupted);
/* The name of the frame at an address, valid until the next call. */
const char *native_name(uintptr_t address);
/* Root first, joined by semicolons; valid until the next call. */
const char *native_walk_text(const struct native_walk *walk);
/* Starts a round, and gives the builder a moment. */
void native_next_round(void);
