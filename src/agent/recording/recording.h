/* One recording: its share of the engine's events, cut into blocks, segments and files for its
 * sink. Between recording_begin and recording_end, every call needs the engine's lock. */
#pragma once

#include "agent/recording/budget.h"
#include "agent/recording/tailor.h"
#include "agent/sink/sink.h"

struct recording {
    struct recording *next;
    uint32_t id;
    bool lasting; /* outlives the command that began it; a subscriber's does not */
    struct options options;
    struct sink *sink;
    struct encoder *encoder;
    struct budget budget;
    struct buffer block;
    int64_t start_ns, file_start_ns, segment_start_ns, block_start_ns; /* since the epoch */
    uint64_t bytes, file_bytes, segment_bytes, samples;
    bool begun, thins;
    bool described;                    /* the open segment has its header events */
    bool paused;                       /* until the sink has caught up */
    const char *loss;                  /* a notice for the next segment */
    uint64_t lost[EVENT_ID_COUNT + 1]; /* and its counters */
    uint64_t all_lost;
    struct tailor tailor;
    /* If set, comes before the tailor: see trace_select. */
    void (*select)(const struct options *asked, const struct event *event,
                   void (*add)(void *context, const struct event *event), void *context);
};

/* From now on, new recordings trace what sampler.jar's annotation marks, unless they decline. */
void recordings_trace_annotated(void);

/* Takes over the caller's hold on the sink. NULL without memory. */
struct recording *recording_new(const struct options *options, struct sink *sink);
/* Closes the sink too. */
void recording_free(struct recording *recording);

void recording_begin(struct recording *recording);
void recording_end(struct recording *recording);

void recording_event(struct recording *recording, const struct event *event);
/* Flushes and rotates if it is time, and returns how soon it wants the next call. */
int64_t recording_round(struct recording *recording, int64_t now_ns);
/* Hands the open block to the sink. */
void recording_flush(struct recording *recording, int64_t now_ns, enum parcel_end end);

/* What the recording wants of the engine at present. */
void recording_wish(const struct recording *recording, struct options *wished);
/* True when its budget has changed that wish. */
bool recording_review_budget(struct recording *recording, int64_t now_ns);
/* Tells it what the engine runs with. */
void recording_retune(struct recording *recording, const struct options *engine);
