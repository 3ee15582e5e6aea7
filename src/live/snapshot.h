/* What the monitor shows of one period. */
#pragma once

#include "live/panel.h"
#include "live/reading.h"
#include "live/roll.h"

enum panel_id {
    PANEL_METHODS,
    PANEL_THREADS,
    PANEL_ALLOCATIONS,
    PANEL_LOCKS,
    PANEL_TRACED,
    PANEL_COUNT
};

struct snapshot {
    char *header; /* lines of plain text; NULL before the first period */
    struct panel panels[PANEL_COUNT];
};

/* Replaces the snapshot with one of the profile, which needs `calls` and `callers_first`. */
void snapshot_take(struct snapshot *snapshot, struct profile *profile,
                   const struct readings *readings, const struct roll *roll);
/* As plain text, with at most `rows` in each table that has any. */
void snapshot_print(const struct snapshot *snapshot, size_t rows, FILE *file);
void snapshot_free(struct snapshot *snapshot);
