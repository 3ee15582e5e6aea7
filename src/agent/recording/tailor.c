#include "agent/recording/tailor.h"

#include "base/random.h"
#include "base/time.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

__attribute__((nonnull)) static struct tailored_type *type_named(struct tailor *tailor,
                                                                 const char *name, size_t size)
{
    for (size_t id = 0; id < EVENT_ID_COUNT; id++)
        if (strncmp(event_types[id].name, name, size) == 0 && !event_types[id].name[size])
            return &tailor->types[id];
    return NULL;
}

/* Applies the options that are on, or those that are off, to their events. */
static void apply_options(struct tailor *tailor, bool on)
{
    for (const struct option_type *option = option_types; option->name; option++) {
        if (!option->events || option_is_on(option, tailor->asked) != on)
            continue;
        for (int id = 0; id < EVENT_ID_COUNT; id++) {
            if (!option_has_event(option, event_types[id].name))
                continue;
            tailor->types[id].unwanted = !on;
            if (on && option_is_period(option))
                tailor->types[id].period_option = option;
        }
    }
}

void tailor_init(struct tailor *tailor)
{
    tailor->random = (uint64_t)now_ns();
    apply_options(tailor, false);
    apply_options(tailor, true);
}

void tailor_free(struct tailor *tailor)
{
    array_free(&tailor->frames);
}

static int64_t period_in(const struct tailored_type *type, const struct options *options)
{
    return *(const int64_t *)option_field(type->period_option, options);
}

bool tailor_retune(struct tailor *tailor, const struct options *wished,
                   const struct options *engine)
{
    bool thins = false;
    tailor->cuts_stacks |= engine->depth > wished->depth || engine->kernel != wished->kernel;
    for (size_t id = 0; id < EVENT_ID_COUNT; id++) {
        struct tailored_type *type = &tailor->types[id];
        if (!type->period_option || !(event_types[id].flags & EVENT_SAMPLED))
            continue;
        int64_t period = period_in(type, wished);
        uint64_t thin_to = period > period_in(type, engine) ? (uint64_t)period : 0;
        if (thin_to != type->thin_to)
            memset(type->lanes, 0, sizeof type->lanes);
        type->thin_to = thin_to;
        thins |= thin_to != 0;
    }
    return thins;
}

static void next_period(struct picker *picker, uint64_t period, uint64_t *random)
{
    uint64_t point = random_below(random, period);
    *picker = (struct picker){picker->after_pick + point, period - point};
}

/* False when the sample is dropped. One that is kept stands for whole periods. */
static bool thin(struct tailor *tailor, struct tailored_type *type, const struct event *event,
                 union value *values)
{
    struct picker *picker = &type->lanes[event->thread % TAILOR_LANES];
    uint64_t weight = values[SAMPLE_WEIGHT].number;
    if (weight >= type->thin_to)
        return true;
    if (!picker->after_pick)
        next_period(picker, type->thin_to, &tailor->random);
    uint64_t picked = 0;
    uint64_t left = weight;
    for (; left > picker->until_pick; picked += type->thin_to) {
        left -= picker->until_pick;
        next_period(picker, type->thin_to, &tailor->random);
    }
    picker->until_pick -= left;
    values[SAMPLE_WEIGHT].number = picked;
    int count = picked ? event_field(event->type, "count") : -1;
    if (count > SAMPLE_WEIGHT)
        values[count].number = (uint64_t)(((__uint128_t)values[count].number * picked +
                                           random_below(&tailor->random, weight)) /
                                          weight);
    return picked;
}

static bool is_kind(const struct tailor *tailor, uint32_t frame, enum frame_kind kind)
{
    return catalog_frame(tailor->catalog, frame)->kind == kind;
}

