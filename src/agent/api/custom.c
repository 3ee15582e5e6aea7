#include "agent/api/custom.h"

#include "agent/api/custom_records.h"
#include "agent/jvm/jvm.h"
#include "agent/source/ticks.h"
#include "agent/writer/deliver.h"
#include "reader/type_table.h"

#include <pthread.h>
#include <string.h>

struct listener {
    jweak agent;
    jfieldID events_on;
};

struct custom_demand custom_demands[CUSTOM_MAX_TYPES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct custom_type types[CUSTOM_MAX_TYPES];
static _Atomic uint32_t type_count;
static struct type_table table;
static char wanted_items[OPTION_TEXT_BYTES];
static ARRAY(struct listener) listeners; /* one for each class loader that has the jar */

static void apply_wish(const struct custom_type *type)
{
    struct custom_wish wish = custom_wish_of(wanted_items, type);
    custom_demands[type->index].stack = wish.stack;
    custom_demands[type->index].threshold_ns = wish.threshold_ns;
}

/* Forgets those that have been unloaded. */
static void inform_listeners(JNIEnv *env)
{
    bool on = *wanted_items && strcmp(wanted_items, CUSTOM_NONE "\n") != 0;
    size_t kept = 0;
    for (size_t i = 0; i < listeners.count; i++) {
        struct listener listener = listeners.items[i];
        jclass agent = (*env)->NewLocalRef(env, listener.agent);
        if (!agent) {
            (*env)->DeleteWeakGlobalRef(env, listener.agent);
            continue;
        }
        (*env)->SetStaticBooleanField(env, agent, listener.events_on, on);
        (*env)->DeleteLocalRef(env, agent);
        listeners.items[kept++] = listener;
    }
    listeners.count = kept;
}

void custom_inform(JNIEnv *env, jclass agent)
{
    jfieldID events_on = (*env)->GetStaticFieldID(env, agent, "eventsOn", "Z");
    jweak reference = events_on ? (*env)->NewWeakGlobalRef(env, agent) : NULL;
    pthread_mutex_lock(&lock);
    if (reference && array_push(&listeners, (struct listener){reference, events_on}))
        inform_listeners(env);
    pthread_mutex_unlock(&lock);
}

static bool is_same(const struct custom_type *known, const struct event_type *kept,
                    struct custom_wish usual)
{
    const struct event_type *type = &known->type;
    return type->name == kept->name && type->label == kept->label &&
           type->category == kept->category && type->description == kept->description &&
           type->fields == kept->fields && known->usual.threshold_ns == usual.threshold_ns &&
           known->usual.stack == usual.stack;
}

static int add_type(const struct event_type *type, struct custom_wish usual, struct error *error)
{
    const struct event_type *kept =
        type_count < CUSTOM_MAX_TYPES ? type_table_add(&table, type) : NULL;
    if (!kept) {
        error_set(error, "at most %d kinds of event can be defined", CUSTOM_MAX_TYPES);
        return -1;
    }
    for (uint32_t index = 0; index < type_count; index++)
        if (is_same(&types[index], kept, usual))
            return (int)index;
    types[type_count] = (struct custom_type){*kept, type_count, usual};
    apply_wish(&types[type_count]);
    return (int)type_count++;
}

int custom_define(const struct event_type *type, struct custom_wish usual, struct error *error)
{
    if (!custom_name_check(type->name, error))
        return -1;
    ticks_calibrate();
    pthread_mutex_lock(&lock);
    int index = add_type(type, usual, error);
    pthread_mutex_unlock(&lock);
    return index;
}

const struct event_type *custom_type_at(uint32_t index)
{
    return index < type_count ? &types[index].type : NULL;
}

static bool is_in_jar(uint32_t frame)
{
    const struct catalog *catalog = engine_catalog();
    const char *holder = catalog_method(catalog, catalog_frame(catalog, frame)->method)->holder;
    return strcmp(holder, "sampler.CustomType") == 0 || strcmp(holder, "sampler.Event") == 0;
}

/* The jar's frames may be inlined, so only now can they be told from the application's. */
static bool take(const struct event *event, uint32_t gc_count)
{
    (void)gc_count;
    if (!(event->type->flags & EVENT_CUSTOM) || !event->values[CUSTOM_STACK].stack.depth)
        return false;
    union value values[EVENT_MAX_FIELDS];
    memcpy(values, event->values, event->type->field_count * sizeof *values);
    struct stack *stack = &values[CUSTOM_STACK].stack;
    while (stack->depth && is_in_jar(stack->frames[stack->depth - 1]))
        stack->depth--;
    struct event trimmed = *event;
    trimmed.values = values;
    deliver(&trimmed);
    return true;
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    if (!*wanted_items) {
        /* Threads that were in a commit when the engine last stopped have finished it since. */
        engine_lock();
        custom_records_discard();
        engine_unlock();
    }
    pthread_mutex_lock(&lock);
    memcpy(wanted_items, wanted->custom, sizeof wanted_items);
    for (uint32_t index = 0; index < type_count; index++)
        apply_wish(&types[index]);
    if (listeners.count)
        inform_listeners(env);
    pthread_mutex_unlock(&lock);
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    (void)time_ns, (void)kind;
    if (type_count)
        ticks_calibrate();
    return POLL_NO_HURRY;
}

const struct source custom_source = {
    .configure = configure, .drain = custom_records_drain, .poll = poll, .takes = take};
