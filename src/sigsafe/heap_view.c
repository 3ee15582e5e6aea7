#include "sigsafe/heap_view.h"

#include "sigsafe/jvm_layout.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    THREAD_IN_JAVA = 8,
    /* Generational ZGC sets one of four bits from here, and the address begins just above it. */
    COLOUR_BIT = 12,
    COLOUR_MASK = 0xf
};

struct heap_layout heap_layout;

void heap_view_open(struct heap_view *view, uintptr_t thread)
{
    view->in_place = heap_layout.moves_only_at_safepoints && thread == own_java_thread() &&
                     int_at(thread, jvm_layout.thread.state) == THREAD_IN_JAVA;
    view->failed = false;
    view->window_low = view->window_high = 0;
}

static bool move_window(struct heap_view *view, uintptr_t address)
{
    size_t size = PAGE_BYTES - address % PAGE_BYTES;
    size = size < HEAP_WINDOW_BYTES ? size : HEAP_WINDOW_BYTES;
    struct iovec local = {view->window, size}, remote = {(void *)address, size};
    view->window_low = address;
    view->window_high = address + size;
    return syscall(SYS_process_vm_readv, heap_layout.pid, &local, 1, &remote, 1, 0) == (long)size;
}

uint64_t heap_read(struct heap_view *view, uintptr_t address, unsigned size)
{
    uintptr_t from = address;
    view->failed |= address < PAGE_BYTES || address >> 47 || address & (size - 1);
    if (!view->failed && !view->in_place) {
        if (address < view->window_low || address + size > view->window_high)
            view->failed = !move_window(view, address & ~(uintptr_t)7);
        from = (uintptr_t)view->window + (address - view->window_low);
    }
    uint64_t value = 0;
    if (view->failed)
        return 0;
    /* Each case is one load, so a field that another thread is writing cannot tear. */
    if (size == sizeof(uint64_t))
        memcpy(&value, (const void *)from, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(&value, (const void *)from, sizeof(uint32_t));
    else if (size == sizeof(uint16_t))
        memcpy(&value, (const void *)from, sizeof(uint16_t));
    else
        value = byte_at(from, 0);
    return value;
}

static uintptr_t uncolour(uintptr_t reference)
{
    unsigned colour = reference >> COLOUR_BIT & COLOUR_MASK;
    if (!heap_layout.coloured_references)
        return reference;
    return colour ? reference >> (COLOUR_BIT + 1 + __builtin_ctz(colour)) : 0;
}

uintptr_t heap_follow(struct heap_view *view, uintptr_t field)
{
    if (!heap_layout.narrow_references)
        return uncolour(heap_read(view, field, sizeof(uintptr_t)));
    uintptr_t narrow = heap_read(view, field, sizeof(uint32_t));
    return narrow ? heap_layout.reference_base + (narrow << heap_layout.reference_shift) : 0;
}

uintptr_t heap_follow_handle(uintptr_t handle)
{
    return handle ? uncolour(word_at(handle, 0)) : 0;
}

bool heap_object_is(struct heap_view *view, uintptr_t object, uintptr_t klass)
{
    uintptr_t bits = heap_read(view, object + heap_layout.klass_offset, heap_layout.klass_bytes) >>
                     heap_layout.klass_bit;
    return !view->failed && heap_layout.klass_base + (bits << heap_layout.klass_shift) == klass;
}
