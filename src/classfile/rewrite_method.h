/* The rewriting of one method: what rewrite_method.c, which lays out the instructions, shares with
 * rewrite_tables.c, which moves all that refers to them. */
#pragma once

#include "classfile/constructor.h"
#include "classfile/probe_class.h"
#include "classfile/rewrite.h"

enum {
    /* Frames written in full can be quadratic in a method's size; no compiler comes near this. */
    FRAMES_MAX_BYTES = 1 << 20
};

struct class_rewriter {
    const struct class_file *file;
    struct additions pool;
    uint16_t probes[PROBE_COUNT]; /* in the pool, once used */
};

struct method_rewriter {
    struct class_rewriter *owner;
    const struct class_method *method;
    struct code code; /* the token goes in the local variable after its last */
    enum refusal refusal;
    /* By old offset, up to and including the code's size. */
    uint8_t *phases;
    uint32_t *moved; /* where a jump to it now lands; 0 within an instruction */
    uint32_t handler_at[PHASE_PROLOGUE + 1]; /* 0 when no instruction has that phase */
    struct buffer instructions;
};

/* Appends the method's new Code attribute. After a refusal, what was appended is of no use. */
enum refusal method_rewrite(struct class_rewriter *owner, const struct class_method *method,
                            uint32_t site, struct buffer *out);

void put_handlers(struct method_rewriter *rewriter, struct buffer *out);
void put_code_attributes(struct method_rewriter *rewriter, struct buffer *out);

static inline void refuse(struct method_rewriter *rewriter, enum refusal refusal)
{
    if (!rewriter->refusal)
        rewriter->refusal = refusal;
}

/* The new offset of an instruction, or of the code's end. */
static inline uint32_t moved_to(struct method_rewriter *rewriter, int64_t at)
{
    uint32_t moved = at >= 0 && at <= rewriter->code.size ? rewriter->moved[at] : 0;
    if (!moved)
        refuse(rewriter, REFUSAL_MALFORMED);
    return moved;
}

/* The same for a place where execution goes on, which the end is not. */
static inline uint32_t moved_target(struct method_rewriter *rewriter, int64_t at)
{
    return moved_to(rewriter, at == rewriter->code.size ? -1 : at);
}
