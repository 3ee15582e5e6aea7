#include "agent/virtual/learn.h"

#include "agent/jvm/heap.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/jvm/layout.h"
#include "agent/jvm/peek.h"
#include "agent/jvm/vmstructs.h"
#include "agent/virtual/repair.h"
#include "base/array.h"
#include "sigsafe/code_cache.h"
#include "sigsafe/virtual_thread.h"

#include <string.h>

#define CHUNK "jdk/internal/vm/StackChunk"
#define CONTINUATION "Ljdk/internal/vm/Continuation;"

enum {
    LAYOUT_SIZE_MASK = ~7 /* the low bits of a class's layout helper are flags */
};

static bool all_found;

static uintptr_t method_of(JNIEnv *env, jmethodID id)
{
    (*env)->ExceptionClear(env);
    all_found &= id != NULL;
    return id ? word_at((uintptr_t)id, 0) : 0;
}

static uintptr_t static_method(JNIEnv *env, jclass type, const char *name, const char *descriptor)
{
    return method_of(env, (*env)->GetStaticMethodID(env, type, name, descriptor));
}

/* Through a method that the class declares, which works under -Xcheck:jni too. */
static uintptr_t klass_with(JNIEnv *env, jclass type, const char *name, const char *descriptor)
{
    uintptr_t method = method_of(env, (*env)->GetMethodID(env, type, name, descriptor));
    uintptr_t body = method ? word_at(method, metadata_layout.method.body) : 0;
    return body ? word_at(word_at(body, metadata_layout.body.pool), metadata_layout.pool.holder)
                : 0;
}

static int need(int offset)
{
    all_found &= offset != ABSENT;
    return offset;
}

static int field(JNIEnv *env, jclass type, const char *name, const char *descriptor)
{
    jfieldID id = (*env)->GetFieldID(env, type, name, descriptor);
    (*env)->ExceptionClear(env);
    return need(klass_offset_of(id));
}

/* The stubs are made at start-up, just before or after the interpreter, and never freed. */
static uintptr_t find_stubs(void)
{
    static const char name[] = "StubRoutines (continuation";
    for (const struct code_heap *heap = jvm_layout.heaps;
         heap < jvm_layout.heaps + jvm_layout.heap_count; heap++) {
        if (jvm_layout.interpreter_low - heap->low >= *heap->high - heap->low)
            continue;
        for (uintptr_t at = heap->low + jvm_layout.heap_block.size; at < *heap->high;
             at += (uintptr_t)1 << heap->segment_shift) {
            uintptr_t blob = code_find_blob(at);
            char text[sizeof name - 1];
            if (blob == at && !blob_is_method(blob) &&
                peek_now(word_at(blob, jvm_layout.blob.name), text, sizeof text) &&
                memcmp(text, name, sizeof text) == 0)
                return blob;
        }
    }
    return 0;
}

/* The barrier begins by loading the stack pointer from the thread's entry: mov rsp, [r15 + N]. */
static void learn_barrier(struct virtual_layout *layout)
{
    static const uint8_t load_entry[] = {0x49, 0x8b, 0xa7};
    uintptr_t stubs = find_stubs();
    size_t size = stubs ? (uint32_t)int_at(stubs, jvm_layout.blob.size) : 0;
    uintptr_t code = stubs ? blob_place(stubs, jvm_layout.blob.code) : 0;
    const uint8_t *barrier =
        stubs ? memmem((const void *)code, stubs + size - code, load_entry, sizeof load_entry)
              : NULL;
    if (barrier)
        memcpy(&layout->entry, barrier + sizeof load_entry, sizeof layout->entry);
    all_found &= layout->entry > 0 && layout->entry < vm_size("JavaThread");
    if (all_found) {
        layout->barrier = (uintptr_t)barrier;
        layout->stubs_low = stubs;
        layout->stubs_size = size;
    }
}

static void learn_chunks(JNIEnv *env, struct virtual_layout *layout, jclass continuation)
{
    jclass chunk = (*env)->FindClass(env, CHUNK);
    (*env)->ExceptionClear(env);
    if (!chunk)
        return;
    layout->chunk.tail = field(env, continuation, "tail", "L" CHUNK ";");
    layout->chunk.parent = field(env, chunk, "parent", "L" CHUNK ";");
    layout->chunk.size = field(env, chunk, "size", "I");
    layout->chunk.sp = field(env, chunk, "sp", "I");
    layout->chunk.bottom = field(env, chunk, "bottom", "I");
    uintptr_t klass = klass_with(env, chunk, "isEmpty", "()Z");
    int helper = need(vm_offset("Klass", "_layout_helper"));
    if (all_found) {
        layout->chunk.stack = int_at(klass, helper) & LAYOUT_SIZE_MASK;
        layout->chunk.klass = klass;
    }
}

static void learn_threads(JNIEnv *env, struct virtual_layout *layout, jclass thread, jclass string)
{
    layout->mounted = need(vm_offset("JavaThread", "_vthread"));
    layout->thread.klass = klass_with(env, thread, "run", "()V");
    layout->thread.id = field(env, thread, "tid", "J");
    layout->thread.name = field(env, thread, "name", "Ljava/lang/String;");
    layout->string.klass = klass_with(env, string, "length", "()I");
    layout->string.value = field(env, string, "value", "[B");
    jclass bytes = (*env)->FindClass(env, "[B");
    (*env)->ExceptionClear(env);
    klass_learn(env);
    layout->string.value_klass = bytes ? klass_of(env, bytes) : 0;
    layout->string.coder = field(env, string, "coder", "B");
}

static void learn(JNIEnv *env, jclass thread, jclass continuation, jclass string)
{
    struct virtual_layout *layout = &virtual_layout;
    all_found = heap_learn();
    learn_threads(env, layout, thread, string);
    layout->enter = static_method(env, continuation, "enter", "(" CONTINUATION "Z)V");
    layout->enter_special =
        static_method(env, continuation, "enterSpecial", "(" CONTINUATION "ZZ)V");
    layout->do_yield = static_method(env, continuation, "doYield", "()I");
    learn_barrier(layout);
    if (!all_found)
        return;
    learn_chunks(env, layout, continuation);
    repair_learn(env, thread, continuation);
    layout->known = true;
    /* Earlier walks took enterSpecial for an ordinary method. */
    for (size_t i = 0; i < COUNT_OF(code_call_sites); i++)
        if (code_call_sites[i].facts)
            code_call_sites[i].facts = 0;
}

void virtual_learn(JNIEnv *env, jclass virtual_thread, jclass continuation)
{
    if ((*env)->PushLocalFrame(env, 16) == JNI_OK) {
        jclass string = (*env)->FindClass(env, "java/lang/String");
        if (string)
            learn(env, virtual_thread, continuation, string);
        (*env)->PopLocalFrame(env, NULL);
    }
    (*env)->ExceptionClear(env);
}
