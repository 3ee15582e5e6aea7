#include "agent/virtual/mounts.h"

#include "agent/jvm/jvm.h"

#include <string.h>

enum {
    VIRTUAL_THREADS_CAPABILITY = 44 /* its number in the specification, which older headers lack */
};

static jint mount_event, unmount_event;

static void find_events(jvmtiEnv *jvmti)
{
    jint count;
    jvmtiExtensionEventInfo *events;
    if ((*jvmti)->GetExtensionEvents(jvmti, &count, &events))
        return;
    for (const jvmtiExtensionEventInfo *event = events; event < events + count; event++) {
        if (strcmp(event->id, "com.sun.hotspot.events.VirtualThreadMount") == 0)
            mount_event = event->extension_event_index;
        if (strcmp(event->id, "com.sun.hotspot.events.VirtualThreadUnmount") == 0)
            unmount_event = event->extension_event_index;
        for (jint i = 0; i < event->param_count; i++)
            jvm_deallocate(event->params[i].name);
        jvm_deallocate(event->params);
        jvm_deallocate(event->id);
        jvm_deallocate(event->short_description);
    }
    jvm_deallocate(events);
}

static void set_event(jvmtiEnv *jvmti, jint event, void *callback)
{
    (*jvmti)->SetExtensionEventCallback(jvmti, event, callback);
    jvm_set_event(jvmti, (jvmtiEvent)event, callback != NULL);
}

void mounts_listen(jvmtiEnv *jvmti, mount_callback *on_mount, mount_callback *on_unmount)
{
    static const union {
        uint64_t bits[2];
        jvmtiCapabilities set;
    } capability = {{UINT64_C(1) << VIRTUAL_THREADS_CAPABILITY}};
    if (jvm.version < 21 || (*jvmti)->AddCapabilities(jvmti, &capability.set))
        return;
    if (!mount_event)
        find_events(jvmti);
    if (!mount_event || !unmount_event)
        return;
    set_event(jvmti, mount_event, on_mount);
    set_event(jvmti, unmount_event, on_unmount);
}
