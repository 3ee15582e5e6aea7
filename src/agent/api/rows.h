/* What passes between the agent and sampler.jar: UTF-8 texts in a row, each ended by a NUL. */
#pragma once

#include "base/buffer.h"

#include <inttypes.h>

static inline void row_text(struct buffer *row, const char *text)
{
    buffer_text(row, text);
    buffer_byte(row, 0);
}

static inline void row_number(struct buffer *row, int64_t number)
{
    buffer_printf(row, "%" PRId64, number);
    buffer_byte(row, 0);
}
