/* Whatever the bytes, reading is safe, and a class that is rewritten can be read again. */
#include "classfile/callees.h"
#include "classfile/rewrite.h"
#include "support/fuzz.h"

static void touch(void *context, struct utf8 text)
{
    for (size_t i = 0; i < text.size; i++)
        *(volatile char *)context = text.bytes[i];
}

static void touch_callee(void *context, struct method_name callee, bool is_virtual)
{
    touch(context, is_virtual ? callee.holder : callee.descriptor);
}

static void touch_lambda(void *context, struct method_name implemented, struct method_name body)
{
    touch(context, implemented.holder);
    touch(context, body.name);
}

static void check_output(const struct buffer *out, struct probe_request *requests, size_t count)
{
    struct class_file file;
    if (!class_file_read(&file, out->bytes, out->size) || file.methods.count != count)
        abort();
    for (size_t i = 0; i < count; i++)
        requests[i].site = !requests[i].refusal;
    struct buffer again = {0};
    if (class_rewrite(&file, requests, &again))
        abort();
    for (size_t i = 0; i < count; i++)
        if (requests[i].refusal == REFUSAL_MALFORMED)
            abort();
    class_file_free(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct class_file file;
    if (class_file_read(&file, data, size)) {
        char sink;
        struct probe_request *requests = calloc(file.methods.count + 1, sizeof *requests);
        visit_annotations(&file, file.attributes, touch, &sink);
        visit_lambdas(&file, touch_lambda, &sink);
        for (size_t i = 0; i < file.methods.count; i++) {
            visit_annotations(&file, file.methods.items[i].attributes, touch, &sink);
            visit_callees(&file, &file.methods.items[i], touch_callee, &sink);
            requests[i].site = 1 + 10000 * (uint32_t)i;
        }
        struct buffer out = {0};
        if (class_rewrite(&file, requests, &out))
            check_output(&out, requests, file.methods.count);
        buffer_free(&out);
        free(requests);
    }
    class_file_free(&file);
    return 0;
}
