#include "agent/api/machine.h"
#include "support/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[64];

static void put(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *end = path + strlen(root) + 1; (end = strchr(end, '/')); *end++ = '/') {
        *end = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "we");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void make_machine(const char *groups)
{
    snprintf(root, sizeof root, "/tmp/sampler-machine.XXXXXX");
    ck_assert(mkdtemp(root));
    put("proc/meminfo", "MemTotal:    1000 kB\nMemFree:  100 kB\nMemAvailable:  400 kB\n");
    put("proc/self/cgroup", groups);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void assert_memory(uint64_t total_bytes, uint64_t used_bytes)
{
    struct machine_memory memory;
    ck_assert(machine_read_memory(root, &memory));
    nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    ck_assert_uint_eq(memory.total_bytes, total_bytes);
    ck_assert_uint_eq(memory.used_bytes, used_bytes);
}

TEST(without_a_limit_it_is_the_machines)
{
    make_machine("0::/\n");
    put("sys/fs/cgroup/memory.max", "max\n");
    assert_memory(1024000, 614400);
}

TEST(the_tightest_group_holds)
{
    make_machine("0::/pod/app\n");
    put("sys/fs/cgroup/pod/app/memory.max", "900000\n");
    put("sys/fs/cgroup/pod/memory.max", "500000\n");
    put("sys/fs/cgroup/pod/memory.current", "300000\n");
    put("sys/fs/cgroup/pod/memory.stat", "anon 1\ninactive_file 50000\n");
    assert_memory(500000, 250000);
}

TEST(an_older_container_sees_its_group_as_the_mount)
{
    make_machine("5:cpu:/docker/1\n4:memory:/docker/1\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "200000\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "90000\n");
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 10000\n");
    assert_memory(200000, 80000);
}
