/* Sampler for native code that runs in a JVM: link with -lsampler.
 * Any thread may call these, attached to the JVM or not, but no signal handler. */
#ifndef SAMPLER_SAMPLER_H
#define SAMPLER_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A call that fails says why here. Each also takes NULL. */
struct sampler_error {
    char message[1024];
};

/* In place of an id: the recording that was started last, by any means. */
#define SAMPLER_LATEST UINT32_C(0)

/* Begins a recording with the agent's options, such as "interval=1ms,file=run.smp", and returns its
 * id, or 0. The JVM must be running, but need not have been started with the agent. */
uint32_t sampler_start(const char *options, struct sampler_error *error);
/* Returns once the file is complete. */
bool sampler_stop(uint32_t id, struct sampler_error *error);
/* Copies what the recording holds into a file, and lets it go on. */
bool sampler_dump(uint32_t id, const char *path, struct sampler_error *error);

/* Marks the calling native thread's samples and events until sampler_unlabel is given the result,
 * which ends every later label too. The texts are UTF-8, and are copied. Labels nest, and the
 * innermost value of a key holds. End them before returning to a virtual thread's Java code. */
uint32_t sampler_label(const char *key, const char *value);
void sampler_unlabel(uint32_t scope);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
