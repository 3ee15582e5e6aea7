#include "agent/lock/holders.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/jvm/vmstructs.h"
#include "agent/lock/thread_fields.h"
#include "agent/source/emit.h"
#include "agent/threads/pinned.h"
#include "base/time.h"
#include "sigsafe/inquiry.h"
#include "sigsafe/monitor.h"

#include <unistd.h>

enum {
    TURN_COUNT = 1024,
    /* The low bits of an object's first word, when the rest is the address of its monitor. */
    MARK_TAG_MASK = 3,
    MARK_HAS_MONITOR = 2,
    MARK_FIELD_ID = 2 /* HotSpot's id for an instance field at offset 0 */
};

/* Finding the owner takes longer among more threads. */
static const int64_t least_gap_ns = MILLISECOND, gap_per_thread_ns = 4 * MICROSECOND;

static _Atomic int64_t looks_due_ns[TURN_COUNT], releases_due_ns[TURN_COUNT];
static int pending_monitor = ABSENT;

/* Virtual threads that held a lock while they had no carrier, and so no stack that others can walk.
 */
static struct absentee {
    _Atomic uint64_t java_id;
    _Atomic uint32_t lock_id;
    _Atomic int64_t time_ns;
} absentees[TURN_COUNT];

void holders_learn(void)
{
    if (!jvm_layout.recognised)
        return;
    monitor_layout =
        (struct monitor_layout){.pid = getpid(),
                                .owner = vm_offset("ObjectMonitor", "_owner"),
                                .object = vm_offset("ObjectMonitor", "_object"),
                                .stack_locker = vm_offset("ObjectMonitor", "_stack_locker"),
                                .owner_id = vm_offset("JavaThread", "_monitor_owner_id"),
                                .lock_stack = vm_offset("JavaThread", "_lock_stack"),
                                .lock_stack_top = vm_offset("LockStack", "_top"),
                                .lock_stack_items = vm_offset("LockStack", "_base[0]")};
    if (monitor_layout.owner != ABSENT)
        pending_monitor = vm_offset("JavaThread|Thread", "_current_pending_monitor");
}

uintptr_t holders_monitor_of(JNIEnv *env, jobject object)
{
    uintptr_t self = pending_monitor == ABSENT ? 0 : own_java_thread();
    uintptr_t monitor = self ? word_at(self, pending_monitor) : 0;
    /* Early JVMs note it only after their callback. klass_of() works where field ids are offsets.
     */
    if (monitor || !self || jvm.version > 11 || !klass_of(env, (*env)->GetObjectClass(env, object)))
        return monitor;
    uintptr_t mark = (uintptr_t)(*env)->GetLongField(env, object, (jfieldID)MARK_FIELD_ID);
    return (mark & MARK_TAG_MASK) == MARK_HAS_MONITOR ? mark - MARK_HAS_MONITOR : 0;
}

static bool take_turn(_Atomic int64_t *due_ns, int64_t time_ns)
{
    if (time_ns < atomic_load_explicit(due_ns, memory_order_relaxed))
        return false;
    atomic_store_explicit(due_ns, time_ns + least_gap_ns + pinned_count() * gap_per_thread_ns,
                          memory_order_relaxed);
    return true;
}

static void emit_absentee(uint32_t lock_id, struct origin origin)
{
    struct absentee *absentee = &absentees[origin.virtual_id % TURN_COUNT];
    absentee->java_id = 0;
    absentee->lock_id = lock_id;
    absentee->time_ns = origin.time_ns;
    absentee->java_id = origin.virtual_id;
    union value values[HOLDER_FIELDS] = {[HOLDER_LOCK_ID].number = lock_id};
    emit_values(&event_types[EVENT_LOCK_HOLDER], origin, values);
}

/* Unpins the thread. One that runs Java code is asked for its stack if it holds a monitor; other
 * locks give it away when they are released. */
