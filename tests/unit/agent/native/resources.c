#include "agent/native/native.h"
#include "support/native_walk.h"
#include "support/unit.h"

#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

static size_t entries_in(const char *path)
{
    DIR *folder = opendir(path);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static struct native_walk walk;

static void walk_to_root(void)
{
    ucontext_t context;
    getcontext(&context);
    while (native_walk_from(&walk, &context, false), walk.end != NATIVE_ROOT) {
        native_refresh();
        sched_yield();
    }
}

static volatile sig_atomic_t children_signalled;

static void count_child(int signal)
{
    (void)signal;
    children_signalled++;
}

TEST(no_descriptor_or_child_is_left)
{
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = count_child}, NULL);
    size_t before = entries_in("/proc/self/fd");
    native_start();
    walk_to_root();
    ck_assert_ptr_nonnull(strstr(native_walk_text(&walk), "_start;"));
    ck_assert_uint_eq(entries_in("/proc/self/fd"), before);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG | __WALL), -1);
    ck_assert_int_eq(children_signalled, 0);
    native_stop();
}

TEST(a_thousand_starts_and_stops_leave_nothing)
{
    size_t before = 0;
    for (int cycle = 0; cycle < 1050; cycle++) {
        native_start();
        if (cycle % 10 == 0) {
            walk_to_root();
            native_walk_text(&walk);
        }
        native_stop();
        before = cycle < 50 ? heap_bytes() : before;
    }
    ck_assert_uint_lt(heap_bytes(), before + 4096);
}

TEST(a_thousand_loads_and_unloads_leave_nothing)
{
    native_start();
    size_t before = 0;
    for (int cycle = 0; cycle < 1050; cycle++) {
        struct frameless library =
            frameless_open(fixture_library(cycle % 2 ? "frameless_twin" : "frameless"));
        native_refresh();
        native_name((uintptr_t)library.call);
        dlclose(library.handle);
        if (cycle == 50)
            before = heap_bytes();
    }
    /* What is left may be the C library's rules, which are built meanwhile. */
    for (int tries = 0; tries < 5000 && heap_bytes() >= before + 512 * 1024; tries++)
        native_next_round();
    ck_assert_uint_lt(heap_bytes(), before + 512 * 1024);
    native_stop();
}
