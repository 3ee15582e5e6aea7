#include "output/jfr_file.h"

#include "base/time.h"
#include "output/jfr_bytes.h"

#include <endian.h>

enum {
    CHUNK_FULL_BYTES = 12 << 20 /* as Flight Recorder's own */
};

static void cover(struct jfr_file *file, int64_t time_ns)
{
    if (!file->timed)
        file->origin_ns = file->from_ns = file->to_ns = time_ns;
    file->timed = true;
    if (time_ns < file->from_ns && !file->has_chunks)
        file->from_ns = time_ns;
    if (time_ns > file->to_ns)
        file->to_ns = time_ns;
}

struct buffer *jfr_open_event(struct jfr_file *file, uint64_t type, int64_t time_ns)
{
    cover(file, time_ns);
    file->event.size = 0;
    jfr_put(&file->event, type);
    jfr_put(&file->event, (uint64_t)time_ns - (uint64_t)file->origin_ns);
    return &file->event;
}

void jfr_close_event(struct jfr_file *file)
{
    jfr_put_event(&file->events, &file->event);
}

bool jfr_chunk_is_full(const struct jfr_file *file)
{
    return file->events.size + jfr_pools_bytes(&file->pools) >= CHUNK_FULL_BYTES;
}

bool jfr_write_chunk(struct jfr_file *file, bool last)
{
    const struct profile *profile = file->output->profile;
    if (profile->start_ns)
        cover(file, profile->start_ns);
    if (profile->end_ns && last)
        cover(file, profile->end_ns);
    struct buffer *body = &file->events;
    struct jfr_header header = {.magic = JFR_MAGIC,
                                .major_version = htobe16(JFR_MAJOR_VERSION),
                                .start_ns = htobe64(file->from_ns),
                                .duration_ns = htobe64((uint64_t)file->to_ns - file->from_ns),
                                .start_ticks = htobe64((uint64_t)file->from_ns - file->origin_ns),
                                .ticks_per_second = htobe64(SECOND),
                                .flags = JFR_COMPRESSED_INTEGERS};
    header.last_checkpoint = htobe64(sizeof header + body->size);
    jfr_put_checkpoint(&file->pools, body);
    header.metadata = htobe64(sizeof header + body->size);
    jfr_put_metadata(body, file->own_types.items, file->own_types.count);
    header.size = htobe64(sizeof header + body->size);
    if (!body->failed) {
        fwrite(&header, sizeof header, 1, file->output->file);
        fwrite(body->bytes, body->size, 1, file->output->file);
    }
    body->size = 0;
    file->from_ns = file->to_ns;
    file->has_chunks = true;
    return !body->failed;
}

void jfr_file_free(struct jfr_file *file)
{
    jfr_pools_free(&file->pools);
    free((void *)file->own_types.items);
    buffer_free(&file->event);
    buffer_free(&file->events);
}
