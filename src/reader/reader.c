#include "reader/reader.h"

#include "reader/bounds.h"
#include "reader/segment.h"

#include <string.h>

struct reader {
    struct reader_listener listener;
    struct reader_status status;
    struct type_table own_types;
    struct segment segment;
    struct buffer pending;
    uint64_t checksum;    /* of the block before in the segment */
    uint64_t closing_end; /* the offset after the latest block that says it closes the recording */
    bool in_segment;
    bool searching;       /* for the start of a segment, after damage */
    size_t suspect_bytes; /* what is left of a bad block, inside which the search is going on */
    struct error refusal; /* once set, nothing more is read */
};

struct reader *reader_new(struct catalog *catalog, struct reader_listener listener)
{
    struct reader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->listener = listener;
        reader->segment.in.catalog = catalog;
        reader->segment.in.type_table = &reader->own_types;
    }
    return reader;
}

void reader_share_types(struct reader *reader, struct type_table *table)
{
    reader->segment.in.type_table = table;
}

void reader_stop_when(struct reader *reader, const bool *has_enough)
{
    reader->segment.has_enough = has_enough;
}

void reader_free(struct reader *reader)
{
    if (!reader)
        return;
    segment_end(&reader->segment);
    type_table_free(&reader->own_types);
    buffer_free(&reader->pending);
    free(reader);
}

const struct reader_status *reader_status(const struct reader *reader)
{
    return &reader->status;
}

bool reader_is_between_segments(const struct reader *reader)
{
    return !reader->in_segment && !reader->pending.size;
}

static void end_segment(struct reader *reader)
{
    segment_end(&reader->segment);
    reader->in_segment = false;
    reader->checksum = 0;
}

/* Gives up the segment. Returns the bytes that it is told to skip. */
static size_t skip(struct reader *reader, size_t size)
{
    if (!reader->searching) {
        reader->status.damaged_blocks++;
        end_segment(reader);
    }
    reader->searching = true;
    reader->status.closed = false;
    reader->status.skipped_bytes += size;
    return size;
}

static size_t skip_to_magic(struct reader *reader, struct cursor bytes)
{
    const uint8_t *next = memchr(bytes.at + 1, BLOCK_MAGIC[0], cursor_left(&bytes) - 1);
    return skip(reader, (size_t)((next ? next : bytes.end) - bytes.at));
}

/* A block may be bad because it was cut and another recording appended, so the search goes on
 * inside it. Bad blocks found there are skipped whole, which keeps the time linear. */
static size_t skip_bad_block(struct reader *reader, size_t size)
{
    if (reader->suspect_bytes)
        return skip(reader, size);
    reader->suspect_bytes = size;
    return skip(reader, 1);
}

static void refuse(struct reader *reader, enum decode_fault fault)
{
    static const struct {
        int amount;
        const char *unit;
    } limits[] = {
        [FAULT_BLOCK] = {BLOCK_MAX_BYTES >> 20, "MiB a block"},
        [FAULT_TEXT] = {LIMIT_TEXT_BYTES >> 20, "MiB a text"},
        [FAULT_DEPTH] = {STACK_MAX_DEPTH, "frames a stack"},
        [FAULT_LABELS] = {LIMIT_LABELS, "labels an event"},
        [FAULT_TYPES] = {LIMIT_TYPES, "types of event"},
        [FAULT_SEGMENT] = {LIMIT_SEGMENT_BYTES >> 20, "MiB to decode a segment"},
        [FAULT_CATALOG] = {LIMIT_CATALOG_BYTES >> 20, "MiB for all names and frames"},
    };
    if (fault == FAULT_MEMORY)
        error_set(&reader->refusal, "out of memory");
    else
        error_set(&reader->refusal, "the recording passes a limit: %d %s", limits[fault].amount,
                  limits[fault].unit);
}

