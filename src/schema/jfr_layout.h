/* The parts of Flight Recorder's file format that its import and its export share. */
#pragma once

#include "schema/catalog.h"

#include <string.h>

#define JFR_MAGIC "FLR"
/* async-profiler gives code that is not Java's a descriptor that no Java method can have. */
#define JFR_NATIVE_DESCRIPTOR "()L;"

enum {
    JFR_MAJOR_VERSION = 2,
    JFR_METADATA_EVENT = 0,
    JFR_CHECKPOINT_EVENT = 1,
    JFR_COMPRESSED_INTEGERS = 1, /* among a chunk's flags */
    JFR_NATIVE_MODIFIER = 0x100
};

enum jfr_string_encoding {
    JFR_STRING_NULL,
    JFR_STRING_EMPTY,
    JFR_STRING_POOLED,
    JFR_STRING_UTF8,
    JFR_STRING_CHARS,
    JFR_STRING_LATIN1
};

/* Big-endian. Offsets count from the start of the chunk. */
struct jfr_header {
    char magic[sizeof JFR_MAGIC];
    uint16_t major_version, minor_version;
    uint64_t size, last_checkpoint, metadata;
    uint64_t start_ns, duration_ns, start_ticks, ticks_per_second;
    uint8_t unfinished, unused[2], flags;
} __attribute__((packed));

/* async-profiler's converter knows frame types by these keys; other readers, by description. */
enum jfr_frame_type {
    JFR_INTERPRETED,
    JFR_COMPILED,
    JFR_INLINED,
    JFR_NATIVE,
    JFR_CPP,
    JFR_KERNEL,
    JFR_C1_COMPILED,
    JFR_FRAME_TYPE_COUNT
};

struct jfr_frame_meaning {
    const char *description;
    enum frame_kind kind;
};

static inline struct jfr_frame_meaning jfr_frame_type(enum jfr_frame_type type)
{
    static const struct jfr_frame_meaning meanings[JFR_FRAME_TYPE_COUNT] = {
        [JFR_INTERPRETED] = {"Interpreted", FRAME_INTERPRETED},
        [JFR_COMPILED] = {"JIT compiled", FRAME_C2},
        [JFR_INLINED] = {"Inlined", FRAME_INLINED},
        [JFR_NATIVE] = {"Native", FRAME_JNI},
        [JFR_CPP] = {"C++", FRAME_JVM},
        [JFR_KERNEL] = {"Kernel", FRAME_KERNEL},
        [JFR_C1_COMPILED] = {"C1 compiled", FRAME_C1}};
    return meanings[type];
}

static inline enum jfr_frame_type jfr_frame_type_of(enum frame_kind kind)
{
    for (enum jfr_frame_type type = 0; type < JFR_FRAME_TYPE_COUNT; type++)
        if (jfr_frame_type(type).kind == kind)
            return type;
    return kind == FRAME_JAVA ? JFR_COMPILED : JFR_NATIVE;
}

/* True for the classes that a thread parks on to wait for a lock, and not for work. */
static inline bool jfr_is_concurrent_lock(const char *class)
{
    static const char *const locks[] = {".ReentrantLock", ".ReentrantReadWriteLock", ".StampedLock",
                                        ".Semaphore"};
    for (size_t i = 0; i < COUNT_OF(locks); i++)
        if (strstr(class, locks[i]))
            return true;
    return false;
}
