/* Adds probes to every method of a class, for CheckRewritten. */
#include "classfile/rewrite.h"

#include <jni.h>
#include <stdio.h>

/* Prints each method with code that is refused. Null when nothing was rewritten. */
JNIEXPORT jbyteArray JNICALL Java_CheckRewritten_rewrite(JNIEnv *jni, jclass class,
                                                         jbyteArray input)
{
    (void)class;
    static uint32_t last_site;
    jbyte *bytes = (*jni)->GetByteArrayElements(jni, input, NULL);
    struct class_file file;
    if (!class_file_read(&file, bytes, (size_t)(*jni)->GetArrayLength(jni, input)))
        (*jni)->FatalError(jni, "a sound class was not read");
    struct probe_request *requests = calloc(file.methods.count + 1, sizeof *requests);
    for (size_t i = 0; i < file.methods.count; i++)
        requests[i].site = ++last_site;

    struct buffer out = {0};
    jbyteArray output = NULL;
    if (class_rewrite(&file, requests, &out)) {
        output = (*jni)->NewByteArray(jni, (jsize)out.size);
        (*jni)->SetByteArrayRegion(jni, output, 0, (jsize)out.size, (jbyte *)out.bytes);
    }
    for (size_t i = 0; i < file.methods.count; i++) {
        struct utf8 name = file.methods.items[i].name;
        if (requests[i].refusal && requests[i].refusal != REFUSAL_NO_CODE)
            fprintf(stderr, "%.*s.%.*s: %s\n", (int)file.name.size, file.name.bytes, (int)name.size,
                    name.bytes, refusal_text(requests[i].refusal));
    }
    buffer_free(&out);
    free(requests);
    class_file_free(&file);
    (*jni)->ReleaseByteArrayElements(jni, input, bytes, JNI_ABORT);
    return output;
}
