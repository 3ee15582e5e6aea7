#include "attach/libraries.h"

#include "attach/guise.h"
#include "attach/proc.h"
#include "base/file.h"
#include "base/time.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool libraries_find_agent(char path[PATH_MAX], struct error *error)
{
    static const char *const places[] = {".", "../lib", "../lib64", "../lib/x86_64-linux-gnu",
                                         "../lib/aarch64-linux-gnu"};
    char program[PATH_MAX];
    const char *folder = realpath("/proc/self/exe", program) ? dirname(program) : ".";
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char guess[2 * PATH_MAX];
        snprintf(guess, sizeof guess, "%s/%s/libsampler.so", folder, places[i]);
        if (realpath(guess, path))
            return true;
    }
    return error_set(error,
                     "cannot find libsampler.so in %s or in %s/../lib; install Sampler again",
                     folder, folder);
}

static const char *file_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The target has its own, which must stay together. */
static bool is_of_libc(const char *path)
{
    static const char *const starts[] = {"ld-",      "libc.so",       "libm.so",
                                         "libdl.so", "libpthread.so", "librt.so"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(file_of(path), starts[i], strlen(starts[i])) == 0)
            return true;
    return *path != '/';
}

static bool add_library(struct libraries *libraries, const char *path, struct error *error)
{
    if (libraries->count == MAX_LIBRARIES)
        return error_set(error, "the agent needs more than %d libraries", MAX_LIBRARIES);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    snprintf(libraries->paths[libraries->count], PATH_MAX, "%s", path);
    libraries->fds[libraries->count++] = fd;
    return true;
}

/* The dynamic linker knows best what the agent needs: it loads it into an empty namespace. */
bool libraries_open(struct libraries *libraries, struct error *error)
{
    static void *agent; /* it can never be unloaded, and namespaces are few */
    char path[PATH_MAX];
    struct link_map *library = NULL;
    libraries->count = 0;
    if (!libraries_find_agent(path, error))
        return false;
    agent = agent ? agent : dlmopen(LM_ID_NEWLM, path, RTLD_LAZY);
    if (!agent || dlinfo(agent, RTLD_DI_LINKMAP, (void *)&library))
        return error_set(error, "the agent cannot be loaded: %s", dlerror());
    for (; library; library = library->l_next)
        if (!is_of_libc(library->l_name) && !add_library(libraries, library->l_name, error))
            return false;
    return true;
}

void libraries_close(struct libraries *libraries)
{
    while (libraries->count)
        close(libraries->fds[--libraries->count]);
}

static bool can_read(const struct target *target, void *context, struct error *error)
{
    const struct libraries *libraries = context;
    (void)target, (void)error;
    for (size_t i = 0; i < libraries->count; i++) {
        int fd = open(libraries->paths[i], O_RDONLY | O_CLOEXEC);
        if (fd < 0)
            return false;
        close(fd);
    }
    return true;
}

static bool can_use_ours(const struct libraries *libraries, const struct target *target)
{
    struct error unused;
    bool same = proc_is_same(target->pid, "root", "/");
    for (size_t i = 0; same && i < libraries->count; i++) {
        char name[PATH_MAX + 8];
        snprintf(name, sizeof name, "root%s", libraries->paths[i]);
        same = proc_is_same(target->pid, name, libraries->paths[i]);
    }
    return same && guise_call(target, can_read, (void *)libraries, &unused);
}

static bool can_write(const struct target *target, void *context, struct error *error)
{
    (void)target, (void)error;
    return faccessat(*(int *)context, ".", W_OK | X_OK, AT_EACCESS) == 0;
}

bool delivery_plan(struct delivery *delivery, const struct libraries *libraries,
                   const struct target *target, struct error *error)
{
    static const char *const parents[] = {"/tmp", "/var/tmp", "/dev/shm"};
    *delivery = (struct delivery){.parent_fd = -1, .folder_fd = -1};
    snprintf(delivery->agent_path, PATH_MAX, "%s", libraries->paths[0]);
    if (can_use_ours(libraries, target))
        return true;
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        struct statvfs mount;
        delivery_end(delivery);
        delivery->parent = parents[i];
        delivery->parent_fd = proc_open_inside(target->pid, parents[i], O_PATH | O_DIRECTORY);
        if (delivery->parent_fd >= 0 && fstatvfs(delivery->parent_fd, &mount) == 0 &&
            !(mount.f_flag & (ST_NOEXEC | ST_RDONLY)) &&
            guise_call(target, can_write, &delivery->parent_fd, error))
            return true;
    }
    return error_set(error,
                     "it cannot see %s, and has no place for a copy: its /tmp is mounted noexec or "
                     "is not writable, and /var/tmp and /dev/shm are no better.\nMount one of them "
                     "with exec, or put the agent in its image and start it with "
                     "-agentpath:libsampler.so=idle.",
                     libraries->paths[0]);
}

static bool copy_library(int from, int folder, const char *name)
{
    int to = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0500);
    if (to < 0)
        return false;
    bool copied = lseek(from, 0, SEEK_SET) == 0 && file_copy(from, to, SIZE_MAX);
    return close(to) == 0 && copied;
}

bool delivery_make(struct delivery *delivery, const struct libraries *libraries,
                   struct error *error)
{
    if (!delivery->parent)
        return true;
    snprintf(delivery->folder, sizeof delivery->folder, ".sampler-%" PRIx64, now_ns());
    if (mkdirat(delivery->parent_fd, delivery->folder, 0700) == 0)
        delivery->folder_fd = openat(delivery->parent_fd, delivery->folder,
                                     O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    bool ok = delivery->folder_fd >= 0;
    for (size_t i = 0; ok && i < libraries->count; i++)
        ok = copy_library(libraries->fds[i], delivery->folder_fd, file_of(libraries->paths[i]));
    snprintf(delivery->agent_path, PATH_MAX, "%s/%s/%.255s", delivery->parent, delivery->folder,
             file_of(libraries->paths[0]));
    return ok || error_set(error, "cannot copy the agent into its %s: %s.\nMake room there.",
                           delivery->parent, strerror(errno));
}

void delivery_remove(struct delivery *delivery, const struct libraries *libraries)
{
    if (delivery->folder_fd < 0)
        return;
    for (size_t i = 0; i < libraries->count; i++)
        unlinkat(delivery->folder_fd, file_of(libraries->paths[i]), 0);
    unlinkat(delivery->parent_fd, delivery->folder, AT_REMOVEDIR);
    close(delivery->folder_fd);
    delivery->folder_fd = -1;
}

void delivery_end(struct delivery *delivery)
{
    if (delivery->parent_fd >= 0)
        close(delivery->parent_fd);
    delivery->parent_fd = -1;
}
