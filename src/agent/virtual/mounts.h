/* HotSpot's events for a virtual thread that gets or leaves a carrier. They slow every such switch,
 * so only the sources that time waits listen. */
#pragma once

#include <jvmti.h>

typedef void(JNICALL mount_callback)(jvmtiEnv *jvmti, JNIEnv *env, jthread thread);

/* Both run on the virtual thread. NULL ends the listening. Does nothing before JDK 21. */
void mounts_listen(jvmtiEnv *jvmti, mount_callback *on_mount, mount_callback *on_unmount);
