/* Events that the application defines, and the option `custom` that asks for them. */
#pragma once

#include "base/error.h"
#include "schema/event.h"

#define CUSTOM_ALL "*"    /* what a recording without the option asks for */
#define CUSTOM_NONE "off" /* no event may have this name */
#define CUSTOM_UNWANTED INT64_MAX

enum {
    CUSTOM_DURATION,
    CUSTOM_STACK,
    CUSTOM_FIRST_FIELD,
    CUSTOM_MAX_TYPES = 1024,
    CUSTOM_NAME_BYTES = 256
};

struct custom_wish {
    int64_t threshold_ns; /* the least duration, or CUSTOM_UNWANTED */
    bool stack;
};

/* In the agent, every type with the flag EVENT_CUSTOM is the start of one of these. */
struct custom_type {
    struct event_type type;
    uint32_t index;
    struct custom_wish usual; /* as its class declares */
};

/* Of an item of the option: GLOB[:TIME][:stack|:nostack]. */
bool custom_item_check(const char *item, struct error *error);
bool custom_name_check(const char *name, struct error *error);
/* The least that serves every item of the list. */
struct custom_wish custom_wish_of(const char *items, const struct custom_type *type);

/* Whether it has a field named error, failed or threw that is true, or a text that is not empty. */
bool custom_event_failed(const struct event *event);
