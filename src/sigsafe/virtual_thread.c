#include "sigsafe/virtual_thread.h"

#include "sigsafe/capture.h"
#include "sigsafe/heap_view.h"

struct virtual_layout virtual_layout;
_Atomic uint32_t virtual_stale_carriers[STALE_CARRIERS];

void virtual_note_stale(void)
{
    uint32_t tid = capture_origin().tid;
    virtual_stale_carriers[tid % STALE_CARRIERS] = tid;
    if (virtual_layout.repairs && atomic_exchange(&virtual_layout.repairs, false))
        capture_call_writer();
}

uintptr_t virtual_entry(uintptr_t thread)
{
    uintptr_t entry = thread && virtual_layout.known ? word_at(thread, virtual_layout.entry) : 0;
    if (!entry)
        return 0;
    uintptr_t below_base = word_at(thread, jvm_layout.thread.stack_base) - entry;
    bool is_on_stack =
        below_base >= ENTRY_BYTES && below_base < word_at(thread, jvm_layout.thread.stack_size);
    return is_on_stack && int_at(entry, ENTRY_IS_VIRTUAL) & 1 ? entry : 0;
}

static char *put_char(char *to, unsigned unit)
{
    if (unit && unit < 0x80) {
        *to++ = (char)unit;
        return to;
    }
    if (unit >= 0x800) {
        *to++ = (char)(0xe0 | unit >> 12);
        *to++ = (char)(0x80 | (unit >> 6 & 0x3f));
    } else {
        *to++ = (char)(0xc0 | unit >> 6);
    }
    *to++ = (char)(0x80 | (unit & 0x3f));
    return to;
}

static bool read_string(struct heap_view *view, uintptr_t string, char *text)
{
    *text = 0;
    if (!heap_object_is(view, string, virtual_layout.string.klass))
        return false;
    unsigned char_bytes = heap_read(view, string + virtual_layout.string.coder, 1) ? 2 : 1;
    uintptr_t array = heap_follow(view, string + virtual_layout.string.value);
    if (virtual_layout.string.value_klass &&
        !heap_object_is(view, array, virtual_layout.string.value_klass))
        return false;
    uint64_t length = heap_read(view, array + heap_layout.array_length, 4) / char_bytes;
    uintptr_t chars = array + heap_layout.array_bytes;
    char *end = text;
    for (uint64_t i = 0; i < length && i < VIRTUAL_NAME_CHARS; i++)
        end = put_char(end, (unsigned)heap_read(view, chars + i * char_bytes, char_bytes));
    *(view->failed ? text : end) = 0;
    return !view->failed;
}

/* The handle is the short way, but the writer can repair only the long one. */
static uintptr_t find_mounted(struct heap_view *view, uintptr_t thread, uintptr_t entry)
{
    uintptr_t object = heap_follow_handle(word_at(thread, virtual_layout.mounted));
    if (heap_object_is(view, object, virtual_layout.thread.klass))
        return object;
    if (!virtual_layout.thread.of_task)
        return 0;
    heap_view_open(view, thread);
    uintptr_t task =
        heap_follow(view, word_at(entry, ENTRY_CONTINUATION) + virtual_layout.thread.task);
    object = heap_follow(view, task + virtual_layout.thread.of_task);
    return heap_object_is(view, object, virtual_layout.thread.klass) ? object : 0;
}

uint64_t virtual_identify(uintptr_t thread, char name[VIRTUAL_NAME_BYTES])
{
    uintptr_t entry = virtual_entry(thread);
    if (!entry)
        return 0;
    struct heap_view view;
    heap_view_open(&view, thread);
    uintptr_t object = find_mounted(&view, thread, entry);
    uint64_t id = object ? heap_read(&view, object + virtual_layout.thread.id, sizeof id) : 0;
    if (!id || !read_string(&view, heap_follow(&view, object + virtual_layout.thread.name), name))
        virtual_note_stale();
    return id;
}
