#include "output/names.h"

#include "model/memory.h"

void names_append(struct names *names, struct buffer *out, uint32_t function)
{
    array_extend(&names->spans, (size_t)function + 1);
    struct name_span *span = &names->spans.items[function];
    if (!span->size) {
        span->at = names->bytes.size;
        names->escape(&names->bytes, function_at(names->functions, function)->name);
        must(!names->bytes.failed);
        span->size = names->bytes.size - span->at;
    }
    buffer_append(out, names->bytes.bytes + span->at, span->size);
}

void names_free(struct names *names)
{
    buffer_free(&names->bytes);
    array_free(&names->spans);
}
