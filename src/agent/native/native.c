#include "agent/native/native.h"

#include "agent/native/builder.h"
#include "agent/native/kernel_symbols.h"
#include "agent/native/libraries.h"
#include "agent/native/symbol_search.h"
#include "base/mutf8.h"
#include "sigsafe/postponed.h"

#include <string.h>

enum {
    MAX_BUILDS_PER_STACK = 64
};

static ARRAY(uint64_t) finished;

static struct {
    struct kernel_symbols kernel;
    bool kernel_sought;
    struct buffer text;
} names;

void native_start(void)
{
    builder_start();
    libraries_scan();
}

void native_stop(void)
{
    builder_stop();
    libraries_free();
    kernel_symbols_free(&names.kernel);
    names.kernel_sought = false;
    buffer_free(&names.text);
    array_free(&finished);
}

struct raw_stack native_finish(struct raw_stack stack, uint32_t depth)
{
    if (!array_reserve(&finished, 2 * (size_t)depth + 16))
        return (struct raw_stack){0};
    for (int builds = 0;; builds++) {
        uintptr_t wanted;
        struct raw_stack whole = postponed_resume(stack, finished.items, depth, &wanted);
        if (!wanted || builds == MAX_BUILDS_PER_STACK || !builder_build(wanted))
            return whole;
    }
}

bool native_refresh(void)
{
    bool changed = libraries_next_round();
    builder_prompt();
    return changed;
}

int64_t native_cpu_ns(void)
{
    return builder_cpu_ns();
}

/* Without a version, as in "pthread_cond_wait@@GLIBC_2.3.2". */
static uint32_t add_symbol(struct catalog *catalog, enum frame_kind kind, const char *symbol,
                           const char *file)
{
    if (names.text.failed)
        buffer_free(&names.text);
    names.text.size = 0;
    mutf8_append(&names.text, symbol, 1 + strcspn(symbol + 1, "@"));
    const char *name = buffer_string(&names.text);
    return *name ? catalog_add_symbol(catalog, kind, name, file) : 0;
}

uint32_t native_frame(struct catalog *catalog, uintptr_t address)
{
    struct library *library = libraries_owner(address);
    if (!library)
        return catalog_add_symbol(catalog, FRAME_NATIVE, "[unknown code]", "");
    if (!library->symbols_sought)
        symbols_search(&library->symbols, &library->image, library->path, "/usr/lib/debug");
    library->symbols_sought = true;
    enum frame_kind kind = library->is_jvm ? FRAME_JVM : FRAME_NATIVE;
    const char *symbol = symbols_find(&library->symbols, address - library->image.bias);
    return symbol ? add_symbol(catalog, kind, symbol, library->name)
                  : catalog_add_symbol(catalog, kind, library->name, library->name);
}

uint32_t native_kernel_frame(struct catalog *catalog, uintptr_t address)
{
    FILE *file = names.kernel_sought ? NULL : fopen("/proc/kallsyms", "re");
    names.kernel_sought = true;
    if (file) {
        kernel_symbols_read(&names.kernel, file);
        (void)fclose(file);
    }
    const char *symbol = kernel_symbols_find(&names.kernel, address);
    return add_symbol(catalog, FRAME_KERNEL, symbol && *symbol ? symbol : "[kernel]", "");
}
