#include "sigsafe/monitor.h"

#include "sigsafe/heap_view.h"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    ANONYMOUS_OWNER = 1,
    FIRST_REAL_OWNER = 3,
    LOCK_STACK_CAPACITY = 8
};

struct monitor_layout monitor_layout;

/* 0 if it cannot be read. */
static uintptr_t copy_word(uintptr_t address)
{
    uintptr_t word = 0;
    struct iovec local = {&word, sizeof word}, remote = {(void *)address, sizeof word};
    syscall(SYS_process_vm_readv, monitor_layout.pid, &local, 1, &remote, 1, 0);
    return word;
}

bool monitor_read_owner(uintptr_t monitor, struct monitor_owner *owner)
{
    const struct monitor_layout *layout = &monitor_layout;
    uintptr_t word = copy_word(monitor + layout->owner);
    *owner = (struct monitor_owner){0};
    if (word >= FIRST_REAL_OWNER) {
        *(layout->owner_id == ABSENT ? &owner->address : &owner->java_id) = word;
        return true;
    }
    if (word != ANONYMOUS_OWNER)
        return false;
    if (layout->stack_locker != ABSENT)
        owner->address = copy_word(monitor + layout->stack_locker);
    if (!owner->address && layout->lock_stack != ABSENT) {
        uintptr_t reference = copy_word(copy_word(monitor + layout->object));
        owner->object = heap_follow_handle((uintptr_t)&reference);
    }
    return owner->address || owner->object;
}

static bool has_locked(uintptr_t thread, uintptr_t object)
{
    /* The top is an offset from the JavaThread. */
    int top = int_at(thread, monitor_layout.lock_stack + monitor_layout.lock_stack_top);
    int at = monitor_layout.lock_stack + monitor_layout.lock_stack_items;
    for (int i = 0; i < LOCK_STACK_CAPACITY && at < top; i++, at += sizeof object)
        if (word_at(thread, at) == object)
            return true;
    return false;
}

bool monitor_is_owned_by(const struct monitor_owner *owner, uintptr_t thread)
{
    if (owner->java_id)
        return word_at(thread, monitor_layout.owner_id) == owner->java_id;
    if (owner->object)
        return has_locked(thread, owner->object);
    return owner->address == thread ||
           word_at(thread, jvm_layout.thread.stack_base) - owner->address <
               word_at(thread, jvm_layout.thread.stack_size);
}
