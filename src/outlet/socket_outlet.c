#include "outlet/outlet.h"

#include "base/file.h"

#include <stdlib.h>
#include <sys/socket.h>

struct socket_outlet {
    struct outlet outlet;
    int fd;
    bool (*greet)(int fd);
    bool used;
};

static bool write_socket(struct outlet *outlet, const struct parcel *parcel, struct error *error)
{
    struct socket_outlet *self = (struct socket_outlet *)outlet;
    bool greeted = self->used || !self->greet || self->greet(self->fd);
    self->used = true;
    return (greeted && file_write(self->fd, parcel->bytes, parcel->size)) ||
           error_set(error, "its subscriber left");
}

static void close_socket(struct outlet *outlet)
{
    const struct socket_outlet *self = (struct socket_outlet *)outlet;
    if (self->used)
        shutdown(self->fd, SHUT_RDWR);
}

static void free_socket(struct outlet *outlet)
{
    free(outlet);
}

struct outlet *socket_outlet_new(int fd, bool (*greet)(int fd))
{
    struct socket_outlet *self = malloc(sizeof *self);
    if (self)
        *self = (struct socket_outlet){
            {.write = write_socket, .close = close_socket, .free = free_socket},
            fd,
            .greet = greet};
    return (struct outlet *)self;
}
