/* Adds probes (probe_class.h) to methods. Only their code changes, and the constant pool grows. */
#pragma once

#include "classfile/class_file.h"

enum refusal {
    REFUSAL_NONE,
    REFUSAL_MALFORMED,
    REFUSAL_NO_CODE,
    REFUSAL_TOO_LARGE,
    REFUSAL_WOULD_NOT_COMPILE,
    REFUSAL_POOL_FULL,
    REFUSAL_ODD_CONSTRUCTOR,
    REFUSAL_MUST_STAY_EMPTY,
    REFUSAL_HAS_PROBES,
    REFUSAL_NO_MEMORY
};

struct probe_request {
    uint32_t site;        /* what the method passes to `enter`; 0 leaves the method alone */
    enum refusal refusal; /* set by class_rewrite */
};

/* Takes a request for each of the file's methods. True when `out`, which starts empty, holds a new
 * class. If a requested method is malformed, all are refused. */
bool class_rewrite(const struct class_file *file, struct probe_request *requests,
                   struct buffer *out);
/* Completes "left alone: ". */
const char *refusal_text(enum refusal refusal);
