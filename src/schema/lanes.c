#include "schema/lanes.h"

enum {
    STACK_STEP_FRAMES = 16
};

struct lane *lanes_add(struct lanes *lanes, const struct event_type *type, uint32_t thread)
{
    size_t size = sizeof(struct lane) + type->field_count * sizeof(union value);
    struct lane *lane = calloc(1, size);
    if (!lane || !array_push(&lanes->all, lane)) {
        free(lane);
        return NULL;
    }
    lanes->bytes += size + sizeof(void *);
    lane->type = type;
    lane->thread = thread;
    const struct lane *last = lanes->last;
    if (last)
        lane->ticks = (int64_t)((uint64_t)last->ticks * (uint64_t)time_unit_ns(last->type)) /
                      time_unit_ns(type);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].kind == FIELD_TEXT)
            lane->values[i].text = "";
    return lane;
}

/* The word before a stack's frames holds their capacity. */
static uint32_t *allocation_of(const struct stack *stack)
{
    return stack->frames ? (uint32_t *)stack->frames - 1 : NULL;
}

uint32_t *lanes_resize_stack(struct lanes *lanes, struct stack *stack, uint32_t depth)
{
    uint32_t *words = allocation_of(stack);
    uint32_t capacity = words ? words[0] : 0;
    if (!words || depth > capacity) {
        uint32_t grown = depth + depth / 4 + STACK_STEP_FRAMES;
        words = realloc(words, ((size_t)grown + 1) * sizeof *words);
        if (!words)
            return NULL;
        words[0] = grown;
        lanes->bytes += (grown - capacity) * sizeof *words;
    }
    *stack = (struct stack){words + 1, depth};
    return words + 1;
}

void lanes_free(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->all.count; i++) {
        struct lane *lane = lanes->all.items[i];
        for (uint32_t field = 0; field < lane->type->field_count; field++)
            if (lane->type->fields[field].kind == FIELD_STACK)
                free(allocation_of(&lane->values[field].stack));
        free(lane);
    }
    free((void *)lanes->all.items);
    *lanes = (struct lanes){0};
}
