/* What outputs show as one frame. Overloads, tiers and bytecode positions of a method are one
 * function; native symbols are demangled. Ids start at 1, and names are valid UTF-8 that may hold
 * any character but NUL. Equal names have equal addresses. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "schema/catalog.h"

/* These continue enum frame_kind. */
enum {
    FUNCTION_THREAD = FRAME_KIND_COUNT, /* the root that --threads adds */
    FUNCTION_CLASS,                     /* the leaf that names an allocated or locked class */
    FUNCTION_KIND_COUNT
};

struct function {
    const char *name;   /* "java.util.HashMap.get", "Monitor::wait", "[truncated]" */
    const char *file;   /* "HashMap.java", "libjvm.so" or "" */
    uint32_t line;      /* 0 unless lines are kept apart */
    uint32_t kind;      /* FRAME_JAVA for Java code, unless tiers are kept apart */
    uint32_t class_at;  /* name + class_at is "HashMap.get" */
    uint32_t method_at; /* name + method_at is "get"; both are 0 for all but Java methods */
};

struct named_method {
    uint32_t function, name; /* ids */
};

struct naming {
    bool split_lines; /* a function for each line */
    bool show_lines;  /* and ":LINE" ends its name */
    bool split_tiers; /* a function for each tier, whose kind is that of its frames */
    bool stable;      /* without the numbers that tell one run's generated classes from another's */
};

struct frame_name {
    uint32_t function : 28;
    uint32_t kind : 4; /* the frame's own */
};

struct functions {
    const struct catalog *catalog;
    struct naming naming;
    ARRAY(struct function) list; /* by id; item 0 is unused */
    struct intern names;
    struct map ids;     /* by a name's id, a line and a kind */
    struct buffer name; /* scratch */
    ARRAY(struct frame_name) by_frame;
    ARRAY(struct named_method) by_method;
};

/* Finds or adds; the name is copied. */
uint32_t functions_add(struct functions *functions, struct function function);
uint32_t functions_add_class(struct functions *functions, const char *name);
struct frame_name functions_name_frame(struct functions *functions, uint32_t frame);
/* Puts ids in the order of their names. */
void functions_sort(const struct functions *functions, uint32_t *ids, size_t count);
void functions_free(struct functions *functions);

/* The function that one of the catalog's frames belongs to. */
static inline struct frame_name name_of_frame(struct functions *functions, uint32_t frame)
{
    if (frame < functions->by_frame.count && functions->by_frame.items[frame].function)
        return functions->by_frame.items[frame];
    return functions_name_frame(functions, frame);
}

static inline uint32_t function_of_frame(struct functions *functions, uint32_t frame)
{
    return name_of_frame(functions, frame).function;
}

static inline const struct function *function_at(const struct functions *functions, uint32_t id)
{
    return &functions->list.items[id];
}
