#include "agent/writer/rings.h"

#include "base/pages.h"
#include "base/time.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    RING_BYTES = 4 << 20, /* of address space: only a backlog takes memory */
    /* A thread may be preempted while it holds a capture, so there are more than CPUs. */
    SPARE_CAPTURES = 126
};

static uint8_t *space;
static size_t space_bytes;

static bool reserve(struct error *error)
{
    struct capture_state *state = &capture_state;
    long cpus = sysconf(_SC_NPROCESSORS_CONF);
    state->cpu_count = cpus > 0 ? (uint32_t)cpus : 1;
    size_t rings = (size_t)state->cpu_count * LANE_COUNT,
           captures = state->cpu_count + SPARE_CAPTURES;
    size_t capture_bytes = CAPTURE_WORDS * sizeof(uint64_t);
    space_bytes = rings * RING_BYTES + captures * capture_bytes;
    space = pages_reserve(space_bytes + rings * sizeof(struct ring) +
                          captures * sizeof(struct capture));
    if (!space)
        return error_set(error, "cannot reserve %zu MB of address space for samples: %s",
                         space_bytes >> 20, strerror(errno));
    state->rings = (struct ring *)(space + space_bytes);
    state->captures = (struct capture *)(state->rings + rings);
    state->capture_count = (uint32_t)captures;
    for (size_t i = 0; i < rings; i++) {
        state->rings[i].bytes = space + i * RING_BYTES;
        state->rings[i].capacity = RING_BYTES;
    }
    for (size_t i = 0; i < captures; i++)
        state->captures[i].words = (uint64_t *)(space + rings * RING_BYTES + i * capture_bytes);
    return true;
}

bool rings_open(struct error *error)
{
    if (!space && !reserve(error))
        return false;
    capture_state.open = true;
    return true;
}

bool rings_close(void)
{
    capture_state.open = false;
    int64_t deadline_ns = now_ns() + SECOND;
    for (uint32_t i = 0; i < capture_state.capture_count; i++) {
        while (capture_state.captures[i].taken) {
            if (now_ns() > deadline_ns)
                return false;
            usleep(100);
        }
    }
    return true;
}

void rings_release(void)
{
    pages_release(space, space_bytes);
}
