/* Where the JVM enters the agent. It only wires the engine, the roster and the keeper together. */
#include "agent/api/natives.h"
#include "agent/background.h"
#include "agent/control/control.h"
#include "agent/control/keeper.h"
#include "agent/jvm/jvm.h"
#include "agent/recording/roster.h"
#include "agent/trace/annotation.h"
#include "agent/trace/trace.h"
#include "base/time.h"

#include <dlfcn.h>
#include <jvmti.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define LIVE_PATIENCE_NS (20 * SECOND)

typedef jint agent_entry(JavaVM *vm, const char *text);

/* NULL unless this copy of the library is the one that serves the JVM. */
JNIEXPORT agent_entry *sampler_active_entry(void);

static pthread_mutex_t load_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic bool loaded, live;
static ARRAY(struct options) waiting; /* recordings asked for before the JVM is live */

static bool start(const struct options *options)
{
    struct error error;
    if (control_start(options, NULL, &error))
        return true;
    report("cannot record: %s. The application runs on.", error.message);
    return false;
}

static void ready(void)
{
    struct error error;
    if (!keeper_start(&error))
        report("%s; commands, duration and budget will not work", error.message);
    if (jvm.attached_late)
        natives_link_waiting(jvm_env());
    live = true;
    for (size_t i = 0; i < waiting.count; i++)
        start(&waiting.items[i]);
    array_free(&waiting);
}

static void *report_unfinished(void *unused)
{
    report("the JVM exits with a recording unfinished, because its disk or its reader hangs");
    return unused;
}

static void dying(void)
{
    struct error error;
    roster_die();
    /* Standard error may be on the same disk. */
    if (!sinks_await_exit() && background_start("sampler-exit", report_unfinished, NULL, &error))
        poll(NULL, 0, 200);
}

static int list_library(struct dl_phdr_info *library, size_t size, void *names)
{
    (void)size;
    buffer_append(names, library->dlpi_name, strlen(library->dlpi_name) + 1);
    return 0;
}

/* Two copies would fight over the signal and over capabilities that only one may hold. */
static agent_entry *find_active_copy(void)
{
    struct buffer names = {0};
    agent_entry *found = NULL;
    dl_iterate_phdr(list_library, &names);
    for (size_t at = 0; !found && at < names.size; at += strlen((char *)names.bytes + at) + 1) {
        void *library = dlopen((char *)names.bytes + at, RTLD_LAZY | RTLD_NOLOAD);
        agent_entry *(*ask)(void) = library ? dlsym(library, "sampler_active_entry") : NULL;
        found = ask ? ask() : NULL;
        if (library)
            dlclose(library);
    }
    buffer_free(&names);
    return found;
}

static bool load(JavaVM *vm, struct error *error)
{
    if (find_active_copy())
        return error_set(error, "another copy of libsampler.so serves this JVM; use that one");
    roster_init(keeper_wake);
    if (!keeper_listen(error))
        report("%s", error->message);
    if (engine_init(vm, &roster_consumer, ready, dying, error))
        return true;
    keeper_give_up();
    return false;
}

bool control_load(JavaVM *vm, struct error *error)
{
    pthread_mutex_lock(&load_lock);
    loaded = loaded || load(vm, error);
    pthread_mutex_unlock(&load_lock);
    return loaded;
}

static jint enter(JavaVM *vm, const char *text)
{
    agent_entry *active = loaded ? NULL : find_active_copy();
    if (active)
        return active(vm, text);
    struct options options;
    struct error error;
    if (!options_parse(&options, text, &error) || !control_load(vm, &error)) {
        report("%s", error.message);
        return JNI_ERR;
    }
    bool has_jar = annotation_may_be_used();
    if (has_jar)
        recordings_trace_annotated();
    if (!live && (options.idle || *options.trace || (has_jar && options.traced)))
        trace_prepare();
    if (options.idle)
        return JNI_OK;
    if (live)
        return start(&options) ? JNI_OK : JNI_ERR;
    return array_push(&waiting, options) ? JNI_OK : JNI_ENOMEM;
}

agent_entry *sampler_active_entry(void)
{
    return loaded ? enter : NULL;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    return enter(vm, options);
}

/* A JVM takes attach commands before it has finished starting, and has no JVMTI until then. */
static void await_live_phase(JavaVM *vm)
{
    jvmtiEnv *jvmti = NULL;
    int64_t deadline_ns = now_ns() + LIVE_PATIENCE_NS;
    while ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_EDETACHED &&
           now_ns() < deadline_ns)
        poll(NULL, 0, 2);
    if (jvmti)
        (*jvmti)->DisposeEnvironment(jvmti);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    await_live_phase(vm);
    return enter(vm, options);
}
