/* A class's constant pool: reading one, and adding to it. */
#pragma once

#include "base/intern.h"
#include "classfile/bytes.h"

enum constant_tag {
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_FIELD,
    CONSTANT_METHOD,
    CONSTANT_INTERFACE_METHOD,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
    CONSTANT_DYNAMIC,
    CONSTANT_INVOKE_DYNAMIC,
    CONSTANT_MODULE,
    CONSTANT_PACKAGE
};

/* Points into the bytes that it was read from. */
struct pool {
    const uint8_t **entries; /* by index, at each one's tag; NULL where there is none */
    uint32_t count;
};

struct method_name {
    struct utf8 holder, name, descriptor; /* the holder has slashes */
};

/* False when an entry is malformed or refers to one of the wrong kind. Free the pool either way. */
bool pool_read(struct pool *pool, struct cursor *in, uint32_t count);
void pool_free(struct pool *pool);

/* Each of these takes any index, and gives 0 or empty texts when it is not of that kind. */
uint8_t pool_tag(const struct pool *pool, uint32_t index);
struct utf8 pool_utf8(const struct pool *pool, uint32_t index);
struct utf8 pool_class(const struct pool *pool, uint32_t index);
struct method_name pool_method(const struct pool *pool, uint32_t index);

/* Entries that follow those of a pool. Start with {.first = ITS COUNT}, or 1 for a new class. */
struct additions {
    uint32_t first;
    struct intern entries;
    bool failed; /* the pool is full, or memory ran out */
};

uint16_t add_utf8(struct additions *pool, struct utf8 text);
uint16_t add_class(struct additions *pool, struct utf8 name);
uint16_t add_integer(struct additions *pool, uint32_t value);
uint16_t add_method(struct additions *pool, const char *holder, const char *name,
                    const char *descriptor);
uint16_t add_field(struct additions *pool, const char *holder, const char *name,
                   const char *descriptor);
/* Writes the whole pool: its count, the bytes of the earlier entries, then the added ones. */
void additions_write(const struct additions *pool, struct cursor earlier, struct buffer *out);
