#include "agent/jvm/metadata.h"

#include "agent/jvm/layout.h"
#include "agent/jvm/peek.h"
#include "base/mutf8.h"

#include <string.h>

enum {
    ACC_NATIVE = 0x100,
    HAS_LINE_TABLE = 1,
    LONG_LINE_ENTRY = 0xff,
    MAX_BODY_BYTES = 1 << 21
};

uint32_t metadata_varint(struct cursor *cursor)
{
    uint32_t value = 0;
    for (int shift = 0; shift < 30; shift += 6) {
        uint32_t byte = cursor_byte(cursor);
        value += (byte - metadata_layout.varint_excess) << shift;
        if (byte < 192)
            break;
    }
    return value;
}

/* Moves `bci` and `line` on to the next entry; false at the table's end. */
static bool next_line(struct cursor *table, uint32_t *bci, uint32_t *line)
{
    uint8_t entry = cursor_byte(table);
    if (entry == LONG_LINE_ENTRY) {
        *bci += (uint32_t)unzigzag(metadata_varint(table));
        *line += (uint32_t)unzigzag(metadata_varint(table));
    } else {
        *bci += entry >> 3;
        *line += entry & 7;
    }
    return entry && !table->failed;
}

uint32_t metadata_line(const uint8_t *lines, size_t size, uint32_t bci)
{
    uint32_t start = 0, line = 0, best_start = 0, best_line = 0;
    for (struct cursor table = cursor_over(lines, size); next_line(&table, &start, &line);) {
        if (start == bci)
            return line;
        if (start < bci && start >= best_start) {
            best_start = start;
            best_line = line;
        }
    }
    return best_line;
}

bool metadata_symbol(uintptr_t symbol, struct buffer *out)
{
    static uint8_t text[UINT16_MAX];
    symbol &= ~(uintptr_t)1; /* a constant pool may use the bit as a mark */
    size_t length = peek_field(symbol, metadata_layout.symbol.length, 2);
    if (!length || !peek(symbol + metadata_layout.symbol.text, text, length) ||
        memchr(text, 0, length))
        return false;
    mutf8_append(out, text, length);
    return !out->failed;
}

bool metadata_class_name(uintptr_t klass, struct buffer *out)
{
    size_t start = out->size;
    if (!metadata_symbol(peek_pointer(klass, metadata_layout.klass.name), out))
        return false;
    for (uint8_t *at = out->bytes + start; at < out->bytes + out->size; at++)
        if (*at == '/')
            *at = '.';
    uint8_t *hidden = memmem(out->bytes + start, out->size - start, "+0x", 3);
    if (hidden)
        *hidden = '/';
    return true;
}

static bool read_constant(uintptr_t pool, uint64_t index, struct buffer *out)
{
    intptr_t slot = metadata_layout.pool.header_size + (intptr_t)(index * sizeof(uintptr_t));
    return index && metadata_symbol(peek_pointer(pool, slot), out);
}

/* The table comes right after the bytecode, and other tables after it. */
static void read_lines(uintptr_t body, struct method_metadata *out)
{
    uintptr_t start = out->code + out->code_size;
    size_t size = body + peek_field(body, metadata_layout.body.size_words, 4) * 8 - start;
    if (!(peek_field(body, metadata_layout.body.flags, 1) & HAS_LINE_TABLE) ||
        size > MAX_BODY_BYTES)
        return;
    uint8_t *lines = buffer_room(&out->lines, size);
    if (!lines || !peek(start, lines, size))
        return;
    struct cursor table = cursor_over(lines, size);
    for (uint32_t bci = 0, line = 0; next_line(&table, &bci, &line);)
        out->lines.size = (size_t)(table.at - lines);
}

bool metadata_read_method(uintptr_t method, struct method_metadata *out)
{
    const struct metadata_layout *layout = &metadata_layout;
    out->holder.size = out->name.size = out->descriptor.size = out->file.size = out->lines.size = 0;
    uintptr_t body = peek_pointer(method, layout->method.body);
    uintptr_t pool = peek_pointer(body, layout->body.pool);
    uintptr_t holder = peek_pointer(pool, layout->pool.holder);
    if (!read_constant(pool, peek_field(body, layout->body.descriptor_index, 2),
                       &out->descriptor) ||
        out->descriptor.bytes[0] != '(' ||
        !read_constant(pool, peek_field(body, layout->body.name_index, 2), &out->name) ||
        !metadata_class_name(holder, &out->holder))
        return false;

    if (layout->pool.source_index != ABSENT)
        read_constant(pool, peek_field(pool, layout->pool.source_index, 2), &out->file);
    else if (layout->klass.source_index != ABSENT)
        read_constant(pool, peek_field(holder, layout->klass.source_index, 2), &out->file);
    out->is_native = peek_field(method, layout->method.access_flags, 2) & ACC_NATIVE;
    out->code = body + layout->body.header_size;
    out->code_size = (uint16_t)peek_field(body, layout->body.code_size, 2);
    read_lines(body, out);
    return true;
}

void metadata_free(struct method_metadata *metadata)
{
    buffer_free(&metadata->holder);
    buffer_free(&metadata->name);
    buffer_free(&metadata->descriptor);
    buffer_free(&metadata->file);
    buffer_free(&metadata->lines);
}
