/* A lane is the events of one type on one thread. Each event is stored as its difference from the
 * one before in its lane, so the encoder and the reader both keep that one. Zeroed is empty. */
#pragma once

#include "base/array.h"
#include "schema/event.h"

struct lane {
    const struct event_type *type;
    uint32_t thread, labels; /* ids in the catalog */
    uint32_t successor;      /* the lane of the event that followed this lane's last one */
    int64_t ticks;           /* in the type's unit of time */
    union value values[];
};

struct lanes {
    ARRAY(struct lane *) all; /* by number - 1 */
    struct lane *last;        /* of the latest event */
    size_t bytes;
};

/* Adds a lane whose numbers are 0 and whose texts and stacks are empty; NULL without memory. */
struct lane *lanes_add(struct lanes *lanes, const struct event_type *type, uint32_t thread);
/* Sets the depth of one of a lane's stacks and keeps its frames. Returns them, or NULL. */
uint32_t *lanes_resize_stack(struct lanes *lanes, struct stack *stack, uint32_t depth);
void lanes_free(struct lanes *lanes);

static inline uint32_t lanes_predict(const struct lanes *lanes)
{
    return lanes->last ? lanes->last->successor : 0;
}

/* Makes the numbered lane the latest. */
static inline struct lane *lanes_enter(struct lanes *lanes, uint32_t number)
{
    if (lanes->last)
        lanes->last->successor = number;
    return lanes->last = lanes->all.items[number - 1];
}

static inline int64_t time_unit_ns(const struct event_type *type)
{
    return type->time_unit_ns ? type->time_unit_ns : 1;
}
