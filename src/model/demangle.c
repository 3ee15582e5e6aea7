#include "model/demangle.h"

#include "base/mutf8.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

enum {
    /* A symbol may refer to its own parts, and so double its name with every few bytes. */
    MOST_NAME_BYTES = 16 << 10
};

struct name {
    jmp_buf too_long; /* libiberty has no other way to stop */
    size_t size;
    char bytes[MOST_NAME_BYTES];
};

static void take_part(const char *part, size_t size, void *context)
{
    struct name *name = context;
    if (size > sizeof name->bytes - name->size)
        longjmp(name->too_long, 1);
    memcpy(name->bytes + name->size, part, size);
    name->size += size;
}

static bool demangle(struct name *name, const char *symbol,
                     int (*language)(const char *, int, demangle_callbackref, void *))
{
    name->size = 0;
    if (setjmp(name->too_long))
        return false;
    return language(symbol, DMGL_ANSI, take_part, name);
}

bool demangle_append(struct buffer *out, const char *symbol)
{
    struct name name;
    /* Rust's older symbols are valid C++ too. */
    if (*symbol != '_' || !(demangle(&name, symbol, rust_demangle_callback) ||
                            demangle(&name, symbol, cplus_demangle_v3_callback)))
        return false;
    mutf8_append(out, name.bytes, name.size);
    return true;
}
