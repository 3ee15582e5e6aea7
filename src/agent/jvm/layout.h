/* Learns where this JVM keeps things. Layouts are told apart by which fields exist, since vendors
 * carry changes back to older versions. */
#pragma once

#include "base/error.h"
#include "sigsafe/jvm_layout.h"

/* What naming a frame needs, beside what walking does. */
struct metadata_layout {
    struct {
        int body, access_flags;
    } method;
    struct {
        int header_size, size_words, pool, flags, code_size, name_index, descriptor_index;
    } body; /* a ConstMethod */
    struct {
        int header_size, holder, source_index;
    } pool;
    struct {
        int name, source_index;
    } klass;
    struct {
        int length, text;
    } symbol;
    struct {
        int size, pc_offset, scope_offset;
    } pc_record;
    int varint_excess; /* from JDK 20, each byte of a packed integer is one too high */
};

extern struct metadata_layout metadata_layout;

/* Finds how a signal handler gets at its thread. The caller must be a plain attached thread. */
bool layout_learn_threads(JNIEnv *env, struct error *error);
/* Reads the rest, once the JVM is live. False if it is not a layout that we know. */
bool layout_learn_structures(void);
