/* Where a recording's blocks end up: files or a socket. Any call may block for ever. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "schema/options.h"

/* Each includes those before it. */
enum parcel_end {
    PARCEL_CONTINUES,
    PARCEL_ENDS_SEGMENT,
    PARCEL_CLOSES, /* the bytes up to here are a closed recording */
    PARCEL_ENDS_FILE
};

/* One block on its way. */
struct parcel {
    const uint8_t *bytes;
    size_t size;
    int64_t to_ns;
    enum parcel_end end;
};

struct outlet {
    /* These three are called by one thread, and `close` even after a failure. */
    bool (*open)(struct outlet *outlet, struct error *error); /* may be NULL */
    bool (*write)(struct outlet *outlet, const struct parcel *parcel, struct error *error);
    void (*close)(struct outlet *outlet);
    /* These two, which only files have, by any thread. */
    void (*name)(struct outlet *outlet, struct buffer *out);
    bool (*dump)(struct outlet *outlet, int fd); /* all that is kept, up to the last close */
    void (*free)(struct outlet *outlet);
    bool is_file;
};

/* Each is NULL without memory. */

/* Follows `file`, `rotate` and `keep`. */
struct outlet *file_outlet_new(const struct options *options);
/* The socket stays the caller's. `greet`, which may be NULL, is called before the first block, and
 * the socket is shut down after the last. If no block comes, it is left untouched. */
struct outlet *socket_outlet_new(int fd, bool (*greet)(int fd));
