/* The parts of Flight Recorder's file format that its import and its export share. */
#pragma once

#include "schema/catalog.h"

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

/* Where kinds share a description, the first is the one that the description is read as. */
static inline const char *jfr_frame_type(enum frame_kind kind)
{
    static const char *const descriptions[FRAME_KIND_COUNT] = {
        [FRAME_JAVA] = "Java",       [FRAME_INTERPRETED] = "Interpreted",
        [FRAME_C1] = "C1 compiled",  [FRAME_C2] = "JIT compiled",
        [FRAME_INLINED] = "Inlined", [FRAME_JNI] = "Native",
        [FRAME_STUB] = "Native",     [FRAME_JVM] = "C++",
        [FRAME_NATIVE] = "Native",   [FRAME_KERNEL] = "Kernel",
        [FRAME_MARKER] = "Native"};
    return descriptions[kind];
}
