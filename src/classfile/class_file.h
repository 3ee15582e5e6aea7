/* Reads a class file as far as tracing needs it. The bytes are not trusted, and must outlive what
 * is read from them. Time and memory are linear in their size, which the format itself limits. */
#pragma once

#include "classfile/pool.h"

#define CLASS_MAGIC 0xcafebabeU

enum access_flag {
    ACCESS_PUBLIC = 0x1,
    ACCESS_PRIVATE = 0x2,
    ACCESS_STATIC = 0x8,
    ACCESS_BRIDGE = 0x40,   /* of a method */
    ACCESS_VOLATILE = 0x40, /* of a field */
    ACCESS_NATIVE = 0x100,
    ACCESS_ABSTRACT = 0x400,
    ACCESS_SYNTHETIC = 0x1000
};

struct attribute {
    uint16_t name;
    struct cursor body;
};

struct class_method {
    uint16_t access;
    struct utf8 name, descriptor;
    struct cursor attributes; /* from their count on */
    struct attribute code;    /* its name is 0 when there is none */
};

struct class_file {
    struct cursor whole, pool_bytes;
    uint16_t version;
    struct pool pool;
    uint16_t this_index;
    struct utf8 name, super_name;
    struct cursor interfaces; /* pool indices */
    ARRAY(struct class_method) methods;
    struct cursor attributes;
};

/* False for a malformed class, or without memory. Free the file either way. */
bool class_file_read(struct class_file *file, const void *bytes, size_t size);
void class_file_free(struct class_file *file);

struct attribute take_attribute(struct cursor *in);
/* The first of that name in a list that starts with its count. Its name is 0 when there is none. */
struct attribute find_attribute(const struct class_file *file, struct cursor list,
                                const char *name);

/* Passes the type of each annotation among the attributes, as "com/acme/Timed", whether or not it
 * is visible at run time. Stops at one whose values nest more than 32 deep. */
void visit_annotations(const struct class_file *file, struct cursor attributes,
                       void (*visit)(void *context, struct utf8 type), void *context);
