#include "encoder/blocks.h"

#include <sys/mman.h>
#define ZSTD_STATIC_LINKING_ONLY /* for an allocator of our own */
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 3,
    LEAST_MATCH_BYTES = 6, /* a shorter match costs more than the ranks that it stands for */
    WINDOW_LOG = 19,
    TABLE_LOG = 16,
    /* A flush gives a column entropy tables of its own, which pays from about this size on. */
    OWN_TABLES_FROM_BYTES = 128,
    MAPPING_HEADER_BYTES = 64
};

/* malloc would keep zstd's megabytes after a recording, once in each arena that ever served one,
 * and would raise its thresholds for the application too. */
static void *map_memory(void *unused, size_t size)
{
    (void)unused;
    size += MAPPING_HEADER_BYTES;
    size_t *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    *mapping = size;
    return (char *)mapping + MAPPING_HEADER_BYTES;
}

static void unmap_memory(void *unused, void *memory)
{
    (void)unused;
    size_t *mapping = (size_t *)((char *)memory - MAPPING_HEADER_BYTES);
    munmap(mapping, *mapping);
}

static bool open_stream(struct block_writer *writer)
{
    writer->stream = ZSTD_createCCtx_advanced((ZSTD_customMem){map_memory, unmap_memory, NULL});
    if (!writer->stream)
        return false;
    ZSTD_CCtx_setParameter(writer->stream, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(writer->stream, ZSTD_c_windowLog, WINDOW_LOG);
    ZSTD_CCtx_setParameter(writer->stream, ZSTD_c_hashLog, TABLE_LOG);
    ZSTD_CCtx_setParameter(writer->stream, ZSTD_c_chainLog, TABLE_LOG);
    ZSTD_CCtx_setParameter(writer->stream, ZSTD_c_minMatch, LEAST_MATCH_BYTES);
    return true;
}

static bool compress(struct block_writer *writer, const uint8_t *bytes, size_t size, bool flush,
                     struct buffer *out)
{
    ZSTD_inBuffer input = {bytes, size, 0};
    size_t unflushed;
    do {
        if (!buffer_room(out, ZSTD_compressBound(size - input.pos)))
            return false;
        ZSTD_outBuffer output = {out->bytes, out->capacity, out->size};
        unflushed = ZSTD_compressStream2(writer->stream, &output, &input,
                                         flush ? ZSTD_e_flush : ZSTD_e_continue);
        if (ZSTD_isError(unflushed))
            return false;
        out->size = output.pos;
    } while (input.pos < size || (flush && unflushed));
    return true;
}

static bool append_payload(struct block_writer *writer, const struct buffer columns[COLUMN_COUNT],
                           int64_t from_ns, int64_t to_ns, struct buffer *out)
{
    size_t total = 0;
    buffer_varint(out, zigzag(from_ns));
    buffer_varint(out, (uint64_t)to_ns - (uint64_t)from_ns);
    for (int i = 0; i < COLUMN_COUNT; i++) {
        if (columns[i].failed)
            return false;
        buffer_varint(out, columns[i].size);
        total += columns[i].size;
    }
    if (total > BLOCK_MAX_BYTES)
        return false;
    for (int i = 0; i < COLUMN_COUNT; i++) {
        total -= columns[i].size;
        bool flush = !total || columns[i].size >= OWN_TABLES_FROM_BYTES;
        if (columns[i].size && !compress(writer, columns[i].bytes, columns[i].size, flush, out))
            return false;
    }
    return true;
}

bool block_write(struct block_writer *writer, const struct buffer columns[COLUMN_COUNT],
                 int64_t from_ns, int64_t to_ns, unsigned flags, struct buffer *out)
{
    if (!writer->stream) {
        flags |= BLOCK_FIRST;
        if (!open_stream(writer))
            return false;
    }
    size_t start = out->size, payload = start + BLOCK_HEADER_BYTES;
    bool failed_before = out->failed;
    out->failed = false;
    buffer_append(out, (uint8_t[BLOCK_HEADER_BYTES]){0}, BLOCK_HEADER_BYTES);
    bool whole = append_payload(writer, columns, from_ns, to_ns, out) && !out->failed &&
                 out->size - payload <= BLOCK_MAX_BYTES;
    out->failed = failed_before;
    if (!whole) {
        out->size = start;
        return false;
    }
    writer->checksum = block_checksum(out->bytes + payload, out->size - payload, writer->checksum);
    struct block_header header = {FORMAT_VERSION, (uint8_t)flags, (uint32_t)(out->size - payload),
                                  writer->checksum};
    block_header_write(&header, out->bytes + start);
    return true;
}

size_t block_writer_bytes(const struct block_writer *writer)
{
    return ZSTD_sizeof_CCtx(writer->stream);
}

void block_writer_free(struct block_writer *writer)
{
    ZSTD_freeCCtx(writer->stream);
    *writer = (struct block_writer){0};
}
