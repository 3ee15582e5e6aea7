/* The methods, frames, threads and labels that events refer to, each stored once under a dense id.
 * The agent fills one catalog as it resolves samples, and a reader fills one as it decodes them.
 * Ids start at 1; every call that adds returns 0 when memory runs out. All text is valid UTF-8,
 * and never NULL. A zeroed catalog is empty. Not thread-safe. */
#pragma once

#include "base/intern.h"

enum frame_kind {
    FRAME_JAVA, /* Java code of an unknown tier */
    FRAME_INTERPRETED,
    FRAME_C1,
    FRAME_C2,
    FRAME_INLINED,
    FRAME_JNI,    /* a Java method declared native */
    FRAME_STUB,   /* code that the JVM generated: intrinsics, adapters, dispatch stubs */
    FRAME_JVM,    /* libjvm */
    FRAME_NATIVE, /* any other library */
    FRAME_KERNEL,
    FRAME_MARKER, /* not code: its name stands in brackets */
    FRAME_KIND_COUNT
};

/* A stack whose root is one of the first three markers is partial: it misses its true root. */
#define MARKER_TRUNCATED "[truncated]"
#define MARKER_UNWALKABLE_PREFIX "[unwalkable: "
#define MARKER_FROZEN "[frozen frames]"
#define MARKER_UNSAMPLED "[unsampled]" /* alone in its stack: time that no sample covers */

struct method {
    const char *holder;     /* "java.util.HashMap"; "" for all but Java methods */
    const char *name;       /* "get", an ELF symbol (mangled), a stub's or a marker's name */
    const char *descriptor; /* "(I)V"; "" for all but Java methods */
    const char *file;       /* "HashMap.java", "libc.so.6" or "" */
};

struct frame {
    uint32_t method;
    uint32_t kind; /* enum frame_kind */
    int32_t bci;   /* -1 when unknown */
    uint32_t line; /* 0 when unknown */
};

struct thread_identity {
    const char *name;
    uint64_t java_id; /* 0 for threads that are not Java's */
    uint32_t tid;     /* the kernel's id; 0 for a virtual thread */
    uint32_t is_virtual;
};

struct label {
    const char *key, *value;
};

struct catalog {
    struct intern texts, methods, frames, threads, label_sets;
};

/* One lasting copy of the text, so that equal texts have equal pointers; NULL without memory. */
const char *catalog_text(struct catalog *catalog, const char *text, size_t size);
/* These copy the texts that they are given. */
uint32_t catalog_add_method(struct catalog *catalog, struct method method);
uint32_t catalog_add_frame(struct catalog *catalog, struct frame frame);
uint32_t catalog_add_thread(struct catalog *catalog, struct thread_identity thread);
uint32_t catalog_add_labels(struct catalog *catalog, const struct label *labels, size_t count);
/* For a method whose texts all came from catalog_text. */
uint32_t catalog_add_kept_method(struct catalog *catalog, struct method method);
/* A frame that has only a name and perhaps a library: anything but a Java method. */
uint32_t catalog_add_symbol(struct catalog *catalog, enum frame_kind kind, const char *name,
                            const char *file);

size_t catalog_bytes(const struct catalog *catalog);
void catalog_free(struct catalog *catalog);

static inline const struct method *catalog_method(const struct catalog *catalog, uint32_t id)
{
    return intern_get(&catalog->methods, id);
}

static inline const struct frame *catalog_frame(const struct catalog *catalog, uint32_t id)
{
    return intern_get(&catalog->frames, id);
}

static inline const struct thread_identity *catalog_thread(const struct catalog *catalog,
                                                           uint32_t id)
{
    return intern_get(&catalog->threads, id);
}

static inline const struct label *catalog_labels(const struct catalog *catalog, uint32_t id,
                                                 size_t *count)
{
    *count = id ? intern_size(&catalog->label_sets, id) / sizeof(struct label) : 0;
    return id ? intern_get(&catalog->label_sets, id) : NULL;
}
