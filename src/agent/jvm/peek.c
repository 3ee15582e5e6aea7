#include "agent/jvm/peek.h"

#include "sigsafe/code_cache.h"

#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LINE_BYTES = 512, /* divides the page size, so a line is readable whole or not at all */
    LINE_COUNT = 64
};

static uintptr_t line_addresses[LINE_COUNT];
static uint8_t lines[LINE_COUNT][LINE_BYTES];

bool peek_now(uintptr_t address, void *out, size_t size)
{
    static _Atomic pid_t self;
    if (!self)
        self = getpid();
    struct iovec local = {out, size}, remote = {(void *)address, size};
    return process_vm_readv(self, &local, 1, &remote, 1, 0) == (ssize_t)size;
}

bool peek(uintptr_t address, void *out, size_t size)
{
    if (code_is_readable(address, size)) {
        memcpy(out, (const void *)address, size);
        return true;
    }
    if (size > LINE_BYTES)
        return peek_now(address, out, size);
    for (uint8_t *to = out; size;) {
        size_t skip = address % LINE_BYTES, index = address / LINE_BYTES % LINE_COUNT;
        size_t part = size < LINE_BYTES - skip ? size : LINE_BYTES - skip;
        if (line_addresses[index] != address - skip)
            line_addresses[index] =
                peek_now(address - skip, lines[index], LINE_BYTES) ? address - skip : 0;
        if (!line_addresses[index])
            return false;
        memcpy(to, lines[index] + skip, part);
        to += part;
        address += part;
        size -= part;
    }
    return true;
}

uint64_t peek_field(uintptr_t base, intptr_t offset, size_t size)
{
    uint64_t value = 0;
    return base && peek(base + offset, &value, size) ? value : 0;
}

void peek_forget(void)
{
    memset(line_addresses, 0, sizeof line_addresses);
}
