/* The class that rewritten methods call. It is in java.lang, which every class loader delegates
 * and every module reads, and it is made here because its code depends on the JDK.
 *
 *     int token = SamplerProbe.enter(SITE);    0 when this call is not counted
 *     SamplerProbe.exit(token);                before each return
 *     SamplerProbe.threw(exception, token);    in a handler around everything
 *     SamplerProbe.delegate(DELEGATION, token) around super(...) or this(...)
 *
 * Each passes its arguments, and the id of the current thread if that is virtual or else 0, to a
 * native method of the same name. Only `enter` does so when the token is 0. */
#pragma once

#include "base/buffer.h"

#define PROBE_CLASS "java/lang/SamplerProbe"
/* An empty subclass outside java.base. RegisterNatives binds the probes through it, because given
 * a class of the platform's own it prints a warning on the application's standard output. */
#define PROBE_BINDER_CLASS "sampler/ProbeBinder"
/* A static field, perhaps null: by site, whether `enter` gives 0 without leaving Java. */
#define PROBE_SKIPPED "skipped"
#define PROBE_SKIPPED_TYPE "[Z"

enum probe {
    PROBE_ENTER,
    PROBE_EXIT,
    PROBE_THREW,
    PROBE_DELEGATE,
    PROBE_COUNT
};

enum delegation {
    DELEGATION_NONE, /* it has returned */
    DELEGATION_THIS,
    DELEGATION_SUPER
};

enum {
    PROBE_FRAMES = 2 /* above the traced method, while a probe runs */
};

struct probe_method {
    const char *name, *descriptor, *native_descriptor;
};

extern const struct probe_method probe_methods[PROBE_COUNT];

void probe_class_write(bool with_virtual_threads, struct buffer *out);
void probe_binder_write(struct buffer *out);
