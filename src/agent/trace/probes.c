#include "agent/trace/probes.h"

#include "agent/source/ticks.h"
#include "agent/trace/call_stack.h"
#include "agent/trace/loaded.h"
#include "agent/trace/nodes.h"
#include "agent/trace/probe_binding.h"
#include "agent/trace/settler.h"
#include "agent/trace/slow_calls.h"
#include "agent/trace/tally.h"
#include "classfile/probe_class.h"

#include <pthread.h>

#define RELAXED(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define SELDOM __attribute__((noinline, cold))
#define INLINE inline __attribute__((always_inline))

/* What an operating system thread keeps. */
struct tracer {
    struct call_stack own;
    struct call_stack *borrowed; /* by the virtual thread that it carried last, or NULL */
    struct tally tally;
    uint32_t uncounted_calls;
};

static _Thread_local struct tracer *current;
static pthread_key_t tracer_key;
static _Atomic uint32_t session;

static void free_tracer(void *pointer)
{
    struct tracer *tracer = pointer;
    current = NULL;
    tally_close(&tracer->tally);
    free(tracer->own.frames);
    free(tracer);
}

static SELDOM struct tracer *new_tracer(void)
{
    struct tracer *tracer = aligned_alloc(_Alignof(struct tracer), sizeof *tracer);
    if (!tracer || pthread_setspecific(tracer_key, tracer)) {
        free(tracer);
        tally_count_lost();
        return NULL;
    }
    memset(tracer, 0, sizeof *tracer);
    tally_open(&tracer->tally);
    return current = tracer;
}

static INLINE struct tracer *this_tracer(void)
{
    struct tracer *tracer = current;
    return tracer ? tracer : new_tracer();
}

/* NULL for a virtual thread that is within no traced call. */
static INLINE struct call_stack *stack_of(struct tracer *tracer, jlong virtual_id)
{
    if (!virtual_id)
        return &tracer->own;
    if (!tracer->borrowed || RELAXED(tracer->borrowed->virtual_id) != virtual_id)
        tracer->borrowed = call_stack_find(virtual_id);
    return tracer->borrowed;
}

static INLINE struct call_frame *top_of(struct call_stack *stack)
{
    struct call_frame *top = stack && stack->depth ? &stack->frames[stack->depth - 1] : NULL;
    return top && top->session == RELAXED(session) ? top : NULL;
}

/* Pops a frame and counts its call. `thrown` is 0 for a return. */
static INLINE void finish(struct tracer *tracer, struct call_stack *stack, uint64_t duration_ns,
                          uint32_t thrown)
{
    const struct call_frame *frame = &stack->frames[--stack->depth];
    if (stack->depth)
        stack->frames[stack->depth - 1].callees_ns +=
            frame->is_silent ? frame->callees_ns : duration_ns;
    if (frame->is_silent || frame->session != RELAXED(session))
        return;
    uint32_t node = thrown ? node_add(frame->node, thrown) : frame->node;
    uint64_t self_ns = duration_ns > frame->callees_ns ? duration_ns - frame->callees_ns : 0;
    if (node)
        tally_add(&tracer->tally, node, duration_ns, self_ns);
    else
        tally_count_lost();
}

/* For frames that an exception passed unseen: in a constructor of the JDK that a traced one
 * delegated to, or with no stack left for the probe. Only their callees' time is known. */
static SELDOM void abandon(struct tracer *tracer, struct call_stack *stack, uint32_t depth)
{
    while (stack->depth > depth)
        finish(tracer, stack, stack->frames[stack->depth - 1].callees_ns, thrown_label(NULL));
}

static INLINE bool is_delegate(const struct call_frame *caller, const struct site *site)
{
    const struct site *delegator = &sites[caller->site];
    return site->is_constructor && site->holder == (caller->delegation == DELEGATION_THIS
                                                        ? delegator->holder
                                                        : RELAXED(delegator->super_holder));
}

/* A delegating constructor on top has either thrown, or is calling us through untraced code. */
static SELDOM struct call_frame *living_top(JNIEnv *jni, struct tracer *tracer,
                                            struct call_stack *stack)
{
    struct call_frame *top;
    while ((top = top_of(stack)) && top->delegation &&
           !is_constructing(jni, sites[top->site].holder, PROBE_FRAMES + 1))
        abandon(tracer, stack, stack->depth - 1);
    return top;
}

/* Beyond the tree's limits a call has a node of its site alone, and another when it is recursive,
 * so that its time is not added up twice. */
static SELDOM uint32_t new_node(const struct call_stack *stack, uint32_t parent, uint32_t site)
{
    uint32_t node = node_add_within_limits(parent, site);
    if (node)
        return node;
    node = node_add(NODE_TRUNCATED, site);
    for (uint32_t at = stack->depth; node && at--;)
        if (stack->frames[at].site == site)
            return node_add(node, site);
    return node;
}

static INLINE jint push(struct call_stack *stack, struct call_frame frame, uint32_t parent)
{
    frame.node = frame.is_silent ? parent : node_find(parent, frame.site);
    if (!frame.node)
        frame.node = new_node(stack, parent, frame.site);
    if (!frame.node || (stack->depth == stack->capacity && !call_stack_grow(stack))) {
        tally_count_lost();
        return 0;
    }
    struct site *site = &sites[frame.site];
    if (RELAXED(site->awaits_callees) && (frame.levels || site->is_constructor)) {
        settler_wait();
        site->awaits_callees = false;
    }
    frame.start_ticks = ticks_now();
    stack->frames[stack->depth] = frame;
    return (jint)++stack->depth;
}

