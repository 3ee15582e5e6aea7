#include "output/jfr_pools.h"

#include "model/memory.h"
#include "output/jfr_bytes.h"

/* Where to write the constant's fields, or NULL when the chunk has it. */
static struct buffer *open_entry(struct jfr_pools *pools, enum jfr_type_id type, uint64_t key)
{
    struct jfr_pool *pool = &pools->pools[type];
    if (map_get(&pool->keys, key))
        return NULL;
    pool->entries.failed |= !key || !map_put(&pool->keys, key, 1);
    jfr_put(&pool->entries, key);
    return &pool->entries;
}

uint64_t jfr_text_key(struct jfr_pools *pools, enum jfr_type_id type, const char *text)
{
    uint32_t key = intern_add(&pools->texts, text, strlen(text));
    struct buffer *entry = open_entry(pools, type, key);
    if (entry)
        jfr_put_string(entry, text);
    return key;
}

/* A class has the key of its name. */
static uint64_t holder_key(struct jfr_pools *pools, const char *name)
{
    uint64_t key = jfr_text_key(pools, TYPE_SYMBOL, name);
    struct buffer *entry = open_entry(pools, TYPE_CLASS, key);
    if (entry) {
        jfr_put(entry, 0); /* its loader */
        jfr_put(entry, key);
        jfr_put(entry, 0); /* its package */
        jfr_put(entry, 0); /* its modifiers */
    }
    return key;
}

uint64_t jfr_class_key(struct jfr_pools *pools, const char *name)
{
    for (pools->scratch.size = 0; *name; name++)
        buffer_byte(&pools->scratch, *name == '.' ? '/' : *name);
    return holder_key(pools, buffer_string(&pools->scratch));
}

uint64_t jfr_thread_key(struct jfr_pools *pools, uint32_t thread)
{
    struct buffer *entry = thread ? open_entry(pools, TYPE_THREAD, thread) : NULL;
    if (entry) {
        const struct thread_identity *identity = catalog_thread(pools->functions->catalog, thread);
        jfr_put_string(entry, identity->name);
        jfr_put(entry, identity->tid);
        jfr_put_string(entry, identity->name);
        jfr_put(entry, identity->java_id);
        buffer_byte(entry, identity->is_virtual != 0);
    }
    return thread;
}

/* Code that is not Java's passes for a method of its library. */
static void add_method(struct jfr_pools *pools, uint32_t frame_id)
{
    const struct frame *frame = catalog_frame(pools->functions->catalog, frame_id);
    struct buffer *entry = open_entry(pools, TYPE_METHOD, frame->method);
    if (!entry)
        return;
    const struct method *method = catalog_method(pools->functions->catalog, frame->method);
    const char *name = method->name, *descriptor = *method->descriptor ? method->descriptor : "()V";
    bool java = *method->holder;
    if (!java) {
        uint32_t function = function_of_frame(pools->functions, frame_id);
        name = function_at(pools->functions, function)->name;
        descriptor = JFR_NATIVE_DESCRIPTOR;
    }
    jfr_put(entry, java ? jfr_class_key(pools, method->holder) : holder_key(pools, method->file));
    jfr_put(entry, jfr_text_key(pools, TYPE_SYMBOL, name));
    jfr_put(entry, jfr_text_key(pools, TYPE_SYMBOL, descriptor));
    jfr_put(entry, !java || frame->kind == FRAME_JNI ? JFR_NATIVE_MODIFIER : 0);
    buffer_byte(entry, false); /* not hidden */
}

