#include "classfile/pool.h"

/* For each tag: the bytes that follow it, and the tags of the entries that they refer to. */
static const struct {
    uint8_t size, first, second;
} shapes[] = {
    [CONSTANT_UTF8] = {2, 0, 0},
    [CONSTANT_INTEGER] = {4, 0, 0},
    [CONSTANT_FLOAT] = {4, 0, 0},
    [CONSTANT_LONG] = {8, 0, 0},
    [CONSTANT_DOUBLE] = {8, 0, 0},
    [CONSTANT_CLASS] = {2, CONSTANT_UTF8, 0},
    [CONSTANT_STRING] = {2, CONSTANT_UTF8, 0},
    [CONSTANT_FIELD] = {4, CONSTANT_CLASS, CONSTANT_NAME_AND_TYPE},
    [CONSTANT_METHOD] = {4, CONSTANT_CLASS, CONSTANT_NAME_AND_TYPE},
    [CONSTANT_INTERFACE_METHOD] = {4, CONSTANT_CLASS, CONSTANT_NAME_AND_TYPE},
    [CONSTANT_NAME_AND_TYPE] = {4, CONSTANT_UTF8, CONSTANT_UTF8},
    [CONSTANT_METHOD_HANDLE] = {3, 0, 0},
    [CONSTANT_METHOD_TYPE] = {2, CONSTANT_UTF8, 0},
    [CONSTANT_DYNAMIC] = {4, 0, CONSTANT_NAME_AND_TYPE},
    [CONSTANT_INVOKE_DYNAMIC] = {4, 0, CONSTANT_NAME_AND_TYPE},
    [CONSTANT_MODULE] = {2, CONSTANT_UTF8, 0},
    [CONSTANT_PACKAGE] = {2, CONSTANT_UTF8, 0},
};

static bool refers_rightly(const struct pool *pool, const uint8_t *entry)
{
    if (*entry == CONSTANT_METHOD_HANDLE)
        return pool_tag(pool, u16_at(entry + 2));
    uint8_t first = shapes[*entry].first, second = shapes[*entry].second;
    return (!first || pool_tag(pool, u16_at(entry + 1)) == first) &&
           (!second || pool_tag(pool, u16_at(entry + 3)) == second);
}

bool pool_read(struct pool *pool, struct cursor *in, uint32_t count)
{
    *pool = (struct pool){0};
    if (!count || count > cursor_left(in) || !(pool->entries = calloc(count, sizeof(uint8_t *))))
        return false;
    pool->count = count;
    uint32_t index = 1;
    for (; index < count; index++) {
        pool->entries[index] = in->at;
        uint8_t tag = cursor_byte(in);
        if (tag >= COUNT_OF(shapes) || !shapes[tag].size)
            return false;
        cursor_take(in, tag == CONSTANT_UTF8 ? take_u16(in) : shapes[tag].size);
        index += tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
    }
    if (in->failed || index != count)
        return false;
    for (index = 1; index < count; index++)
        if (pool->entries[index] && !refers_rightly(pool, pool->entries[index]))
            return false;
    return true;
}

void pool_free(struct pool *pool)
{
    free((void *)pool->entries);
    *pool = (struct pool){0};
}

uint8_t pool_tag(const struct pool *pool, uint32_t index)
{
    return index < pool->count && pool->entries[index] ? *pool->entries[index] : 0;
}

struct utf8 pool_utf8(const struct pool *pool, uint32_t index)
{
    if (pool_tag(pool, index) != CONSTANT_UTF8)
        return utf8_of("");
    return (struct utf8){(const char *)pool->entries[index] + 3, u16_at(pool->entries[index] + 1)};
}

struct utf8 pool_class(const struct pool *pool, uint32_t index)
{
    bool is_class = pool_tag(pool, index) == CONSTANT_CLASS;
    return pool_utf8(pool, is_class ? u16_at(pool->entries[index] + 1) : 0);
}

struct method_name pool_method(const struct pool *pool, uint32_t index)
{
    uint8_t tag = pool_tag(pool, index);
    if (tag != CONSTANT_METHOD && tag != CONSTANT_INTERFACE_METHOD)
        return (struct method_name){utf8_of(""), utf8_of(""), utf8_of("")};
    const uint8_t *name_and_type = pool->entries[u16_at(pool->entries[index] + 3)];
    return (struct method_name){pool_class(pool, u16_at(pool->entries[index] + 1)),
                                pool_utf8(pool, u16_at(name_and_type + 1)),
                                pool_utf8(pool, u16_at(name_and_type + 3))};
}

/* An entry is its tag, a number of `number_bytes`, and perhaps a text. */
static uint16_t add(struct additions *pool, uint8_t tag, uint32_t number, int number_bytes,
                    struct utf8 text)
{
    struct buffer entry = {0};
    buffer_byte(&entry, tag);
    (number_bytes == 2 ? put_u16 : put_u32)(&entry, number);
    buffer_append(&entry, text.bytes, text.size);
    uint32_t id = entry.failed ? 0 : intern_add(&pool->entries, entry.bytes, entry.size);
    buffer_free(&entry);
    pool->failed |= !id || pool->first + id > UINT16_MAX;
    return (uint16_t)(pool->first + id - 1);
}

uint16_t add_utf8(struct additions *pool, struct utf8 text)
{
    return add(pool, CONSTANT_UTF8, (uint32_t)text.size, 2, text);
}

uint16_t add_class(struct additions *pool, struct utf8 name)
{
    return add(pool, CONSTANT_CLASS, add_utf8(pool, name), 2, utf8_of(""));
}

uint16_t add_integer(struct additions *pool, uint32_t value)
{
    return add(pool, CONSTANT_INTEGER, value, 4, utf8_of(""));
}

static uint16_t add_pair(struct additions *pool, uint8_t tag, uint32_t first, uint32_t second)
{
    return add(pool, tag, first << 16 | second, 4, utf8_of(""));
}

static uint16_t add_member(struct additions *pool, uint8_t tag, const char *holder,
                           const char *name, const char *descriptor)
{
    uint16_t holder_index = add_class(pool, utf8_of(holder));
    uint16_t name_index = add_utf8(pool, utf8_of(name));
    uint16_t descriptor_index = add_utf8(pool, utf8_of(descriptor));
    return add_pair(pool, tag, holder_index,
                    add_pair(pool, CONSTANT_NAME_AND_TYPE, name_index, descriptor_index));
}

uint16_t add_method(struct additions *pool, const char *holder, const char *name,
                    const char *descriptor)
{
    return add_member(pool, CONSTANT_METHOD, holder, name, descriptor);
}

uint16_t add_field(struct additions *pool, const char *holder, const char *name,
                   const char *descriptor)
{
    return add_member(pool, CONSTANT_FIELD, holder, name, descriptor);
}

void additions_write(const struct additions *pool, struct cursor earlier, struct buffer *out)
{
    put_u16(out, pool->first + intern_count(&pool->entries));
    buffer_append(out, earlier.at, cursor_left(&earlier));
    for (uint32_t id = 1; id <= intern_count(&pool->entries); id++)
        buffer_append(out, intern_get(&pool->entries, id), intern_size(&pool->entries, id));
}
