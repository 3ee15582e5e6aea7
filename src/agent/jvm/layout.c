#include "agent/jvm/layout.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/vmstructs.h"
#include "sigsafe/heap_view.h"
#include "sigsafe/x86_64/frame.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>

enum {
    /* Later versions change things that the tables do not show, such as what a jmethodID is. */
    LAST_KNOWN_VERSION = 25
};

#define THREAD "JavaThread|Thread"
#define NMETHOD "nmethod|CompiledMethod"

struct metadata_layout metadata_layout;

static bool all_found;

static int need(int value)
{
    all_found &= value != ABSENT;
    return value;
}

static int need_offset(const char *type, const char *field)
{
    return need(vm_offset(type, field));
}

static uintptr_t need_static(const char *type, const char *field)
{
    uintptr_t address = vm_static(type, field);
    uintptr_t value = address ? word_at(address, 0) : 0;
    all_found &= value != 0;
    return value;
}

static void learn_library(void)
{
    struct link_map *library;
    if (dlinfo(jvm.library, RTLD_DI_LINKMAP, (void *)&library) == 0) {
        jvm_layout.library_low = library->l_addr;
        jvm_layout.library_size = (uintptr_t)library->l_ld - library->l_addr;
    }
}

bool layout_learn_threads(JNIEnv *env, struct error *error)
{
    jthread self = NULL;
    (*jvm.jvmti)->GetCurrentThread(jvm.jvmti, &self);
    uintptr_t thread = self ? jvm_java_thread(env, self) : 0;
    (*env)->DeleteLocalRef(env, self);
    /* GetEnv may allocate, so the handler goes by the key under which HotSpot keeps its threads. */
    for (pthread_key_t key = 0; thread && key < PTHREAD_KEYS_MAX; key++) {
        if ((uintptr_t)pthread_getspecific(key) != thread)
            continue;
        jvm_layout.thread_key = key;
        jvm_layout.java_thread_vtable = word_at(thread, 0);
        jvm_layout.env_offset = (intptr_t)((uintptr_t)env - thread);
        jvm_layout.async_get_call_trace = dlsym(jvm.library, "AsyncGetCallTrace");
        learn_library();
        return true;
    }
    return error_set(error, "this JVM keeps its threads in an unknown way. Use HotSpot 8 to %d.",
                     LAST_KNOWN_VERSION);
}

static void learn_threads_and_frames(struct jvm_layout *layout)
{
    layout->thread.anchor = need_offset(THREAD, "_anchor");
    layout->thread.state = need_offset(THREAD, "_thread_state");
    layout->thread.stack_base = need_offset(THREAD, "_stack_base");
    layout->thread.stack_size = need_offset(THREAD, "_stack_size");
    layout->thread.deoptimising = need_offset(THREAD, "_vframe_array_head");
    layout->thread.os_thread = need_offset(THREAD, "_osthread");
    layout->thread.os_thread_id = need_offset("OSThread", "_thread_id");
    layout->anchor.sp = need_offset("JavaFrameAnchor", "_last_Java_sp");
    layout->anchor.pc = need_offset("JavaFrameAnchor", "_last_Java_pc");
    layout->anchor.fp = need_offset("JavaFrameAnchor", "_last_Java_fp");
    layout->call_stub_return = need_static("StubRoutines", "_call_stub_return_address");
    layout->call_wrapper_slot = need(vm_constant("frame::entry_frame_call_wrapper_offset"));
    layout->call_wrapper_anchor = need_offset("JavaCallWrapper", "_anchor");
    layout->bcp_slot = jvm.version == 8 ? SLOT_BCP_JDK8 : SLOT_BCP;

    uintptr_t queue = need_static("AbstractInterpreter", "_code");
    int buffer = need_offset("StubQueue", "_stub_buffer");
    int limit = need_offset("StubQueue", "_buffer_limit");
    if (all_found) {
        layout->interpreter_low = word_at(queue, buffer);
        layout->interpreter_size = (uintptr_t)int_at(queue, limit);
    }
}

static void learn_heap(struct jvm_layout *layout, uintptr_t heap)
{
    uintptr_t memory = heap + need_offset("CodeHeap", "_memory");
    uintptr_t map = heap + need_offset("CodeHeap", "_segmap");
    int low = need_offset("VirtualSpace", "_low"), high = need_offset("VirtualSpace", "_high");
    int end = need_offset("VirtualSpace", "_high_boundary");
    int shift = need_offset("CodeHeap", "_log2_segment_size");
    all_found &= layout->heap_count < MAX_CODE_HEAPS;
    if (!all_found)
        return;
    layout->heaps[layout->heap_count++] =
        (struct code_heap){.low = word_at(memory, low),
                           .high = (const uintptr_t *)(memory + high),
                           .segment_map = (const uint8_t *)word_at(map, low),
                           .segment_map_high = (const uintptr_t *)(map + high),
                           .segment_shift = int_at(heap, shift)};
    uintptr_t top = layout->code_low + layout->code_size;
    if (word_at(memory, end) > top)
        top = word_at(memory, end);
    if (!layout->code_low || word_at(memory, low) < layout->code_low)
        layout->code_low = word_at(memory, low);
    layout->code_size = top - layout->code_low;
}