static void put_frame(struct jfr_pools *pools, struct buffer *entry, uint32_t id)
{
    array_extend(&pools->frames, (size_t)id + 1);
    struct jfr_frame *known = &pools->frames.items[id];
    if (known->chunk != pools->earlier_chunks + 1) {
        const struct frame *frame = catalog_frame(pools->functions->catalog, id);
        add_method(pools, id);
        *known = (struct jfr_frame){.chunk = pools->earlier_chunks + 1};
        const uint32_t fields[] = {frame->method, frame->line, frame->bci < 0 ? 0 : frame->bci};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            known->size += varint_put(known->bytes + known->size, fields[i]);
        known->bytes[known->size++] = (uint8_t)jfr_frame_type_of(frame->kind);
    }
    buffer_append(entry, known->bytes, known->size);
}

static void put_stack(struct jfr_pools *pools, struct buffer *entry, struct stack stack)
{
    const struct catalog *catalog = pools->functions->catalog;
    const char *root = catalog_method(catalog, catalog_frame(catalog, *stack.frames)->method)->name;
    uint32_t truncated = stack.depth > 1 && strcmp(root, MARKER_TRUNCATED) == 0;
    buffer_byte(entry, (uint8_t)truncated);
    jfr_put(entry, stack.depth - truncated);
    for (uint32_t i = stack.depth; i-- > truncated;)
        put_frame(pools, entry, stack.frames[i]);
}

uint64_t jfr_stack_key(struct jfr_pools *pools, struct stack stack)
{
    if (!stack.depth)
        return 0;
    uint32_t id = intern_add(&pools->stacks, stack.frames, stack.depth * sizeof *stack.frames);
    pools->scratch.failed |= !id;
    struct buffer *entry = open_entry(pools, TYPE_STACK_TRACE, pools->earlier_stacks + id);
    if (entry)
        put_stack(pools, entry, stack);
    return pools->earlier_stacks + id;
}

static void put_frame_types(struct buffer *body)
{
    jfr_put(body, TYPE_FRAME_TYPE);
    jfr_put(body, JFR_FRAME_TYPE_COUNT);
    for (enum jfr_frame_type type = 0; type < JFR_FRAME_TYPE_COUNT; type++) {
        jfr_put(body, type);
        jfr_put_string(body, jfr_frame_type(type).description);
    }
}

void jfr_put_checkpoint(struct jfr_pools *pools, struct buffer *out)
{
    struct buffer body = {.failed = pools->scratch.failed};
    size_t count = 1;
    for (size_t type = 0; type < COUNT_OF(pools->pools); type++)
        count += pools->pools[type].keys.count != 0;
    jfr_put(&body, JFR_CHECKPOINT_EVENT);
    /* Its start, its duration, the way to an earlier checkpoint, and its flags. */
    buffer_append(&body, (uint8_t[]){0, 0, 0, 0}, 4);
    jfr_put(&body, count);
    put_frame_types(&body);
    for (size_t type = 0; type < COUNT_OF(pools->pools); type++) {
        struct jfr_pool *pool = &pools->pools[type];
        body.failed |= pool->entries.failed;
        if (!pool->keys.count)
            continue; /* the JDK refuses an empty pool */
        jfr_put(&body, type);
        jfr_put(&body, pool->keys.count);
        buffer_append(&body, pool->entries.bytes, pool->entries.size);
        buffer_free(&pool->entries);
        map_free(&pool->keys);
    }
    pools->earlier_stacks += intern_count(&pools->stacks);
    pools->earlier_chunks++;
    intern_free(&pools->stacks);
    jfr_put_event(out, &body);
    buffer_free(&body);
}

size_t jfr_pools_bytes(const struct jfr_pools *pools)
{
    size_t bytes = 0;
    for (size_t type = 0; type < COUNT_OF(pools->pools); type++)
        bytes += pools->pools[type].entries.size;
    return bytes;
}

void jfr_pools_free(struct jfr_pools *pools)
{
    for (size_t type = 0; type < COUNT_OF(pools->pools); type++) {
        buffer_free(&pools->pools[type].entries);
        map_free(&pools->pools[type].keys);
    }
    array_free(&pools->frames);
    intern_free(&pools->texts);
    intern_free(&pools->stacks);
    buffer_free(&pools->scratch);
}
