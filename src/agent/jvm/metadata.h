/* Reads names and line numbers from the JVM's class metadata, with no call into the JVM. Any of it
 * may have been freed, so all is read with peek() and checked. Needs the engine's lock. */
#pragma once

#include "base/buffer.h"

/* Each of these appends UTF-8, and is false if what it found is not what it should be. */
bool metadata_symbol(uintptr_t symbol, struct buffer *out);
/* A Klass's name as Class.getName() gives it. */
bool metadata_class_name(uintptr_t klass, struct buffer *out);

struct method_metadata {
    struct buffer holder, name, descriptor, file;
    struct buffer lines; /* the JVM's packed table */
    uintptr_t code;      /* where its bytecode starts */
    uint16_t code_size;
    bool is_native;
};

/* Replaces the contents of `out`, whose buffers can be used again. */
bool metadata_read_method(uintptr_t method, struct method_metadata *out);
void metadata_free(struct method_metadata *metadata);

/* The line of a bytecode index, from a packed table; 0 if it has none. */
uint32_t metadata_line(const uint8_t *lines, size_t size, uint32_t bci);
/* One of the integers that line tables and debug records are packed in. */
uint32_t metadata_varint(struct cursor *cursor);
