#include "classfile/rewrite.h"

#include "classfile/rewrite_method.h"

#include <string.h>

enum {
    VERSION_END = 8,
    ATTRIBUTE_HEAD_BYTES = 6
};

const char *refusal_text(enum refusal refusal)
{
    static const char *const texts[] = {
        [REFUSAL_NONE] = "",
        [REFUSAL_MALFORMED] = "its class is malformed",
        [REFUSAL_NO_CODE] = "it has no bytecode",
        [REFUSAL_TOO_LARGE] = "it is too large to take probes",
        [REFUSAL_WOULD_NOT_COMPILE] = "with probes it would be too large for the JIT compiler",
        [REFUSAL_POOL_FULL] = "its class's constant pool is full",
        [REFUSAL_ODD_CONSTRUCTOR] = "it calls another constructor in an unusual way",
        [REFUSAL_MUST_STAY_EMPTY] = "the JVM relies on its being empty",
        [REFUSAL_HAS_PROBES] = "it was given to the JVM with probes already in it",
        [REFUSAL_NO_MEMORY] = "memory ran out",
    };
    return texts[refusal];
}

/* HotSpot's compilers crash on a handler in Object's constructor, and a finalizer that is no longer
 * empty would have every object of its class queued for finalization. */
static bool must_stay_empty(const struct class_file *file, const struct class_method *method)
{
    if (utf8_is(method->name, "<init>"))
        return utf8_is(file->name, "java/lang/Object");
    struct cursor code = method->code.body;
    const uint8_t *head = cursor_take(&code, 8); /* two sizes, then the bytecode's length */
    return utf8_is(method->name, "finalize") && utf8_is(method->descriptor, "()V") && head &&
           memcmp(head + 4, "\0\0\0\1", 4) == 0;
}

/* Writes all that follows the pool. Returns what spoils the whole class, if anything does. */
static enum refusal put_body(struct class_rewriter *rewriter, struct probe_request *requests,
                             struct buffer *out, bool *changed)
{
    const struct class_file *file = rewriter->file;
    const uint8_t *copied = file->pool_bytes.end;
    for (size_t i = 0; i < file->methods.count; i++) {
        const struct class_method *method = &file->methods.items[i];
        if (!requests[i].site)
            continue;
        if (!method->code.name || must_stay_empty(file, method)) {
            requests[i].refusal = method->code.name ? REFUSAL_MUST_STAY_EMPTY : REFUSAL_NO_CODE;
            continue;
        }
        size_t size_before = out->size;
        buffer_append(out, copied, (size_t)(method->code.body.at - ATTRIBUTE_HEAD_BYTES - copied));
        requests[i].refusal = method_rewrite(rewriter, method, requests[i].site, out);
        if (rewriter->pool.failed)
            return REFUSAL_POOL_FULL;
        if (requests[i].refusal == REFUSAL_MALFORMED)
            return REFUSAL_MALFORMED;
        if (requests[i].refusal) {
            out->size = size_before;
        } else {
            copied = method->code.body.end;
            *changed = true;
        }
    }
    buffer_append(out, copied, (size_t)(file->whole.end - copied));
    return out->failed ? REFUSAL_NO_MEMORY : REFUSAL_NONE;
}

bool class_rewrite(const struct class_file *file, struct probe_request *requests,
                   struct buffer *out)
{
    struct class_rewriter rewriter = {.file = file, .pool.first = file->pool.count};
    struct buffer body = {0};
    bool changed = false;
    enum refusal refusal = put_body(&rewriter, requests, &body, &changed);
    if (changed && !refusal) {
        buffer_append(out, file->whole.at, VERSION_END);
        additions_write(&rewriter.pool, file->pool_bytes, out);
        buffer_append(out, body.bytes, body.size);
        refusal = out->failed ? REFUSAL_NO_MEMORY : REFUSAL_NONE;
    }
    for (size_t i = 0; refusal && i < file->methods.count; i++)
        requests[i].refusal = requests[i].site ? refusal : REFUSAL_NONE;
    buffer_free(&body);
    intern_free(&rewriter.pool.entries);
    return changed && !refusal;
}
