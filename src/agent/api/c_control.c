/* The control calls of sampler/sampler.h, which sampler.jar uses too. */
#include "agent/control/control.h"
#include "base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <sampler/sampler.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool fail(struct sampler_error *error, const struct error *cause)
{
    if (error)
        snprintf(error->message, sizeof error->message, "%s", cause->message);
    return false;
}

static JavaVM *find_jvm(void)
{
    void *library = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
    jint (*list)(JavaVM **, jsize, jsize *) =
        library ? dlsym(library, "JNI_GetCreatedJavaVMs") : NULL;
    JavaVM *vm = NULL;
    jsize count = 0;
    if (list)
        list(&vm, 1, &count);
    if (library)
        dlclose(library);
    return count ? vm : NULL;
}

static bool load(struct error *error)
{
    JavaVM *vm = find_jvm();
    void *env;
    if (!vm)
        return error_set(error, "no JVM is running in this process");
    bool is_guest = (*vm)->GetEnv(vm, &env, JNI_VERSION_1_8) != JNI_OK;
    if (is_guest && (*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL) != JNI_OK)
        return error_set(error, "the JVM would not accept this thread");
    bool loaded = control_load(vm, error);
    if (is_guest)
        (*vm)->DetachCurrentThread(vm);
    return loaded;
}

uint32_t sampler_start(const char *options, struct sampler_error *error)
{
    struct options parsed;
    struct error cause;
    struct buffer answer = {0};
    bool may_start = options_parse(&parsed, options, &cause) &&
                     (!parsed.idle || error_set(&cause, "idle is only for -agentpath")) &&
                     load(&cause);
    uint32_t id = may_start ? control_start(&parsed, &answer, &cause) : 0;
    buffer_free(&answer);
    return id ? id : fail(error, &cause);
}

bool sampler_stop(uint32_t id, struct sampler_error *error)
{
    struct error cause;
    struct buffer answer = {0};
    bool stopped = control_stop(id, &answer, &cause);
    buffer_free(&answer);
    return stopped || fail(error, &cause);
}

static bool dump(uint32_t id, const char *path, struct error *error)
{
    if (!path || !options_check_recording_name(path, error) || !control_is_running(id, error))
        return path ? false : error_set(error, "a dump needs a path");
    int fd = file_claim(path);
    if (fd < 0)
        return error_set(error, "cannot write %s: %s", path,
                         errno == EWOULDBLOCK ? "a recording is using it" : strerror(errno));
    bool dumped = control_dump(id, fd, NULL, error);
    if (close(fd) && dumped)
        return error_set(error, "cannot write %s: %s", path, strerror(errno));
    return dumped;
}

bool sampler_dump(uint32_t id, const char *path, struct sampler_error *error)
{
    struct error cause;
    return dump(id == SAMPLER_LATEST ? CONTROL_WINDOW : id, path, &cause) || fail(error, &cause);
}
