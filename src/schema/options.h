/* What a recording asks for. One table feeds the agent's parser, the tool's flags, its help and
 * the manual page: a new option is a field here and an entry in option_types.c. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/quantity.h"

enum {
    OPTION_TEXT_BYTES = 4096, /* a path, or all the items of a list */
    OPTIONS_MAX_BYTES = 32768 /* a whole option string */
};

enum walker_choice {
    WALKER_AUTO,
    WALKER_AGCT
};

/* At most one of the two is set. */
struct limit {
    int64_t time_ns, bytes;
};

/* Holds no pointer, so it may be copied. An amount is 0 when its option is off. */
struct options {
    int64_t interval_ns; /* 0 for no CPU samples */
    int64_t depth;
    enum walker_choice walker;
    bool kernel;
    int64_t wall_ns, lock_ns;
    int64_t alloc_bytes;
    bool live;
    char trace[OPTION_TEXT_BYTES];
    int64_t follow;
    bool traced;
    char custom[OPTION_TEXT_BYTES]; /* empty for CUSTOM_ALL */
    int64_t periodic_ns;
    char file[OPTION_TEXT_BYTES];
    int64_t duration_ns, window_ns, flush_ns;
    struct limit rotate, keep;
    int64_t budget_ppm;
    bool idle;
};

enum option_kind {
    OPTION_FLAG,    /* bool */
    OPTION_COUNT,   /* int64_t */
    OPTION_TIME,    /* int64_t */
    OPTION_SIZE,    /* int64_t */
    OPTION_PERCENT, /* int64_t */
    OPTION_LIMIT,   /* struct limit */
    OPTION_CHOICE,  /* an enum: the position of the value among those in `argument`, "a|b" */
    OPTION_PATH,    /* char[OPTION_TEXT_BYTES] */
    OPTION_LIST     /* char[OPTION_TEXT_BYTES]: may repeat; each item is ended by a newline */
};

struct option_type {
    const char *name;
    enum option_kind kind;
    size_t offset;        /* in struct options */
    const char *argument; /* as help shows it; NULL for a flag */
    const char *help;
    const char *fallback; /* the default; NULL for off */
    const char *bare;     /* the value when the name stands alone; NULL if one is needed */
    int64_t least, most;  /* bounds of an amount; `most` is 0 for none */
    /* The events that only recordings with this option get, separated by spaces. For a time or a
     * size, the option is their period: finer samples are thinned to it, and `budget` stretches it.
     */
    const char *events;
    bool (*check)(const char *value, struct error *error); /* of a path, or of a list's item */
    char letter;                                           /* of the tool's short flag */
    bool required;                                         /* cannot be `off` */
    bool lasting; /* means nothing to a client that reads events as they come */
};

/* Ends with an entry that has no name. */
extern const struct option_type option_types[];

static inline void *option_field(const struct option_type *type, const struct options *options)
{
    return (char *)options + type->offset;
}

static inline bool option_is_period(const struct option_type *type)
{
    return type->events && (type->kind == OPTION_TIME || type->kind == OPTION_SIZE);
}

static inline enum quantity_kind option_quantity(const struct option_type *type)
{
    switch (type->kind) {
    case OPTION_TIME:
        return QUANTITY_TIME;
    case OPTION_SIZE:
        return QUANTITY_SIZE;
    case OPTION_PERCENT:
        return QUANTITY_PERCENT;
    default:
        return QUANTITY_COUNT;
    }
}

/* Adds an item unless it is there. False when the list is full. */
bool option_list_add(char *list, const char *item, size_t size);
/* Whether the event is among the option's `events`. */
bool option_has_event(const struct option_type *type, const char *event);
bool option_is_on(const struct option_type *type, const struct options *options);
/* `value` is NULL when the name stands alone. */
bool option_set(const struct option_type *type, struct options *options, const char *value,
                struct error *error);

static inline bool options_rotate(const struct options *options)
{
    return options->rotate.time_ns || options->rotate.bytes;
}

void options_init(struct options *options);
/* The defaults, changed by "name=value,name". A backslash keeps a comma or a backslash as text. */
bool options_parse(struct options *options, const char *text, struct error *error);
/* Refuses a name that promises another format than a recording. */
bool options_check_recording_name(const char *path, struct error *error);
/* Refuses options that contradict each other. options_parse does this itself. */
bool options_check(const struct options *options, struct error *error);
bool options_equal(const struct options *left, const struct options *right);
/* Appends what differs from the defaults, as options_parse reads it. */
void options_format(const struct options *options, struct buffer *out);
/* Makes `finest`, which starts zeroed, serve `wanted` too: the shorter time, the smaller size or
 * share, the larger count, the later choice, every flag and every item. */
void options_merge(struct options *finest, const struct options *wanted);