static size_t read_block(struct reader *reader, struct block_header header, const uint8_t *payload)
{
    size_t size = BLOCK_HEADER_BYTES + header.payload_bytes;
    bool first = header.flags & BLOCK_FIRST;
    if (header.checksum !=
        block_checksum(payload, header.payload_bytes, first ? 0 : reader->checksum))
        return skip_bad_block(reader, size);
    if (first && reader->in_segment)
        skip(reader, 0); /* the segment before lacks its last block */
    reader->searching = false;
    reader->in_segment = true;
    reader->checksum = header.checksum;
    enum decode_fault fault = segment_decode(
        &reader->segment, cursor_over(payload, header.payload_bytes), &reader->listener);
    if (fault && fault != FAULT_MALFORMED)
        refuse(reader, fault);
    if (fault)
        return skip(reader, size);
    reader->status.blocks++;
    reader->status.closed = header.flags & BLOCK_CLOSES;
    if (header.flags & BLOCK_LAST)
        end_segment(reader);
    return size;
}

static bool starts_like_a_block(struct cursor bytes)
{
    size_t size = cursor_left(&bytes);
    return memcmp(bytes.at, BLOCK_MAGIC, size < BLOCK_MAGIC_BYTES ? size : BLOCK_MAGIC_BYTES) == 0;
}

static bool holds_a_later_header(struct cursor bytes)
{
    struct block_header header;
    for (bytes.at++; cursor_left(&bytes) >= BLOCK_HEADER_BYTES; bytes.at++)
        if (starts_like_a_block(bytes) && block_header_read(bytes.at, &header))
            return true;
    return false;
}

/* Deals with the start of `bytes`, and returns how many it used: 0 when it needs more. */
static size_t step(struct reader *reader, struct cursor bytes, bool at_end)
{
    struct block_header header;
    if (!starts_like_a_block(bytes))
        return skip_to_magic(reader, bytes);
    if (cursor_left(&bytes) < BLOCK_HEADER_BYTES)
        return 0;
    if (!block_header_read(bytes.at, &header))
        return skip_to_magic(reader, bytes);
    reader->status.version = header.version;
    if (header.version != FORMAT_VERSION) {
        error_set(&reader->refusal,
                  "the recording has format version %d, and this sampler reads version %d: "
                  "read it with the sampler that made it",
                  header.version, FORMAT_VERSION);
        return 0;
    }
    if (header.payload_bytes > BLOCK_MAX_BYTES) {
        refuse(reader, FAULT_BLOCK);
        return 0;
    }
    if (header.flags & BLOCK_CLOSES)
        reader->closing_end =
            reader->status.bytes - cursor_left(&bytes) + BLOCK_HEADER_BYTES + header.payload_bytes;
    if (!reader->in_segment && !(header.flags & BLOCK_FIRST))
        return skip_to_magic(reader, bytes);
    if (cursor_left(&bytes) - BLOCK_HEADER_BYTES >= header.payload_bytes)
        return read_block(reader, header, bytes.at + BLOCK_HEADER_BYTES);
    return at_end && holds_a_later_header(bytes) ? skip_to_magic(reader, bytes) : 0;
}

static bool drain(struct reader *reader, bool at_end, struct error *error)
{
    struct buffer *pending = &reader->pending;
    size_t done = 0;
    if (pending->failed)
        refuse(reader, FAULT_MEMORY);
    while (done < pending->size && !*reader->refusal.message) {
        size_t used =
            step(reader, cursor_over(pending->bytes + done, pending->size - done), at_end);
        if (!used)
            break;
        done += used;
        reader->suspect_bytes -= used < reader->suspect_bytes ? used : reader->suspect_bytes;
    }
    pending->size -= done;
    if (done)
        memmove(pending->bytes, pending->bytes + done, pending->size);
    if (pending->size)
        reader->status.closed = false;
    if (!reader->status.version && reader->status.skipped_bytes > (at_end ? 0 : BLOCK_MAX_BYTES))
        error_set(&reader->refusal, "not a recording: it holds no block that sampler wrote");
    return !*reader->refusal.message || error_set(error, "%s", reader->refusal.message);
}

bool reader_feed(struct reader *reader, const void *bytes, size_t size, struct error *error)
{
    if (!*reader->refusal.message) {
        reader->status.bytes += size;
        buffer_append(&reader->pending, bytes, size);
    }
    return drain(reader, false, error);
}

bool reader_finish(struct reader *reader, struct error *error)
{
    bool readable = drain(reader, true, error);
    reader->status.cut_bytes += reader->pending.size;
    reader->pending.size = 0;
    /* Damage may have made the last block unreadable, and yet nothing was cut. */
    if (reader->closing_end && reader->closing_end == reader->status.bytes)
        reader->status.closed = true;
    return readable;
}
