/* The frames of a StackMapTable: the types that the verifier expects where control flow joins. */
#pragma once

#include "classfile/code.h"

enum type_tag {
    TYPE_TOP,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG,
    TYPE_NULL,
    TYPE_UNINITIALIZED_THIS,
    TYPE_OBJECT,       /* with a class's index in the pool */
    TYPE_UNINITIALIZED /* with the offset of its `new` */
};

struct verifier_type {
    uint16_t tag, operand;
};

struct verifier_types {
    struct verifier_type *items;
    size_t count, capacity;
};

/* Holds one frame at a time, written out in full. */
struct frame_reader {
    struct cursor in;
    uint32_t left;
    int64_t at;       /* the frame's offset in the code */
    bool same_locals; /* as the frame before */
    struct verifier_types locals, stack;
};

/* The first frame follows from the method's parameters, whose classes are added to the pool. */
void frames_open(struct frame_reader *reader, const struct class_file *file,
                 const struct class_method *method, const struct code *code,
                 struct additions *pool);
/* False after the last frame. */
bool frames_next(struct frame_reader *reader);
/* False when the table was malformed or was not read to its end, or memory ran out. */
bool frames_close(struct frame_reader *reader);

size_t slot_count(const struct verifier_types *types);

/* Writes frames that all have one more local variable, an int in `extra_slot`. */
struct frame_writer {
    struct buffer bytes;
    uint32_t count, next_at, extra_slot;
};

/* The locals must end before the extra slot. `same_locals` allows a short form. */
void frames_put(struct frame_writer *writer, uint32_t at, const struct verifier_types *locals,
                bool same_locals, const struct verifier_types *stack);
