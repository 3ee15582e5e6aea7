#include "agent/source/emit.h"

#include "agent/jvm/jvm.h"
#include "sigsafe/jvm_layout.h"
#include "sigsafe/raw_frame.h"
#include "sigsafe/thread_clock.h"
#include "sigsafe/walk.h"

struct raw_stack emit_stack_by_jvmti(jthread thread, uint64_t *words, uint32_t skip)
{
    uint32_t depth = capture_state.depth;
    /* The frames are packed into words in place: each word is written behind the next read. */
    jvmtiFrameInfo *frames = (jvmtiFrameInfo *)words;
    jint count;
    if ((*jvm.jvmti)->GetStackTrace(jvm.jvmti, thread, (jint)skip, (jint)depth + 1, frames, &count))
        return (struct raw_stack){words, 0};
    for (jint i = 0; i < count; i++)
        words[i] = walk_method_id_frame((uintptr_t)frames[i].method, frames[i].location);
    if ((uint32_t)count > depth)
        words[depth] = raw_frame(RAW_MARKER, RAW_TRUNCATED);
    return (struct raw_stack){words, (uint32_t)count};
}

struct raw_stack emit_own_stack(uint64_t *words, uint32_t skip)
{
    uint32_t depth = capture_state.depth;
    uintptr_t thread = own_java_thread();
    if (!thread || clock_settings.use_agct)
        return emit_stack_by_jvmti(NULL, words, skip);
    struct raw_stack stack = walk_from_anchor(thread, words, depth + skip);
    /* Below the first Java frame there may be a stub of the JVM's. */
    for (; stack.count && raw_tag_of(*stack.words) != RAW_MARKER; stack.words++, stack.count--)
        if (raw_tag_of(*stack.words) != RAW_STUB && skip-- == 0)
            break;
    return stack;
}

bool emit_with_stack(const struct event_type *type, struct origin origin, union value *values,
                     uint32_t skip)
{
    struct capture *capture = capture_begin(type);
    if (!capture)
        return false;
    uint32_t field = 0;
    while (type->fields[field].kind != FIELD_STACK)
        field++;
    values[field].raw_stack = emit_own_stack(capture->words, skip);
    bool emitted = capture_emit(capture, type, origin, values);
    capture_end(capture);
    return emitted;
}

bool emit_values(const struct event_type *type, struct origin origin, const union value *values)
{
    struct capture *capture = capture_begin(type);
    bool emitted = capture && capture_emit(capture, type, origin, values);
    if (capture)
        capture_end(capture);
    return emitted;
}
