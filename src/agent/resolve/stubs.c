#include "agent/resolve/stubs.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/peek.h"
#include "agent/resolve/methods.h"
#include "agent/resolve/unloading.h"
#include "base/mutf8.h"
#include "base/time.h"
#include "sigsafe/code_cache.h"

#include <pthread.h>
#include <string.h>

enum {
    MAX_NAME_BYTES = 96
};

/* Many routines share one blob, and only JVMTI has their names. */
struct routine {
    uintptr_t start, size;
    char name[MAX_NAME_BYTES];
};

static ARRAY(struct routine) routines;
static _Atomic pthread_t asker;
static int64_t asked_ns;

static void read_blob_name(uintptr_t blob, char name[MAX_NAME_BYTES])
{
    uintptr_t text = word_at(blob, jvm_layout.blob.name);
    size_t length = 0;
    while (length < MAX_NAME_BYTES - 1 &&
           (name[length] = (char)peek_field(text, (intptr_t)length, 1)))
        length++;
    name[length] = 0;
}

static bool holds_routines(const char *blob_name)
{
    return strncmp(blob_name, "StubRoutines", strlen("StubRoutines")) == 0;
}

void JNICALL stubs_on_code(jvmtiEnv *jvmti, const char *name, const void *start, jint size)
{
    (void)jvmti;
    if (!pthread_equal(asker, pthread_self()) || holds_routines(name))
        return;
    struct routine routine = {(uintptr_t)start, (uintptr_t)size, ""};
    uintptr_t blob = code_find_blob(routine.start);
    if (blob)
        read_blob_name(blob, routine.name);
    if (holds_routines(routine.name)) {
        snprintf(routine.name, sizeof routine.name, "%s", name);
        (void)array_push(&routines, routine);
    }
}

static void ask_for_routines(void)
{
    jvmtiEnv *jvmti = jvm.jvmti;
    routines.count = 0;
    asker = pthread_self();
    jvm_set_event(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, true);
    (*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
    jvm_set_event(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, false);
    asker = 0;
    asked_ns = now_ns();
}

static const char *routine_at(uintptr_t pc)
{
    for (size_t i = 0; i < routines.count; i++)
        if (pc - routines.items[i].start < routines.items[i].size)
            return routines.items[i].name;
    return NULL;
}

uint32_t stubs_frame(struct catalog *catalog, uintptr_t pc, bool *lasting)
{
    uintptr_t blob = code_find_blob(pc);
    char blob_name[MAX_NAME_BYTES] = "";
    if (blob && !blob_is_method(blob))
        read_blob_name(blob, blob_name);
    *lasting = *blob_name;
    if (!*blob_name)
        return catalog_add_symbol(catalog, FRAME_MARKER, MARKER_UNLOADED, "");

    const char *name = NULL;
    if (holds_routines(blob_name) && !(name = routine_at(pc))) {
        /* From JDK 21 the compiler adds routines after start-up. */
        *lasting = jvm_env() && !unloading_is_urgent() && now_ns() - asked_ns > 100 * MILLISECOND;
        if (*lasting)
            ask_for_routines();
        name = routine_at(pc);
    }
    struct buffer text = {0};
    mutf8_append(&text, name ? name : blob_name, strlen(name ? name : blob_name));
    uint32_t frame = catalog_add_symbol(catalog, FRAME_STUB, buffer_string(&text), "");
    buffer_free(&text);
    return frame;
}

void stubs_forget(void)
{
    array_free(&routines);
    asked_ns = 0;
}
