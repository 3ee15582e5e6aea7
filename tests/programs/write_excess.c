/* write_excess WHAT: writes a small recording that passes the reader's limit on WHAT. */
#include "base/file.h"
#include "encoder/blocks.h"
#include "encoder/encoder.h"
#include "reader/bounds.h"
#include "schema/event_types.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct catalog catalog;
static struct encoder *encoder;
static struct buffer out;

static void pass_block(void)
{
    uint8_t bytes[BLOCK_HEADER_BYTES];
    block_header_write(&(struct block_header){FORMAT_VERSION, BLOCK_FIRST, UINT32_MAX, 0}, bytes);
    buffer_append(&out, bytes, sizeof bytes);
}

/* A header of the right size, over columns that claim a terabyte. */
static void pass_columns(void)
{
    struct buffer payload = {0};
    for (int i = 0; i < 2 + COLUMN_COUNT; i++)
        buffer_varint(&payload, UINT64_C(1) << 40);
    struct block_header header = {FORMAT_VERSION, BLOCK_FIRST, (uint32_t)payload.size,
                                  block_checksum(payload.bytes, payload.size, 0)};
    uint8_t bytes[BLOCK_HEADER_BYTES];
    block_header_write(&header, bytes);
    buffer_append(&out, bytes, sizeof bytes);
    buffer_append(&out, payload.bytes, payload.size);
    buffer_free(&payload);
}

static const char *long_text(size_t size)
{
    static char text[LIMIT_TEXT_BYTES + 2];
    return memset(text, 'a', size);
}

static void pass_text(void)
{
    union value message = {.text = long_text(LIMIT_TEXT_BYTES + 1)};
    encoder_add(encoder, &(struct event){&event_types[EVENT_NOTICE], .values = &message});
}

/* The encoder would cut such a stack. This is docs/format.md's example, whose frame calls itself.
 */
static void pass_depth(void)
{
    static const struct {
        const char *bytes;
        size_t size;
    } example[COLUMN_COUNT] = {[COLUMN_LANES] = {"\2", 1},
                               [COLUMN_TIMES] = {"\0", 1},
                               [COLUMN_CHANGES] = {"\1", 1},
                               [COLUMN_VALUES] = {"\0\1\1\7", 4},
                               [COLUMN_DEPTHS] = {"\0", 1},
                               [COLUMN_PATHS] = {"\1\1", 2},
                               [COLUMN_EDGES] = {"\0\0\0\1", 4},
                               [COLUMN_KINDS] = {"\3", 1},
                               [COLUMN_BCIS] = {"\6", 1},
                               [COLUMN_LINES] = {"\16", 1},
                               [COLUMN_REFERENCES] = {"\1\1\2\2\2\2\0\1\1\2\2\2\2\2", 14},
                               [COLUMN_TEXTS] = {"t", 2}};
    struct buffer columns[COLUMN_COUNT] = {0};
    for (int i = 0; i < COLUMN_COUNT; i++)
        buffer_append(&columns[i], example[i].bytes, example[i].size);
    for (int i = 0; i < 100 * STACK_MAX_DEPTH; i++)
        buffer_byte(&columns[COLUMN_PATHS], STEP_FIRST);
    struct block_writer writer = {0};
    block_write(&writer, columns, 0, 0, BLOCK_LAST, &out);
    block_writer_free(&writer);
    for (int i = 0; i < COLUMN_COUNT; i++)
        buffer_free(&columns[i]);
}

static void pass_labels(void)
{
    static struct label labels[LIMIT_LABELS + 1];
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        labels[i] = (struct label){"key", "value"};
    encoder_add(encoder,
                &(struct event){&event_types[EVENT_THREAD_START],
                                .labels = catalog_add_labels(&catalog, labels, COUNT_OF(labels))});
}

static void pass_types(void)
{
    static struct event_type types[10 * LIMIT_TYPES];
    static char names[COUNT_OF(types)][16];
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        snprintf(names[i], sizeof names[i], "event%zu", i);
        types[i].name = names[i];
        encoder_add(encoder, &(struct event){.type = &types[i]});
    }
}

/* Each thread's lane holds the last values of all its fields. */
static void pass_segment(void)
{
    static struct field_type fields[EVENT_MAX_FIELDS];
    static const union value zeros[EVENT_MAX_FIELDS];
    static const struct event_type wide = {"wide", .field_count = EVENT_MAX_FIELDS,
                                           .fields = fields};
    for (size_t i = 0; i < EVENT_MAX_FIELDS; i++)
        fields[i].name = "field";
    for (uint32_t tid = 0; tid < LIMIT_SEGMENT_BYTES / sizeof zeros; tid++) {
        uint32_t thread = catalog_add_thread(&catalog, (struct thread_identity){"", .tid = tid});
        encoder_add(encoder, &(struct event){&wide, .thread = thread, .values = zeros});
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(void);
    } limits[] = {{"block", pass_block},    {"columns", pass_columns}, {"text", pass_text},
                  {"depth", pass_depth},    {"labels", pass_labels},   {"types", pass_types},
                  {"segment", pass_segment}};
    encoder = encoder_new(&catalog);
    for (size_t i = 0; argc == 2 && i < COUNT_OF(limits); i++) {
        if (strcmp(argv[1], limits[i].name) != 0)
            continue;
        limits[i].write();
        return !encoder_flush(encoder, 0, 0, BLOCK_ENDS_RECORDING, &out) ||
               !file_write(STDOUT_FILENO, out.bytes, out.size);
    }
    errx(2, "usage: write_excess WHAT");
}