static INLINE void return_if_empty(struct call_stack *stack, jlong virtual_id)
{
    if (virtual_id && stack && !stack->depth)
        call_stack_return(stack);
}

static jint JNICALL enter(JNIEnv *jni, jclass class, jint id, jlong virtual_id)
{
    (void)class;
    struct site *site = &sites[(uint32_t)id % MAX_SITES];
    enum role role = RELAXED(site->role);
    struct tracer *tracer = role ? this_tracer() : NULL;
    if (!tracer)
        return 0;
    struct call_stack *stack = stack_of(tracer, virtual_id);
    const struct call_frame *caller = top_of(stack);
    struct call_frame frame = {.site = (uint32_t)(site - sites), .session = RELAXED(session)};
    if (caller && caller->delegation && !(frame.is_delegate = is_delegate(caller, site)))
        caller = living_top(jni, tracer, stack);

    jint token = 0;
    bool counts = role == ROLE_MATCHED || (role == ROLE_FOLLOWED && caller && caller->levels);
    if (counts || frame.is_delegate) {
        frame.is_silent = !counts;
        frame.levels =
            (uint8_t)(role == ROLE_MATCHED ? RELAXED(rules.follow) : caller->levels - counts);
        if (!stack)
            stack = tracer->borrowed = call_stack_borrow(virtual_id);
        if (stack)
            token = push(stack, frame, caller ? caller->node : NODE_TOP);
        else
            tally_count_lost();
    } else if (++tracer->uncounted_calls % UNCOUNTED_STEP == 0) {
        site->uncounted_calls += UNCOUNTED_STEP;
    }
    return_if_empty(stack, virtual_id);
    return token;
}

/* The stack, cut back to the token's frame; NULL when the token is not one of ours. */
static INLINE struct call_stack *stack_at(struct tracer *tracer, jint token, jlong virtual_id)
{
    struct call_stack *stack = tracer ? stack_of(tracer, virtual_id) : NULL;
    if (!stack || (uint32_t)token - 1 >= stack->depth)
        return NULL;
    if (stack->depth > (uint32_t)token)
        abandon(tracer, stack, (uint32_t)token);
    return stack;
}

static INLINE void leave(struct tracer *tracer, struct call_stack *stack, int64_t end_ticks,
                         uint32_t thrown)
{
    const struct call_frame *frame = &stack->frames[stack->depth - 1];
    uint64_t duration_ns = ticks_to_ns(end_ticks - frame->start_ticks);
    const struct site *site = &sites[frame->site];
    finish(tracer, stack, duration_ns, thrown);
    if (RELAXED(site->role) == ROLE_MATCHED && slow_call_is_notable(site, duration_ns))
        slow_call_keep(site, duration_ns, thrown);
}

static void JNICALL leave_by_return(JNIEnv *jni, jclass class, jint token, jlong virtual_id)
{
    (void)jni;
    (void)class;
    int64_t end_ticks = ticks_now();
    struct tracer *tracer = this_tracer();
    struct call_stack *stack = stack_at(tracer, token, virtual_id);
    if (stack)
        leave(tracer, stack, end_ticks, 0);
    return_if_empty(stack, virtual_id);
}

static void JNICALL leave_by_throw(JNIEnv *jni, jclass class, jthrowable exception, jint token,
                                   jlong virtual_id)
{
    (void)class;
    int64_t end_ticks = ticks_now();
    struct tracer *tracer = this_tracer();
    struct call_stack *stack = stack_at(tracer, token, virtual_id);
    if (!stack)
        return;
    char *signature = NULL;
    if (exception)
        (*trace_jvmti)
            ->GetClassSignature(trace_jvmti, (*jni)->GetObjectClass(jni, exception), &signature,
                                NULL);
    uint32_t thrown = thrown_label(signature);
    jvm_deallocate(signature);
    /* A constructor cannot catch what its delegate throws, so it ends too. */
    do
        leave(tracer, stack, end_ticks, thrown);
    while (stack->frames[stack->depth].is_delegate);
    return_if_empty(stack, virtual_id);
}

static void JNICALL delegate(JNIEnv *jni, jclass class, jint delegation, jint token,
                             jlong virtual_id)
{
    (void)jni;
    (void)class;
    struct call_stack *stack = stack_at(this_tracer(), token, virtual_id);
    if (stack)
        stack->frames[token - 1].delegation = (uint8_t)delegation;
}

void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jni;
    /* The thread that calls System.exit ends with its calls still going on. */
    jint frames = 0;
    if (current && !(*jvmti)->GetFrameCount(jvmti, thread, &frames) && !frames)
        abandon(current, &current->own, 0);
}

void probes_end_session(void)
{
    session++;
}

bool probes_install(JNIEnv *jni, struct error *error)
{
    static bool has_key;
    void *const natives[PROBE_COUNT] = {[PROBE_ENTER] = (void *)enter,
                                        [PROBE_EXIT] = (void *)leave_by_return,
                                        [PROBE_THREW] = (void *)leave_by_throw,
                                        [PROBE_DELEGATE] = (void *)delegate};
    if (!has_key && !(has_key = pthread_key_create(&tracer_key, free_tracer) == 0))
        return error_set(error, "cannot trace: the process has no thread-specific key left");
    return probe_binding_make(jni, natives, error);
}
