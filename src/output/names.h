/* Functions' names, each escaped once however often it is written. */
#pragma once

#include "model/functions.h"

struct name_span {
    size_t at, size;
};

/* Start with `functions` and `escape`, one of output/text.h's, and the rest zeroed. */
struct names {
    const struct functions *functions;
    void (*escape)(struct buffer *out, const char *text);
    struct buffer bytes;
    ARRAY(struct name_span) spans; /* by function */
};

void names_append(struct names *names, struct buffer *out, uint32_t function);
void names_free(struct names *names);
