/* A recording's files: naming, rotation and deletion. */
#include "outlet/outlet.h"

#include "base/array.h"
#include "base/file.h"
#include "schema/file_name.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REMEMBERED_FILES = 256, /* without `keep` */
    OTHER_NAMES = 100
};

struct file {
    char *path;
    struct stat identity;
    int64_t to_ns;
    size_t closed_bytes;
};

struct file_outlet {
    struct outlet outlet;
    struct buffer pattern;
    struct limit rotate, keep;
    unsigned number; /* of the latest file, when rotating */
    int fd;
    size_t file_bytes;
    pthread_mutex_t lock;     /* held to change `files`, and by other threads to read it */
    ARRAY(struct file) files; /* oldest first */
};

static const char *name_with(struct file_outlet *self, struct buffer *path, const char *tag)
{
    path->size = 0;
    file_name_expand(path, buffer_string(&self->pattern), getpid(), tag);
    return buffer_string(path);
}

/* Numbers in use, by an earlier run or by another JVM, are skipped. */
static int open_numbered(struct file_outlet *self, struct buffer *path)
{
    for (;;) {
        char tag[16];
        snprintf(tag, sizeof tag, "-%06u", ++self->number);
        int fd = open(name_with(self, path, tag), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
}

static int open_single(struct file_outlet *self, struct buffer *path)
{
    int fd = file_claim(name_with(self, path, ""));
    for (int other = 1; fd < 0 && errno == EWOULDBLOCK && other <= OTHER_NAMES; other++) {
        char tag[32];
        snprintf(tag, sizeof tag, other == 1 ? "-%d" : "-%d-%d", getpid(), other);
        fd = file_claim(name_with(self, path, tag));
        if (fd >= 0)
            report("another recording is writing that file, so this one goes to %s",
                   buffer_string(path));
    }
    return fd;
}

static bool open_file(struct outlet *outlet, struct error *error)
{
    struct file_outlet *self = (struct file_outlet *)outlet;
    struct buffer path = {0};
    struct file file = {0};
    bool rotates = self->rotate.time_ns || self->rotate.bytes;
    self->fd = rotates ? open_numbered(self, &path) : open_single(self, &path);
    self->file_bytes = 0;
    bool ok = self->fd >= 0 && fstat(self->fd, &file.identity) == 0 &&
              (file.path = strdup(buffer_string(&path)));
    pthread_mutex_lock(&self->lock);
    ok = ok && array_push(&self->files, file);
    pthread_mutex_unlock(&self->lock);
    if (!ok) {
        error_set(error, "cannot open %s: %s; give file= a path that the JVM's user can write",
                  buffer_string(&path), strerror(errno));
        free(file.path);
    }
    buffer_free(&path);
    return ok;
}

static void close_file(struct outlet *outlet)
{
    struct file_outlet *self = (struct file_outlet *)outlet;
    if (self->fd >= 0) {
        /* A forked child may share the descriptor, and must not keep the claim. */
        flock(self->fd, LOCK_UN);
        close(self->fd);
    }
    self->fd = -1;
}

static bool is_same(const struct file *file, const struct stat *found)
{
    return S_ISREG(found->st_mode) && found->st_dev == file->identity.st_dev &&
           found->st_ino == file->identity.st_ino;
}

/* Room is left for the file that comes next. */
static bool oldest_is_due(const struct file_outlet *self)
{
    const struct file *newest = &self->files.items[self->files.count - 1];
    if (self->keep.time_ns)
        return self->files.items[0].to_ns <= newest->to_ns - self->keep.time_ns;
    if (!self->keep.bytes)
        return self->files.count >= REMEMBERED_FILES;
    size_t total = newest->closed_bytes;
    for (size_t i = 0; i < self->files.count; i++)
        total += self->files.items[i].closed_bytes;
    return total > (size_t)self->keep.bytes;
}

/* A file that has been replaced or added to is no longer ours to delete. */
static void drop_old_files(struct file_outlet *self)
{
    while (self->files.count > 1 && oldest_is_due(self)) {
        struct file oldest = self->files.items[0];
        pthread_mutex_lock(&self->lock);
        memmove(self->files.items, self->files.items + 1, --self->files.count * sizeof oldest);
        pthread_mutex_unlock(&self->lock);
        struct stat found;
        if ((self->keep.time_ns || self->keep.bytes) && lstat(oldest.path, &found) == 0 &&
            is_same(&oldest, &found) && (size_t)found.st_size == oldest.closed_bytes)
            unlink(oldest.path);
        free(oldest.path);
    }
}

static bool write_file(struct outlet *outlet, const struct parcel *parcel, struct error *error)
{
    struct file_outlet *self = (struct file_outlet *)outlet;
    if (self->fd < 0 && !open_file(outlet, error))
        return false;
    struct file *file = &self->files.items[self->files.count - 1];
    if (!file_write(self->fd, parcel->bytes, parcel->size))
        return error_set(error, "cannot write %s: %s; what it holds so far is readable", file->path,
                         strerror(errno));
    self->file_bytes += parcel->size;
    pthread_mutex_lock(&self->lock);
    file->to_ns = parcel->to_ns;
    if (parcel->end >= PARCEL_CLOSES)
        file->closed_bytes = self->file_bytes;
    pthread_mutex_unlock(&self->lock);
    if (parcel->end == PARCEL_ENDS_FILE) {
        close_file(outlet);
        drop_old_files(self);
    }
    return true;
}

static void name_file(struct outlet *outlet, struct buffer *out)
{
    struct file_outlet *self = (struct file_outlet *)outlet;
    pthread_mutex_lock(&self->lock);
    if (self->files.count)
        buffer_text(out, self->files.items[self->files.count - 1].path);
    else
        buffer_append(out, self->pattern.bytes, self->pattern.size);
    pthread_mutex_unlock(&self->lock);
}

static bool dump_file(const struct file *file, int to)
{
    struct stat found;
    int fd = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return errno == ENOENT;
    bool ok = fstat(fd, &found) || !is_same(file, &found) || file_copy(fd, to, file->closed_bytes);
    close(fd);
    return ok;
}

static bool dump_files(struct outlet *outlet, int fd)
{
    struct file_outlet *self = (struct file_outlet *)outlet;
    pthread_mutex_lock(&self->lock);
    size_t count = self->files.count;
    struct file *files = calloc(count + 1, sizeof *files);
    for (size_t i = 0; files && i < count; i++) {
        files[i] = self->files.items[i];
        files[i].path = strdup(files[i].path);
    }
    pthread_mutex_unlock(&self->lock);
    bool ok = files;
    for (size_t i = 0; files && i < count; i++) {
        ok = ok && files[i].path && dump_file(&files[i], fd);
        free(files[i].path);
    }
    free(files);
    return ok;
}

static void free_files(struct outlet *outlet)
{
    struct file_outlet *self = (struct file_outlet *)outlet;
    for (size_t i = 0; i < self->files.count; i++)
        free(self->files.items[i].path);
    array_free(&self->files);
    buffer_free(&self->pattern);
    free(self);
}

struct outlet *file_outlet_new(const struct options *options)
{
    struct file_outlet *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (struct file_outlet){
        {open_file, write_file, close_file, name_file, dump_files, free_files, .is_file = true},
        .rotate = options->rotate,
        .keep = options->keep,
        .fd = -1,
        .lock = PTHREAD_MUTEX_INITIALIZER};
    file_name_absolute(&self->pattern, options->file);
    if (*buffer_string(&self->pattern))
        return &self->outlet;
    free_files(&self->outlet);
    return NULL;
}
