/* No mutation gets past a checksum, so each input is read twice: as it is, and as the columns of
 * well-formed blocks, in which each column is a byte of size and then its bytes. */
#include "encoder/blocks.h"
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    read_bytes(data, size);
    struct block_writer writer = {0};
    struct buffer blocks = {0};
    for (struct cursor in = cursor_over(data, size); cursor_left(&in);) {
        struct buffer columns[COLUMN_COUNT];
        for (int i = 0; i < COLUMN_COUNT; i++) {
            size_t wanted = cursor_byte(&in);
            columns[i] =
                (struct buffer){.size = wanted < cursor_left(&in) ? wanted : cursor_left(&in)};
            columns[i].bytes = (uint8_t *)cursor_take(&in, columns[i].size);
        }
        block_write(&writer, columns, 0, 0, 0, &blocks);
    }
    read_bytes(blocks.bytes, blocks.size);
    block_writer_free(&writer);
    buffer_free(&blocks);
    return 0;
}