static void learn_heaps(struct jvm_layout *layout)
{
    layout->heap_block.size = need(vm_size("HeapBlock"));
    layout->heap_block.used = need_offset("HeapBlock::Header", "_used");
    if (vm_static("CodeCache", "_heap")) {
        learn_heap(layout, need_static("CodeCache", "_heap"));
        return;
    }
    uintptr_t heaps = need_static("CodeCache", "_heaps");
    int length = need_offset("GenericGrowableArray|GrowableArrayBase", "_len");
    int data = need_offset("GrowableArray<int>", "_data");
    for (int i = 0; all_found && i < int_at(heaps, length); i++)
        learn_heap(layout, word_at(word_at(heaps, data), i * WORD_BYTES));
}

/* A pointer field on some JDKs, and on the others an offset from `base`. */
static struct blob_place place_of(const char *type, const char *pointer, int base,
                                  const char *offset)
{
    int field = pointer ? vm_offset(type, pointer) : ABSENT;
    return field != ABSENT ? (struct blob_place){field, ABSENT}
                           : (struct blob_place){base, need_offset(type, offset)};
}

static void learn_blobs(struct jvm_layout *layout)
{
    layout->blob.name = need_offset("CodeBlob", "_name");
    layout->blob.size = need_offset("CodeBlob", "_size");
    layout->blob.header_size = need_offset("CodeBlob", "_header_size");
    layout->blob.frame_words = need_offset("CodeBlob", "_frame_size");
    layout->blob.frame_complete = need_offset("CodeBlob", "_frame_complete_offset");
    layout->blob.code = place_of("CodeBlob", "_code_begin", ABSENT, "_code_offset");
    layout->blob.kind = vm_offset("CodeBlob", "_kind");
    layout->blob.upcall_kind = vm_constant("CodeBlobKind::Upcall");
    layout->blob.upcall_frame_data = vm_offset("UpcallStub", "_frame_data_offset");

    layout->nmethod.header_size = need(vm_size("nmethod"));
    layout->nmethod.compile_id = need_offset(NMETHOD, "_compile_id");
    layout->nmethod.level = need_offset(NMETHOD, "_comp_level");
    layout->nmethod.method = need_offset(NMETHOD, "_method");
    layout->nmethod.original_pc = need_offset(NMETHOD, "_orig_pc_offset");
    layout->nmethod.deopt_handlers[0] = place_of(NMETHOD, "_deopt_handler_begin", ABSENT,
                                                 "_deoptimize_offset|_deopt_handler_offset");
    layout->nmethod.deopt_handlers[1] = place_of(NMETHOD, "_deopt_mh_handler_begin", ABSENT,
                                                 "_deoptimize_mh_offset|_deopt_mh_handler_offset");

    /* Debug records moved out of the blob in JDK 23, and the metadata table in 25. */
    int immutable = vm_offset(NMETHOD, "_immutable_data");
    layout->nmethod.pcs = place_of(NMETHOD, NULL, immutable, "_scopes_pcs_offset");
    layout->nmethod.scopes =
        place_of(NMETHOD, "_scopes_data_begin", immutable, "_scopes_data_offset");
    if (immutable == ABSENT) {
        layout->nmethod.pcs_end = place_of(NMETHOD, NULL, ABSENT, "_dependencies_offset");
        layout->nmethod.metadata = place_of(NMETHOD, NULL, ABSENT, "_metadata_offset");
    } else {
        layout->nmethod.pcs_end = layout->nmethod.scopes;
        layout->nmethod.metadata = place_of(
            "CodeBlob", NULL, need_offset("CodeBlob", "_mutable_data"), "_relocation_size");
    }
}

static void learn_metadata(struct metadata_layout *layout)
{
    layout->method.body = need_offset("Method", "_constMethod");
    layout->method.access_flags = need_offset("Method", "_access_flags");
    layout->body.header_size = need(vm_size("ConstMethod"));
    layout->body.size_words = need_offset("ConstMethod", "_constMethod_size");
    layout->body.pool = need_offset("ConstMethod", "_constants");
    layout->body.flags = need_offset("ConstMethod", "_flags|_flags._flags");
    layout->body.code_size = need_offset("ConstMethod", "_code_size");
    layout->body.name_index = need_offset("ConstMethod", "_name_index");
    layout->body.descriptor_index = need_offset("ConstMethod", "_signature_index");
    layout->pool.header_size = need(vm_size("ConstantPool"));
    layout->pool.holder = need_offset("ConstantPool", "_pool_holder");
    layout->pool.source_index = vm_offset("ConstantPool", "_source_file_name_index");
    layout->klass.name = need_offset("Klass", "_name");
    layout->klass.source_index = vm_offset("InstanceKlass", "_source_file_name_index");
    layout->symbol.length = need_offset("Symbol", "_length");
    layout->symbol.text = need_offset("Symbol", "_body");
    layout->pc_record.size = need(vm_size("PcDesc"));
    layout->pc_record.pc_offset = need_offset("PcDesc", "_pc_offset");
    layout->pc_record.scope_offset = need_offset("PcDesc", "_scope_decode_offset");
    layout->varint_excess = jvm.version >= 20;
}

bool layout_learn_structures(void)
{
    all_found = jvm.version <= LAST_KNOWN_VERSION;
    learn_threads_and_frames(&jvm_layout);
    learn_heaps(&jvm_layout);
    learn_blobs(&jvm_layout);
    learn_metadata(&metadata_layout);
    heap_layout.coloured_references =
        vm_flag_is_set("UseZGC") && (jvm.version >= 24 || vm_flag_is_set("ZGenerational"));
    return all_found && jvm_layout.code_size <= UINT32_MAX;
}
