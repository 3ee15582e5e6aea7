/* No mutation gets past a checksum, so each input is read twice: as it is, and as the columns of
 * well-formed blocks, in which each column is a byte of size and then its bytes. */
#include "schema/layout.h"
#include "support/checked_events.h"
#include "support/fuzz.h"

static void read_bytes(const uint8_t *bytes, size_t size)
{
    struct catalog catalog = {0};
    struct error error;
    struct reader *reader = reader_new(&catalog, checking_listener(&catalog));
    if (reader_feed(reader, bytes, size / 2, &error) &&
        reader_feed(reader, bytes + size / 2, size - size / 2, &error))
        reader_finish(reader, &error);
    reader_free(reader);
    catalog_free(&catalog);
}

/* The columns go into a zstd block uncompressed, which is many times faster than the encoder. */
static void take_payload(struct cursor *in, bool first, struct buffer *payload)
{
    static const uint8_t frame_with_4k_window[] = {0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x10};
    struct buffer columns = {0};
    payload->size = 0;
    buffer_append(payload, (uint8_t[]){0, 0}, 2); /* the time that it covers */
    for (int i = 0; i < COLUMN_COUNT; i++) {
        size_t size = cursor_byte(in);
        size = size < cursor_left(in) ? size : cursor_left(in);
        buffer_varint(payload, size);
        buffer_append(&columns, cursor_take(in, size), size);
    }
    if (first)
        buffer_append(payload, frame_with_4k_window, sizeof frame_with_4k_window);
    buffer_append(payload,
                  (uint8_t[]){(uint8_t)(columns.size << 3), (uint8_t)(columns.size >> 5), 0}, 3);
    buffer_append(payload, columns.bytes, columns.size);
    buffer_free(&columns);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    read_bytes(data, size);
    struct buffer blocks = {0}, payload = {0};
    struct block_header header = {.version = FORMAT_VERSION, .flags = BLOCK_FIRST};
    for (struct cursor in = cursor_over(data, size); cursor_left(&in); header.flags = 0) {
        take_payload(&in, header.flags, &payload);
        header.payload_bytes = (uint32_t)payload.size;
        header.checksum = block_checksum(payload.bytes, payload.size, header.checksum);
        uint8_t stored[BLOCK_HEADER_BYTES];
        block_header_write(&header, stored);
        buffer_append(&blocks, stored, sizeof stored);
        buffer_append(&blocks, payload.bytes, payload.size);
    }
    read_bytes(blocks.bytes, blocks.size);
    buffer_free(&payload);
    buffer_free(&blocks);
    return 0;
}
