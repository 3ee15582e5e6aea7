/* Adds selected samples to their series. */
#pragma once

#include "model/layout.h"
#include "model/profile.h"

struct sample {
    const struct event *event;
    const struct layout *layout;
    uint32_t labels; /* as in struct context */
    uint32_t leaf;   /* the function that names its class, or 0 */
};

struct series *series_new(const char *name, size_t moment_limit);
/* Forgets the samples, and keeps what describes the event. */
void series_clear(struct series *series, size_t moment_limit);
void series_free(struct series *series);
void series_add(struct series *series, struct profile *profile, const struct sample *sample);

/* The stack's node in profile.stacks. */
uint32_t profile_add_stack(struct profile *profile, struct stack stack);
