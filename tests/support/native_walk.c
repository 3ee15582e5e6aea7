#include "support/native_walk.h"

#include "agent/native/native.h"

#include <check.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

const char *fixture_library(const char *name)
{
    static char path[PATH_MAX];
    ck_assert_ptr_nonnull(getenv("SAMPLER_BUILD"));
    (void)snprintf(path, sizeof path, "%s/build-tests/jni/lib%s.so", getenv("SAMPLER_BUILD"), name);
    return path;
}

void copy_file(const char *from, const char *to)
{
    int source = open(from, O_RDONLY);
    int target = open(to, O_WRONLY | O_CREAT | O_TRUNC, 0700);
    ck_assert_int_gt(sendfile(target, source, NULL, INT_MAX), 0);
    close(source);
    close(target);
}

struct frameless frameless_open(const char *path)
{
    void *handle = dlopen(path, RTLD_LAZY);
    ck_assert_msg(handle, "%s", dlerror());
    return (struct frameless){handle, dlsym(handle, "frameless_call"),
                              dlsym(handle, "frameless_work")};
}

void native_walk_from(struct native_walk *walk, const ucontext_t *context, bool interrupted)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    struct registers frame = {registers[REG_RIP], registers[REG_RSP], registers[REG_RBP]};
    struct stack_view stack = {.low = frame.sp, .high = frame.sp, .open_ended = true};
    walk->count = 0;
    do {
        walk->addresses[walk->count++] = frame.pc - !interrupted;
        walk->end = native_step(&frame, interrupted, &stack);
        interrupted = false;
    } while (walk->end == NATIVE_STEPPED && walk->count < COUNT_OF(walk->addresses));
}

const char *native_name(uintptr_t address)
{
    static struct catalog catalog;
    uint32_t frame = native_frame(&catalog, address);
    ck_assert_uint_ne(frame, 0);
    return catalog_method(&catalog, catalog_frame(&catalog, frame)->method)->name;
}

const char *native_walk_text(const struct native_walk *walk)
{
    static struct buffer text;
    text.size = 0;
    for (size_t i = walk->count; i--;)
        buffer_printf(&text, "%s%s", native_name(walk->addresses[i]), i ? ";" : "");
    return buffer_string(&text);
}

void native_next_round(void)
{
    native_refresh();
    usleep(1000);
}
