/* Writes a JFR file a chunk at a time. Ticks are nanoseconds since the first event. Zeroed, but for
 * the output and the pools' functions, it has written nothing. */
#pragma once

#include "output/format.h"
#include "output/jfr_pools.h"

struct jfr_file {
    struct output *output;
    struct jfr_pools pools;
    ARRAY(const struct event_type *) own_types;
    struct buffer event;  /* the one being made */
    struct buffer events; /* of the open chunk */
    int64_t origin_ns, from_ns, to_ns;
    bool timed, has_chunks;
};

/* Starts an event with its type and its start. Returns where its other fields go. */
struct buffer *jfr_open_event(struct jfr_file *file, uint64_t type, int64_t time_ns);
void jfr_close_event(struct jfr_file *file);

bool jfr_chunk_is_full(const struct jfr_file *file);
/* False when memory has run out, now or earlier. */
bool jfr_write_chunk(struct jfr_file *file, bool last);
void jfr_file_free(struct jfr_file *file);
