#include "reader/jfr/chunks.h"

#include "base/time.h"
#include "reader/bounds.h"
#include "reader/jfr/events.h"
#include "reader/jfr/metadata.h"
#include "schema/jfr_layout.h"

#include <endian.h>
#include <string.h>

enum {
    STEPS_PER_BYTE = 64 /* real files take fewer than 8 */
};

static bool index_pools(struct jfr_chunk *chunk, struct cursor events)
{
    while (cursor_left(&events)) {
        struct cursor event = jfr_next_event(&events);
        if (jfr_integer(&event) == JFR_CHECKPOINT_EVENT && !jfr_index_checkpoint(chunk, event))
            return false;
    }
    return !events.failed;
}

static bool read_chunk(struct source *source, const struct jfr_header *header, struct cursor bytes,
                       struct jfr_survey *survey, const char **passed_limit)
{
    struct jfr_chunk chunk = {
        .source = source, .bytes = bytes, .steps_left = STEPS_PER_BYTE * cursor_left(&bytes)};
    struct cursor events = jfr_at(&chunk, sizeof *header);
    uint64_t start_ns = be64toh(header->start_ns), rate = be64toh(header->ticks_per_second);
    bool whole =
        rate && jfr_read_metadata(&chunk, be64toh(header->metadata)) && index_pools(&chunk, events);
    if (whole) {
        struct jfr_clock clock = {(int64_t)start_ns, be64toh(header->start_ticks),
                                  (double)SECOND / (double)rate};
        jfr_import_events(&chunk, events, clock, survey);
        whole = !chunk.damaged && !source->failed;
    }
    if (whole && source->listener.block)
        source->listener.block(source->listener.context, (int64_t)start_ns,
                               (int64_t)(start_ns + be64toh(header->duration_ns)));
    *passed_limit = chunk.passed_limit;
    jfr_chunk_free(&chunk);
    return whole;
}

static bool is_supported(struct source *source, const struct jfr_header *header)
{
    if (be16toh(header->major_version) != JFR_MAJOR_VERSION)
        return source_fail(source,
                           "it is a JFR file of version %d.%d; sampler reads version 2, which "
                           "OpenJDK 8u262 and later write",
                           be16toh(header->major_version), be16toh(header->minor_version));
    if (!(header->flags & JFR_COMPRESSED_INTEGERS))
        return source_fail(source, "it is a JFR file without compressed integers");
    return be64toh(header->size) <= LIMIT_CHUNK_BYTES ||
           source_fail(source, "a JFR chunk passes the limit of %d MiB", LIMIT_CHUNK_BYTES >> 20);
}

/* False when no whole chunk is next. */
static bool next_chunk(struct source *source, struct jfr_header *header, struct cursor *bytes)
{
    *bytes = source_peek(source, sizeof *header);
    if (source->failed || cursor_left(bytes) < sizeof *header)
        return false;
    memcpy(header, bytes->at, sizeof *header);
    if (memcmp(header->magic, JFR_MAGIC, sizeof JFR_MAGIC) != 0 || !is_supported(source, header))
        return false;
    size_t size = be64toh(header->size);
    *bytes = source_peek(source, size);
    if (size <= sizeof *header || !header->metadata || cursor_left(bytes) < size)
        return false;
    bytes->end = bytes->at + size;
    source_skip(source, size);
    return true;
}

void jfr_read(struct source *source)
{
    struct reader_status *status = source->status;
    struct jfr_survey survey = {0};
    struct jfr_header header;
    struct cursor bytes;
    const char *passed_limit = NULL;
    while (next_chunk(source, &header, &bytes)) {
        bool whole = read_chunk(source, &header, bytes, &survey, &passed_limit);
        status->closed = whole && !header.unfinished;
        status->blocks += whole;
        status->damaged_blocks += !whole;
        status->skipped_bytes += whole ? 0 : cursor_left(&bytes);
    }
    for (; !source->failed && cursor_left(&bytes); bytes = source_peek(source, 1)) {
        status->closed = false;
        status->cut_bytes += cursor_left(&bytes);
        source_skip(source, cursor_left(&bytes));
    }
    if (!status->blocks && passed_limit)
        source_fail(source, "it is a JFR file that is damaged, or passes the limit of %s",
                    passed_limit);
    else if (!status->blocks)
        source_fail(source, status->damaged_blocks
                                ? "it is a damaged JFR file"
                                : "it is a JFR file that was cut or never finished, and JFR writes "
                                  "the names of methods last");
}
