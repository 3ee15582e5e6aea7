/* Lets TraceNeighbour see what the JVM has made of a class. */
#include <jvmti.h>

JNIEXPORT jint JNICALL Java_TraceNeighbour_codeSize(JNIEnv *jni, jclass class, jobject method)
{
    (void)class;
    JavaVM *vm;
    jvmtiEnv *jvmti;
    jint size = -1;
    unsigned char *code = NULL;
    (*jni)->GetJavaVM(jni, &vm);
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_get_bytecodes = 1});
    (*jvmti)->GetBytecodes(jvmti, (*jni)->FromReflectedMethod(jni, method), &size, &code);
    (*jvmti)->Deallocate(jvmti, code);
    (*jvmti)->DisposeEnvironment(jvmti);
    return size;
}
