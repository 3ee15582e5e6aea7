#include "sigsafe/virtual_thread.h"

#include "sigsafe/heap_view.h"

struct virtual_layout virtual_layout;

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

static void read_string(struct heap_view *view, uintptr_t string, char *text)
{
    char *end = text;
    if (heap_object_is(view, string, virtual_layout.string.klass)) {
        unsigned char_bytes = heap_read(view, string + virtual_layout.string.coder, 1) ? 2 : 1;
        uintptr_t array = heap_follow(view, string + virtual_layout.string.value);
        uint64_t length = heap_read(view, array + heap_layout.array_length, 4) / char_bytes;
        for (uint64_t i = 0; i < length && i < VIRTUAL_NAME_CHARS; i++)
            end = put_char(end, (unsigned)heap_read(
                                    view, array + heap_layout.array_bytes + i * char_bytes,
                                    char_bytes));
    }
    *(view->failed ? text : end) = 0;
}

uint64_t virtual_identify(uintptr_t thread, char name[VIRTUAL_NAME_BYTES])
{
    if (!virtual_entry(thread))
        return 0;
    struct heap_view view;
    heap_view_open(&view, thread);
    uintptr_t object = heap_follow_handle(word_at(thread, virtual_layout.mounted));
    if (!heap_object_is(&view, object, virtual_layout.thread.klass))
        return 0;
    uint64_t id = heap_read(&view, object + virtual_layout.thread.id, sizeof id);
    read_string(&view, heap_follow(&view, object + virtual_layout.thread.name), name);
    return id;
}
