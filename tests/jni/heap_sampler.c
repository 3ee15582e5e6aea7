/* An agent that only holds the capability for heap sampling, as another profiler would. */
#include <jvmti.h>
#include <stdint.h>

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)options, (void)reserved;
    /* can_generate_sampled_object_alloc_events, which the headers of JDK 8 lack */
    const union {
        uint64_t bits[2];
        jvmtiCapabilities set;
    } wanted = {{UINT64_C(1) << 43}};
    jvmtiEnv *jvmti;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_ERR;
    return (*jvmti)->AddCapabilities(jvmti, &wanted.set) == JVMTI_ERROR_NONE ? JNI_OK : JNI_ERR;
}