/* `tailor->frames` has room for the result. */
static void cut_stack(struct tailor *tailor, struct stack *stack)
{
    uint32_t depth = (uint32_t)tailor->asked->depth;
    while (!tailor->asked->kernel && stack->depth > 1 &&
           is_kind(tailor, stack->frames[stack->depth - 1], FRAME_KERNEL))
        stack->depth--;
    if (stack->depth <= depth ||
        stack->depth - is_kind(tailor, stack->frames[0], FRAME_MARKER) <= depth)
        return;
    uint32_t *frames = tailor->frames.items + tailor->frames.count;
    frames[0] = catalog_add_symbol(tailor->catalog, FRAME_MARKER, MARKER_TRUNCATED, "");
    if (!frames[0])
        return;
    memcpy(frames + 1, stack->frames + stack->depth - depth, depth * sizeof *frames);
    *stack = (struct stack){frames, depth + 1};
    tailor->frames.count += stack->depth;
}

static void cut_stacks(struct tailor *tailor, const struct event_type *type, union value *values)
{
    size_t total = 1;
    for (uint32_t i = 0; i < type->field_count; i++)
        total += type->fields[i].kind == FIELD_STACK ? values[i].stack.depth : 0;
    tailor->frames.count = 0;
    if (!array_reserve(&tailor->frames, total))
        return;
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].kind == FIELD_STACK)
            cut_stack(tailor, &values[i].stack);
}

/* False when the event is dropped. */
static bool cut_custom(struct tailor *tailor, const struct custom_type *type, union value *values)
{
    struct custom_wish *wish = &tailor->custom[type->index];
    if (!tailor->knows_custom[type->index])
        *wish =
            custom_wish_of(*tailor->asked->custom ? tailor->asked->custom : CUSTOM_ALL "\n", type);
    tailor->knows_custom[type->index] = true;
    if (!wish->stack)
        values[CUSTOM_STACK].stack.depth = 0;
    return values[CUSTOM_DURATION].integer >= wish->threshold_ns;
}

/* Settings and counters that are named EVENT.SOMETHING go with their event. */
static struct tailored_type *owner_of(struct tailor *tailor, const char *name)
{
    return type_named(tailor, name, strcspn(name, "."));
}

/* The recording's own value for a setting, or 0 if it shares the engine's. */
static int64_t own_setting(struct tailor *tailor, const char *name)
{
    const struct tailored_type *type = owner_of(tailor, name);
    if (type && type->period_option && strcmp(name + strcspn(name, "."), ".period") == 0)
        return period_in(type, tailor->asked);
    return strcmp(name, "depth") == 0 ? tailor->asked->depth : 0;
}

__attribute__((nonnull)) void tailor_event(struct tailor *tailor, const struct event *event)
{
    _Static_assert((int)SETTING_NAME == (int)COUNTER_NAME, "both are named by one field");
    size_t id = event_id_of(event);
    struct tailored_type *type = id < EVENT_ID_COUNT ? &tailor->types[id] : NULL;
    const struct tailored_type *owner = id == EVENT_SETTING || id == EVENT_COUNTER
                                            ? owner_of(tailor, event->values[SETTING_NAME].text)
                                            : type;
    if (owner && owner->unwanted)
        return;
    union value values[EVENT_MAX_FIELDS];
    memcpy(values, event->values, event->type->field_count * sizeof *values);
    struct event own = *event;
    own.values = values;
    char number[24];
    int64_t setting = id == EVENT_SETTING ? own_setting(tailor, values[SETTING_NAME].text) : 0;
    if (setting) {
        snprintf(number, sizeof number, "%" PRId64, setting);
        values[SETTING_VALUE].text = number;
    }
    if (type && type->thin_to && !thin(tailor, type, event, values))
        return;
    if (event->type->flags & EVENT_CUSTOM &&
        !cut_custom(tailor, (const struct custom_type *)event->type, values))
        return;
    if (tailor->cuts_stacks)
        cut_stacks(tailor, event->type, values);
    tailor->add(tailor->context, &own);
}
