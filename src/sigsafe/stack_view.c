#include "sigsafe/stack_view.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    MAX_FRAME_BYTES = 1 << 20
};

bool memory_is_readable(uintptr_t address)
{
    /* The kernel copies the signal set before it rejects the invalid operation. */
    return address >= PAGE_BYTES &&
           syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) && errno == EINVAL;
}

bool stack_view_extend(struct stack_view *view, uintptr_t address)
{
    /* glibc puts a thread's descriptor at the top of its stack. What lies beyond is not the
     * thread's, and could be unmapped between the probe and the read. */
    uintptr_t descriptor = (uintptr_t)pthread_self();
    if (!view->open_ended || address - view->high > MAX_FRAME_BYTES ||
        (view->low < descriptor && address >= descriptor))
        return false;
    while (address >= view->high) {
        uintptr_t page = view->high & ~(uintptr_t)(PAGE_BYTES - 1);
        if (!memory_is_readable(page)) {
            view->open_ended = false;
            return false;
        }
        view->high = page + PAGE_BYTES;
    }
    return true;
}
