/* Where the user of the monitor is, and what each key does. */
#pragma once

#include "live/snapshot.h"

enum {
    BROWSER_MAX_OPENED = 64,
    BROWSER_FILTER_BYTES = 128
};

/* Zeroed, it is at the start. */
struct browser {
    enum panel_id panel;
    size_t sort_columns[PANEL_COUNT];
    size_t cursor;
    /* The names of the rows that were opened, one from another, and where the cursor was. */
    struct {
        char *name;
        size_t cursor;
    } opened[BROWSER_MAX_OPENED];
    size_t opened_count;
    char filter[BROWSER_FILTER_BYTES];
    bool is_typing, is_paused, is_done;
};

/* The table that has the cursor, with its rows in `view`, which the caller frees. NULL if an
 * opened row has nothing in this snapshot. Keeps the cursor on a row. */
const struct panel *browser_focus(struct browser *browser, const struct snapshot *snapshot,
                                  struct panel_view *view);
/* `key` is as curses gives it: text comes a byte at a time. */
void browser_key(struct browser *browser, const struct snapshot *snapshot, int key,
                 size_t page_rows);
void browser_free(struct browser *browser);
