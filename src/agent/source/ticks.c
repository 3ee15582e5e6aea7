#include "agent/source/ticks.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

bool ticks_are_cycles;
_Atomic uint64_t tick_scale;

struct reading {
    int64_t ticks, time_ns;
};

static bool kernel_uses_cycles(void)
{
    char name[8] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    bool uses = file && fgets(name, sizeof name, file) && strcmp(name, "tsc\n") == 0;
    if (file)
        fclose(file);
    return uses;
}

/* The tightest of a few tries, since any one may be interrupted. */
static struct reading read_both(void)
{
    struct reading best = {0};
    int64_t best_gap = INT64_MAX;
    for (int i = 0; i < 5; i++) {
        int64_t before = ticks_now(), time_ns = now_ns(), gap = ticks_now() - before;
        if (gap < best_gap) {
            best_gap = gap;
            best = (struct reading){before + gap / 2, time_ns};
        }
    }
    return best;
}

static void calibrate(void)
{
    static struct reading last;
    if (!last.time_ns) {
        ticks_are_cycles = kernel_uses_cycles();
        tick_scale = UINT64_C(1) << 32;
        last = read_both();
        while (ticks_are_cycles && now_ns() < last.time_ns + MILLISECOND)
            nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    }
    struct reading now = read_both();
    if (!ticks_are_cycles || now.time_ns - last.time_ns < MILLISECOND || now.ticks <= last.ticks)
        return;
    /* Over one period only, so that a suspended machine spoils no later one. */
    tick_scale = (uint64_t)(((__uint128_t)(now.time_ns - last.time_ns) << 32) /
                            (uint64_t)(now.ticks - last.ticks));
    last = now;
}

void ticks_calibrate(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    calibrate();
    pthread_mutex_unlock(&lock);
}

int64_t ticks_time_ns(void)
{
    enum {
        FRESH_TICKS = 1 << 20 /* too few for an error in the scale to show */
    };
    static _Thread_local struct reading anchor __attribute__((tls_model("initial-exec")));
    int64_t ticks = ticks_now();
    if (!ticks_are_cycles)
        return ticks;
    if ((uint64_t)(ticks - anchor.ticks) < FRESH_TICKS)
        return anchor.time_ns + (int64_t)ticks_to_ns(ticks - anchor.ticks);
    /* An interruption between two readings would shift all later times, so it voids the anchor. */
    int64_t time_ns = now_ns(), after = ticks_now();
    anchor = (struct reading){after - ticks < 1000 ? after : 0, time_ns};
    return time_ns;
}
