#include "agent/native/builder.h"

#include "agent/background.h"
#include "agent/native/cfi.h"
#include "agent/native/libraries.h"
#include "base/time.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Built in one go, in a fraction of a millisecond. */
    BATCH_PAGES = 4,
    /* A walk through code without frame pointers ends at the first page that it has to ask for.
     * So that a deep stack does not take a sample per page, the neighbourhood is built too. */
    NEIGHBOURHOOD_PAGES = 256
};

/* Work that nobody has asked for starts this late, so that the shortest programs are spared it. */
#define FORESIGHT_DELAY_NS (50 * MILLISECOND)

static const char thread_name[] = "sampler-unwind";

static struct {
    bool running;
    atomic_bool stopping;
    _Atomic int64_t cpu_ns;
    pthread_mutex_t lock; /* for the reader, and the pages that it fills */
    struct cfi_reader *reader;
} builder = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_built(struct library *library, size_t page)
{
    const struct rule_page *rules = atomic_load(&library->code.pages[page]);
    return rules && rules != &rule_page_asked;
}

/* `rows` begin with the one that covers `start`. */
static struct rule_page *make_page(const struct cfi_row *rows, size_t available, uintptr_t start)
{
    size_t count = 1;
    while (count < available && rows[count].start < start + RULE_PAGE_BYTES)
        count++;
    struct rule_page *page = malloc(rule_page_rules_offset(count) + count * sizeof(uint32_t));
    if (!page)
        return NULL;
    uint32_t *rules = (uint32_t *)((char *)page + rule_page_rules_offset(count));
    page->count = (uint16_t)count;
    for (size_t i = 0; i < count; i++) {
        page->starts[i] = i ? (uint16_t)(rows[i].start - start) : 0;
        rules[i] = rows[i].rule;
    }
    return page;
}

/* Builds the batch that holds the page. What fails becomes NULL, and can be asked for again. */
static bool build_batch(struct library *library, size_t page)
{
    if (is_built(library, page))
        return true;
    if (!builder.reader)
        builder.reader = cfi_open();
    size_t first = page - page % BATCH_PAGES;
    size_t after = MIN(first + BATCH_PAGES, library_page_count(library));
    uintptr_t base = library->code.start;
    size_t count = 0;
    const struct cfi_row *rows = NULL;
    if (builder.reader)
        rows = cfi_read(builder.reader, &library->image, base + first * RULE_PAGE_BYTES,
                        base + after * RULE_PAGE_BYTES, &count);
    for (size_t at = first, row = 0; at < after; at++) {
        uintptr_t start = base + at * RULE_PAGE_BYTES;
        while (rows && row + 1 < count && rows[row + 1].start <= start)
            row++;
        if (!is_built(library, at))
            atomic_store(&library->code.pages[at],
                         rows ? make_page(rows + row, count - row, start) : NULL);
    }
    return rows;
}

static bool build_pages(struct library *library, size_t first, size_t after)
{
    bool built = true;
    after = MIN(after, library_page_count(library));
    for (size_t page = first; built && page < after; page++) {
        pthread_mutex_lock(&builder.lock);
        built = !atomic_load(&builder.stopping) && build_batch(library, page);
        pthread_mutex_unlock(&builder.lock);
    }
    return built;
}

bool builder_build(uintptr_t address)
{
    libraries_scan();
    const struct code_map *map = code_map_enter();
    struct native_code *code = map ? code_map_find(map, address) : NULL;
    size_t page = code ? (address - code->start) / RULE_PAGE_BYTES : 0;
    bool built = code && build_pages(library_of(code), page, page + 1);
    code_map_leave();
    return built;
}

static void build_around(struct library *library, size_t page)
{
    build_pages(library, page, page + 1);
    size_t first = page - page % NEIGHBOURHOOD_PAGES;
    if (!library->code.keeps_frame_pointers)
        build_pages(library, first, first + NEIGHBOURHOOD_PAGES);
}

/* The C library, the loader and the vDSO have no frame pointers, and every thread runs them. */
static bool is_foreseen(const struct library *library)
{
    static const char *const prefixes[] = {"libc.so", "libpthread.so", "ld-linux", "linux-vdso"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (!strncmp(library->name, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static void serve_library(struct library *library, bool foresee)
{
    bool asked = atomic_load(&library->code.asked) && atomic_exchange(&library->code.asked, false);
    for (size_t page = 0; asked && page < library_page_count(library); page++) {
        if (atomic_load(&library->code.pages[page]) != &rule_page_asked)
            continue;
        if (is_foreseen(library))
            build_pages(library, page, page + 1);
        else
            build_around(library, page);
    }
    if (foresee && is_foreseen(library))
        build_pages(library, 0, SIZE_MAX);
}

static void serve(bool foresee)
{
    uintptr_t stray_pc = atomic_load(&native_rules.stray_pc);
    if (stray_pc)
        libraries_scan();
    const struct code_map *map = code_map_enter();
    struct native_code *new_code = map && stray_pc ? code_map_find(map, stray_pc) : NULL;
    if (new_code) {
        atomic_store(&native_rules.stray_pc, 0);
        build_around(library_of(new_code), (stray_pc - new_code->start) / RULE_PAGE_BYTES);
    }
    for (size_t i = 0; map && i < map->count; i++)
        serve_library(library_of(map->ranges[i].code), foresee);
    code_map_leave();
}

static void *run(void *unused)
{
    int64_t earlier_cpu_ns = atomic_load(&builder.cpu_ns) - clock_ns(CLOCK_THREAD_CPUTIME_ID);
    struct timespec foresight_time = timespec_of(clock_ns(CLOCK_REALTIME) + FORESIGHT_DELAY_NS);
    for (bool foreseen = false; !atomic_load(&builder.stopping);) {
        int failed = foreseen ? sem_wait(&native_rules.work)
                              : sem_timedwait(&native_rules.work, &foresight_time);
        bool foresee = failed && errno == ETIMEDOUT;
        foreseen |= foresee;
        serve(foresee);
        atomic_store(&builder.cpu_ns, earlier_cpu_ns + clock_ns(CLOCK_THREAD_CPUTIME_ID));
    }
    return unused;
}

static void start_thread(void)
{
    struct error error;
    builder.running = background_start(thread_name, run, NULL, &error);
}

void builder_start(void)
{
    if (builder.running) /* the engine could not stop it last time: a walk was under way */
        return;
    sem_init(&native_rules.work, 0, 0);
    atomic_store(&native_rules.stray_pc, 0);
    atomic_store(&builder.stopping, false);
    start_thread();
}

void builder_stop(void)
{
    atomic_store(&builder.stopping, true);
    sem_post(&native_rules.work);
    background_await(thread_name);
    builder.running = false;
    cfi_close(builder.reader);
    builder.reader = NULL;
}

void builder_prompt(void)
{
    const struct code_map *map = code_map_enter();
    bool asked = false;
    for (size_t i = 0; map && i < map->count; i++)
        asked |= atomic_load(&map->ranges[i].code->asked);
    code_map_leave();
    /* An address that no library turned out to hold has silenced such reports until now. */
    atomic_store(&native_rules.stray_pc, 0);
    if (asked && !builder.running)
        start_thread();
    if (asked)
        sem_post(&native_rules.work);
}

int64_t builder_cpu_ns(void)
{
    return atomic_load(&builder.cpu_ns);
}
