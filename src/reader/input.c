#include "reader/input.h"

#include "reader/collapsed.h"
#include "reader/jfr/chunks.h"
#include "reader/type_table.h"
#include "schema/jfr_layout.h"
#include "schema/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static struct type_table lasting_types;

static void read_recording(struct source *source)
{
    struct reader *reader = reader_new(source->catalog, source->listener);
    if (!source_allocated(source, reader))
        return;
    reader_share_types(reader, &lasting_types);
    reader_stop_when(reader, source->has_enough);
    struct error error;
    bool readable = true;
    for (size_t size = 1; readable && size;) {
        struct cursor bytes = source_peek(source, 1);
        size = cursor_left(&bytes);
        readable =
            size ? reader_feed(reader, bytes.at, size, &error) : reader_finish(reader, &error);
        source_skip(source, size);
        uint64_t bytes_read = source->status->bytes;
        *source->status = *reader_status(reader);
        source->status->bytes = bytes_read;
    }
    if (!readable)
        source_fail(source, "%s",
                    source->status->version
                        ? error.message
                        : "it is not a recording, a JFR file, or collapsed stacks in UTF-8");
    reader_free(reader);
}

/* A block's header holds a zero byte, which no text does: that finds a damaged recording too. */
static void read_source(struct source *source)
{
    struct cursor start = source_peek(source, BLOCK_HEADER_BYTES);
    size_t size =
        cursor_left(&start) < BLOCK_HEADER_BYTES ? cursor_left(&start) : BLOCK_HEADER_BYTES;
    if (!size)
        source_fail(source, "it is empty");
    else if (size >= sizeof JFR_MAGIC && memcmp(start.at, JFR_MAGIC, sizeof JFR_MAGIC) == 0)
        jfr_read(source);
    else if (*start.at == (uint8_t)BLOCK_MAGIC[0] || memchr(start.at, 0, size))
        read_recording(source);
    else
        collapsed_read(source);
}

static bool read_path(const char *path, struct source source, struct error *error)
{
    bool standard = strcmp(path, "-") == 0;
    struct error cause;
    source.error = &cause;
    *source.status = (struct reader_status){0};
    gzFile file =
        standard ? gzdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r") : gzopen(path, "re");
    source.file = file;
    if (file) {
        read_source(&source);
        gzclose(file);
    } else {
        source_fail(&source, "%s", strerror(errno));
    }
    buffer_free(&source.ahead);
    return !source.failed || error_set(error, "cannot read %s: %s",
                                       standard ? "standard input" : path, cause.message);
}

bool input_read(const char *path, struct catalog *catalog, struct reader_listener listener,
                struct reader_status *status, struct error *error)
{
    return read_path(path, (struct source){.catalog = catalog, listener, NULL, status}, error);
}

void input_glance(const char *path, struct catalog *catalog, struct reader_listener listener,
                  const bool *has_enough)
{
    struct reader_status status;
    struct error ignored;
    read_path(path, (struct source){.catalog = catalog, listener, has_enough, &status}, &ignored);
}
