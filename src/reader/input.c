#include "reader/input.h"

#include "reader/type_table.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 64 << 10
};

static struct type_table lasting_types;

static bool read_recording(int descriptor, struct reader *reader, struct reader_status *status,
                           struct error *error)
{
    uint8_t bytes[READ_BYTES];
    reader_share_types(reader, &lasting_types);
    for (;;) {
        ssize_t size = TEMP_FAILURE_RETRY(read(descriptor, bytes, sizeof bytes));
        if (size < 0)
            return error_set(error, "%s", strerror(errno));
        bool readable =
            size ? reader_feed(reader, bytes, (size_t)size, error) : reader_finish(reader, error);
        *status = *reader_status(reader);
        if (!readable || !size)
            return readable;
    }
}

bool input_read(const char *path, struct catalog *catalog, struct reader_listener listener,
                struct reader_status *status, struct error *error)
{
    bool standard = strcmp(path, "-") == 0;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    struct error cause = {"out of memory"};
    struct reader *reader = reader_new(catalog, listener);
    bool readable = reader && read_recording(descriptor, reader, status, &cause);
    reader_free(reader);
    if (!standard)
        close(descriptor);
    return readable || error_set(error, "cannot read %s: %s", standard ? "standard input" : path,
                                 cause.message);
}
