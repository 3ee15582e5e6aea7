#include "agent/jvm/heap.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/vmstructs.h"
#include "sigsafe/heap_view.h"
#include "sigsafe/jvm_layout.h"

#include <sys/param.h>
#include <unistd.h>

enum {
    MARK_BYTES = 8,
    COMPACT_KLASS_BIT = 42
};

static bool all_found = true;

static void learn_compression(const char *type, const char *base_field, const char *shift_field,
                              uintptr_t *base, int *shift)
{
    uintptr_t base_at = vm_static(type, base_field), shift_at = vm_static(type, shift_field);
    all_found &= base_at && shift_at;
    if (all_found) {
        *base = word_at(base_at, 0);
        *shift = int_at(shift_at, 0);
    }
}

static void learn(void)
{
    struct heap_layout *layout = &heap_layout;
    layout->pid = getpid();
    layout->moves_only_at_safepoints = vm_flag_is_set("UseG1GC") || vm_flag_is_set("UseSerialGC") ||
                                       vm_flag_is_set("UseParallelGC");
    layout->narrow_references = vm_flag_is_set("UseCompressedOops");
    if (layout->narrow_references)
        learn_compression("CompressedOops|Universe", "_narrow_oop._base|_base",
                          "_narrow_oop._shift|_shift", &layout->reference_base,
                          &layout->reference_shift);
    bool narrow_klass = vm_flag_is_set("UseCompressedClassPointers");
    if (narrow_klass)
        learn_compression("CompressedKlassPointers|Universe", "_narrow_klass._base|_base",
                          "_narrow_klass._shift|_shift", &layout->klass_base, &layout->klass_shift);
    if (vm_flag_is_set("UseCompactObjectHeaders")) {
        layout->klass_bytes = MARK_BYTES;
        layout->klass_bit = COMPACT_KLASS_BIT;
    } else {
        layout->klass_offset = MARK_BYTES;
        layout->klass_bytes = narrow_klass ? 4 : 8;
    }
    layout->array_length = layout->klass_offset + layout->klass_bytes;
    /* Before JDK 23 the elements were aligned to a word. */
    layout->array_bytes = roundup(layout->array_length + 4, jvm.version >= 23 ? 4 : 8);
}

bool heap_learn(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, learn);
    return all_found;
}