static void emit_pinned(struct java_thread *thread, uint32_t lock_id, uintptr_t monitor,
                        int64_t time_ns)
{
    const struct event_type *type = &event_types[EVENT_LOCK_HOLDER];
    struct capture *capture = capture_begin(type);
    if (capture) {
        char name[VIRTUAL_NAME_BYTES];
        struct origin origin = {.time_ns = time_ns,
                                .tid = thread->tid,
                                .virtual_id = virtual_identify(thread->address, name),
                                .virtual_name = name};
        union value values[HOLDER_FIELDS] = {[HOLDER_LOCK_ID].number = lock_id};
        if (!pinned_walk(thread, capture->words, &values[HOLDER_STACK].raw_stack)) {
            values[HOLDER_STACK].raw_stack.count = 0;
            if (monitor)
                pinned_inquire(thread, INQUIRY_TAG | monitor);
        }
        capture_emit(capture, type, origin, values);
        capture_end(capture);
    }
    unpin(thread);
}

static bool owns(const void *owner, uintptr_t address)
{
    return monitor_is_owned_by(owner, address);
}

void holders_see_monitor(uintptr_t monitor, int64_t time_ns)
{
    uint32_t lock_id = monitor_id(monitor);
    struct monitor_owner owner;
    if (!take_turn(&looks_due_ns[lock_id % TURN_COUNT], time_ns) ||
        !monitor_read_owner(monitor, &owner))
        return;
    struct java_thread *thread = owner.object ? NULL : pin_known(owner.address, owner.java_id);
    if (thread && !monitor_is_owned_by(&owner, thread->address)) {
        unpin(thread); /* a carrier, whose stack is now that of a virtual thread */
        return;
    }
    if (thread || (thread = pin_matching(owns, &owner)))
        emit_pinned(thread, lock_id, monitor, time_ns);
    else if (owner.java_id) /* a virtual thread that is not mounted */
        emit_absentee(
            lock_id,
            (struct origin){.time_ns = time_ns, .virtual_id = owner.java_id, .virtual_name = ""});
}

void holders_see_owner(JNIEnv *env, jobject lock, jfieldID owner_field, uint32_t lock_id,
                       int64_t time_ns)
{
    jthread owner = take_turn(&looks_due_ns[lock_id % TURN_COUNT], time_ns)
                        ? (*env)->GetObjectField(env, lock, owner_field)
                        : NULL;
    if (!owner)
        return;
    char name[VIRTUAL_NAME_BYTES];
    struct origin origin = {.time_ns = time_ns};
    thread_name_if_virtual(env, owner, &origin, name);
    if (origin.virtual_id)
        owner = thread_carrier(env, owner);
    struct java_thread *thread = owner ? pin_known(0, jvm_thread_id(env, owner)) : NULL;
    if (thread)
        emit_pinned(thread, lock_id, 0, time_ns);
    else if (!owner)
        emit_absentee(lock_id, origin);
}

void holders_see_release(uint32_t lock_id)
{
    struct origin origin = capture_origin();
    union value values[HOLDER_FIELDS] = {
        [HOLDER_LOCK_ID].number = lock_id, [HOLDER_RELEASES].number = true};
    if (take_turn(&releases_due_ns[lock_id % TURN_COUNT], origin.time_ns))
        emit_with_stack(&event_types[EVENT_LOCK_HOLDER], origin, values, 0);
}

void holders_see_resumed(JNIEnv *env, jobject thread)
{
    uint64_t java_id = jvm_thread_id(env, thread);
    struct absentee *absentee = &absentees[java_id % TURN_COUNT];
    if (absentee->java_id != java_id)
        return;
    char name[VIRTUAL_NAME_BYTES];
    struct origin origin = {.time_ns = absentee->time_ns, .tid = capture_origin().tid};
    union value values[HOLDER_FIELDS] = {[HOLDER_LOCK_ID].number = absentee->lock_id};
    thread_name_if_virtual(env, thread, &origin, name);
    if (atomic_compare_exchange_strong(&absentee->java_id, &java_id, 0))
        emit_with_stack(&event_types[EVENT_LOCK_HOLDER], origin, values, 0);
}
