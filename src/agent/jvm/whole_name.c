/* The thread may end and its objects may move at any moment. So the kernel does all the reading,
 * and a text counts only if it begins with the kernel's name for the thread. */
#include "agent/jvm/whole_name.h"

#include "agent/jvm/heap.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/jvm/peek.h"
#include "agent/jvm/vmstructs.h"
#include "sigsafe/heap_view.h"
#include "sigsafe/jvm_layout.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SEARCHED_WORDS = 128,
    FIRST_VERSION_WITH_HANDLE = 16
};

static struct {
    bool known;
    intptr_t key_value; /* from a thread's robust list to its Thread * */
    int thread_name, string_value;
} places;

static uintptr_t copy_word(uintptr_t address)
{
    uintptr_t word;
    return peek_now(address, &word, sizeof word) ? word : 0;
}

/* The JVM lists only some of its threads. But the kernel knows where each has its list of robust
 * mutexes, which glibc keeps in the same descriptor as the values of the first keys. */
static uintptr_t robust_list_of(uint32_t tid)
{
    uintptr_t head;
    size_t size;
    return syscall(SYS_get_robust_list, tid, &head, &size) == 0 ? head : 0;
}

static int field_offset(JNIEnv *env, const char *class_name, const char *name, const char *type)
{
    jclass holder = (*env)->FindClass(env, class_name);
    jfieldID field = holder ? (*env)->GetFieldID(env, holder, name, type) : NULL;
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, holder);
    return klass_offset_of(field);
}

void whole_name_learn(JNIEnv *env)
{
    uintptr_t own = own_java_thread(), list = robust_list_of(0), words[SEARCHED_WORDS];
    if (!list || !peek_now(list, words, sizeof words))
        return;
    const uint8_t *value = memmem(words, sizeof words, &own, sizeof own);
    places.known = value != NULL;
    places.key_value = value ? value - (const uint8_t *)words : 0;
    places.thread_name = field_offset(env, "java/lang/Thread", "name", "Ljava/lang/String;");
    places.string_value =
        field_offset(env, "java/lang/String", "value", jvm.version == 8 ? "[C" : "[B");
}

static bool take_if_longer(char *name, const char text[WHOLE_NAME_BYTES])
{
    bool is_longer = strnlen(text, WHOLE_NAME_BYTES) < WHOLE_NAME_BYTES &&
                     strncmp(text, name, KERNEL_NAME_CHARS) == 0;
    if (is_longer)
        memcpy(name, text, WHOLE_NAME_BYTES);
    return is_longer;
}

/* A collector's thread is a NamedThread, whose first field, or second from JDK 11, is its name. */
static bool take_own_name(uintptr_t thread, char *name)
{
    uintptr_t fields = thread + vm_size("Thread");
    char text[WHOLE_NAME_BYTES];
    for (uintptr_t at = fields; at < fields + 2 * sizeof at; at += sizeof at)
        if (peek_now(copy_word(at), text, sizeof text) && take_if_longer(name, text))
            return true;
    return false;
}

/* Compilers and some services are JavaThreads, whose names are in the heap. */
static bool take_java_name(uintptr_t thread, char *name)
{
    if (!heap_learn())
        return false;
    uintptr_t peer = copy_word(thread + vm_offset("JavaThread", "_threadObj"));
    if (jvm.version >= FIRST_VERSION_WITH_HANDLE)
        peer = copy_word(peer);
    struct heap_view view = {0};
    uintptr_t string =
        heap_follow(&view, heap_follow_handle((uintptr_t)&peer) + places.thread_name);
    uintptr_t array = heap_follow(&view, string + places.string_value);
    uint64_t length = heap_read(&view, array + heap_layout.array_length, 4);
    uintptr_t char_bytes = jvm.version == 8 ? 2 : 1;
    char text[WHOLE_NAME_BYTES] = "";
    for (uint64_t i = 0; i < length && i < sizeof text; i++)
        text[i] = (char)heap_read(&view, array + heap_layout.array_bytes + i * char_bytes, 1);
    return !view.failed && take_if_longer(name, text);
}

void whole_name_complete(uint32_t tid, char name[WHOLE_NAME_BYTES])
{
    static const char watcher[WHOLE_NAME_BYTES] = "VM Periodic Task Thread"; /* kept in no field */
    uintptr_t list = places.known ? robust_list_of(tid) : 0;
    uintptr_t thread = list ? copy_word(list + places.key_value) : 0;
    if (thread && !take_own_name(thread, name) && !take_java_name(thread, name))
        take_if_longer(name, watcher);
}
