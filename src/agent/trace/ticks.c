#include "agent/trace/ticks.h"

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

void ticks_calibrate(void)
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
