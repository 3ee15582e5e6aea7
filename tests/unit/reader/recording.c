#include "schema/layout.h"
#include "support/random_recording.h"
#include "support/transcript.h"
#include "support/unit.h"

#include <string.h>

enum {
    BLOCKS = 7,
    FEW_EVENTS = 3
};

static void append_range(struct buffer *out, const struct buffer *from, size_t start, size_t end)
{
    buffer_append(out, from->bytes + start, end - start);
}

/* Reads the bytes, and compares with the recording's text less that from `gap` to `resume`. */
static struct reader_status expect(const struct buffer *bytes, const struct buffer *text,
                                   size_t gap, size_t resume)
{
    struct buffer expected = {0};
    append_range(&expected, text, 0, gap);
    append_range(&expected, text, resume, text->size);
    struct transcript read = transcribe_recording(bytes->bytes, bytes->size, 1 + bytes->size % 301);
    ck_assert_msg(read.readable, "%s", read.error.message);
    ck_assert_uint_eq(read.text.size, expected.size);
    ck_assert(strcmp(buffer_string(&read.text), buffer_string(&expected)) == 0);
    ck_assert_uint_eq(read.status.bytes, bytes->size);
    transcript_free(&read);
    buffer_free(&expected);
    return read.status;
}

static const struct written_block *segment_end(const struct written_block *block)
{
    while (!block->ends_segment)
        block++;
    return block;
}

TEST_LOOP(events_are_read_as_they_were_written, 45)
{
    struct random_recording made = random_recording(_i, BLOCKS, 150);
    struct reader_status status = expect(&made.bytes, &made.text, 0, 0);
    ck_assert(status.closed);
    ck_assert_uint_eq(status.version, FORMAT_VERSION);
    ck_assert_uint_eq(status.blocks, BLOCKS);
    ck_assert_uint_eq(status.damaged_blocks + status.skipped_bytes + status.cut_bytes, 0);
    random_recording_free(&made);
}

TEST(a_cut_at_any_byte_keeps_the_blocks_before_it)
{
    struct random_recording made = random_recording(1, BLOCKS, FEW_EVENTS);
    const struct written_block *block = made.blocks.items;
    for (struct buffer cut = {.bytes = made.bytes.bytes}; cut.size < made.bytes.size; cut.size++) {
        block += cut.size == block->end;
        struct reader_status status = expect(&cut, &made.text, block->text_start, made.text.size);
        ck_assert(!status.closed);
        ck_assert_uint_eq(status.damaged_blocks, 0);
        ck_assert_uint_eq(status.cut_bytes, cut.size - block->start);
    }
    random_recording_free(&made);
}

TEST(damage_at_any_byte_costs_the_rest_of_its_segment)
{
    struct random_recording made = random_recording(2, BLOCKS, FEW_EVENTS);
    const struct written_block *block = made.blocks.items;
    for (size_t at = 0; at < made.bytes.size; at++) {
        block += at == block->end;
        const struct written_block *last = segment_end(block);
        made.bytes.bytes[at] ^= 1 << at % 8;
        struct reader_status status =
            expect(&made.bytes, &made.text, block->text_start, last->text_end);
        made.bytes.bytes[at] ^= 1 << at % 8;
        ck_assert_uint_eq(status.damaged_blocks, 1);
        ck_assert_uint_eq(status.skipped_bytes + status.cut_bytes, last->end - block->start);
        size_t closing_header = made.blocks.items[BLOCKS - 1].start;
        ck_assert(status.closed ==
                  (at < closing_header || at >= closing_header + BLOCK_HEADER_BYTES));
    }
    random_recording_free(&made);
}

TEST_LOOP(a_missing_block_is_damage, BLOCKS - 1)
{
    struct random_recording made = random_recording(3, BLOCKS, FEW_EVENTS);
    const struct written_block *block = &made.blocks.items[_i];
    struct buffer bytes = {0};
    append_range(&bytes, &made.bytes, 0, block->start);
    append_range(&bytes, &made.bytes, block->end, made.bytes.size);
    struct reader_status status =
        expect(&bytes, &made.text, block->text_start, segment_end(block)->text_end);
    ck_assert_uint_eq(status.damaged_blocks, 1);
    buffer_free(&bytes);
    random_recording_free(&made);
}

TEST(blocks_out_of_order_are_damage)
{
    struct random_recording made = random_recording(4, BLOCKS, FEW_EVENTS);
    const struct written_block *blocks = made.blocks.items;
    struct buffer bytes = {0};
    append_range(&bytes, &made.bytes, 0, blocks[0].end);
    append_range(&bytes, &made.bytes, blocks[2].start, blocks[2].end);
    append_range(&bytes, &made.bytes, blocks[1].start, blocks[1].end);
    append_range(&bytes, &made.bytes, blocks[3].start, made.bytes.size);
    struct reader_status status =
        expect(&bytes, &made.text, blocks[0].text_end, blocks[2].text_end);
    ck_assert_uint_eq(status.damaged_blocks, 1);
    buffer_free(&bytes);
    random_recording_free(&made);
}

TEST(a_recording_appended_to_a_cut_one_is_read_whole)
{
    struct random_recording first = random_recording(5, 2, 10), second = random_recording(6, 1, 0);
    const struct written_block *block = &first.blocks.items[1];
    buffer_append(&first.text, second.text.bytes, second.text.size);
    for (size_t cut = block->start; cut <= block->end; cut++) {
        struct buffer bytes = {0};
        append_range(&bytes, &first.bytes, 0, cut);
        buffer_append(&bytes, second.bytes.bytes, second.bytes.size);
        bool whole = cut == block->end;
        struct reader_status status = expect(
            &bytes, &first.text, whole ? block->text_end : block->text_start, block->text_end);
        ck_assert(status.closed);
        ck_assert_uint_eq(status.damaged_blocks, !whole);
        buffer_free(&bytes);
    }
    random_recording_free(&first);
    random_recording_free(&second);
}

static void expect_refusal(const void *bytes, size_t size, const char *cause)
{
    struct transcript read = transcribe_recording(bytes, size, size);
    ck_assert(!read.readable);
    ck_assert_msg(strstr(read.error.message, cause), "%s", read.error.message);
    transcript_free(&read);
}

TEST(what_cannot_be_read_is_refused_with_its_cause)
{
    uint8_t bytes[BLOCK_HEADER_BYTES];
    block_header_write(&(struct block_header){FORMAT_VERSION + 1, BLOCK_FIRST, 0, 0}, bytes);
    expect_refusal(bytes, sizeof bytes, "format version 2");
    block_header_write(&(struct block_header){FORMAT_VERSION, BLOCK_FIRST, UINT32_MAX, 0}, bytes);
    expect_refusal(bytes, sizeof bytes, "64 MiB a block");
    expect_refusal("plain text", strlen("plain text"), "not a recording");
}
