#include "depot.h"

#include "base/file.h"
#include "base/time.h"
#include "model/memory.h"
#include "schema/file_name.h"
#include "schema/layout.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool open_rotating(struct depot *depot, struct options options, struct error *error)
{
    bool is_direct = outcome_is_recording_file(depot->outcome);
    const char *path = is_direct ? depot->outcome->out : outcome_folder(depot->outcome, error);
    if (!path)
        return false;
    struct buffer pattern = {0};
    file_name_escape(&pattern, path);
    snprintf(options.file, sizeof options.file, "%s%s", buffer_string(&pattern),
             is_direct ? "" : "/part.smp");
    buffer_free(&pattern);
    depot->files = file_outlet_new(&options);
    must(depot->files);
    return depot->files->open(depot->files, error);
}

bool depot_open(struct depot *depot, const struct options *options, struct error *error)
{
    depot->fd = -1;
    if (options && options_rotate(options))
        return open_rotating(depot, *options, error);
    depot->fd = outcome_open(depot->outcome, error);
    return depot->fd >= 0;
}

static bool store(struct depot *depot, const uint8_t *block, size_t size, struct error *error)
{
    struct parcel parcel = {block, size, now_ns(),
                            depot->closed ? PARCEL_ENDS_FILE : PARCEL_CONTINUES};
    if (depot->files)
        return depot->files->write(depot->files, &parcel, error);
    return file_write(depot->fd, block, size) ||
           error_set(error, "cannot write the recording: %s", strerror(errno));
}

bool depot_take(struct depot *depot, const uint8_t *bytes, size_t size, struct error *error)
{
    struct buffer *pending = &depot->pending;
    buffer_append(pending, bytes, size);
    must(!pending->failed);
    size_t done = 0;
    for (struct block_header header; pending->size - done >= BLOCK_HEADER_BYTES;) {
        const uint8_t *block = pending->bytes + done;
        if (!block_header_read(block, &header) || header.payload_bytes > BLOCK_MAX_BYTES)
            return error_set(error, "the JVM sent something that is not a recording");
        size_t block_size = BLOCK_HEADER_BYTES + header.payload_bytes;
        if (pending->size - done < block_size)
            break;
        depot->closed = header.flags & BLOCK_CLOSES;
        if ((depot->watch && !depot->watch(depot->context, block, block_size, error)) ||
            !store(depot, block, block_size, error))
            return false;
        depot->bytes += block_size;
        done += block_size;
    }
    pending->size -= done;
    if (done)
        memmove(pending->bytes, pending->bytes + done, pending->size);
    return true;
}

bool depot_is_closed(const struct depot *depot)
{
    return depot->closed && !depot->pending.size;
}

bool depot_finish(struct depot *depot, struct error *error)
{
    struct buffer last = {0};
    if (depot->files) {
        depot->files->name(depot->files, &last);
        depot->files->close(depot->files);
        depot->files->free(depot->files);
    } else if (depot->fd >= 0) {
        close(depot->fd);
    }
    bool is_series = last.size && outcome_is_recording_file(depot->outcome);
    if (depot->bytes && is_series)
        report("wrote numbered files, up to %s", buffer_string(&last));
    buffer_free(&last);
    buffer_free(&depot->pending);
    return !depot->bytes || is_series || outcome_finish(depot->outcome, error);
}
