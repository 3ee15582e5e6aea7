/* The sampled objects that may still be alive, in bounded memory. Needs the engine's lock. */
#pragma once

#include "base/array.h"
#include "schema/catalog.h"
#include "schema/event.h"

#include <jni.h>

/* Its ids and texts are the catalog's. */
struct tracked_object {
    jweak reference;
    uint64_t bytes, count; /* that it stands for */
    int64_t time_ns;
    const char *class_name;
    uint32_t thread, labels;
    uint32_t gc_count; /* pauses begun before it was allocated */
    bool survived;
    uint32_t depth, frames[];
};

struct tracked_objects {
    struct tracked_object **items;
    size_t count, capacity;
};

extern struct tracked_objects tracked;

bool tracked_is_full(void);
/* Thins out a full table first. Takes over the reference. `event` is a live event. */
void tracked_add(const struct event *event, jweak reference, uint32_t gc_count);
/* Deletes the reference at the next sweep on an attached thread. */
void tracked_discard(jweak reference);
/* Drops the objects that are gone, and marks those that a collection has spared. Every object with
 * a gc_count below `examined_below` is known to have faced one. */
void tracked_sweep(uint32_t examined_below);
/* Brings what the objects refer to from a catalog that is about to end into the engine's. */
void tracked_move(const struct catalog *old);
void tracked_clear(void);

/* When there are too many objects, those that stand for few bytes are kept by lot, and then stand
 * for more. False if this one loses. Needs no lock. */
bool tracked_draw_lot(uint64_t *bytes, uint64_t *count, uint64_t *random);
