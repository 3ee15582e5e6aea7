/* A table of the monitor. It owns its texts, so it can be kept and browsed while events go on. */
#pragma once

#include "base/array.h"
#include "schema/event.h"

#include <stdio.h>

enum {
    PANEL_MAX_COLUMNS = 6
};

struct column {
    const char *title;
    enum field_kind unit; /* FIELD_REAL for a share of 1 */
};

struct panel_type {
    const char *title, *name_title;
    struct column columns[PANEL_MAX_COLUMNS]; /* up to the first without a title */
    bool has_state;                           /* a column of text, before the name */
    bool keeps_order;
    bool names_methods;              /* a name's end matters most */
    const struct panel_type *detail; /* of what a row opens, or NULL */
};

struct row {
    char *name, *state;
    char *note; /* follows the name, or NULL */
    double figures[PANEL_MAX_COLUMNS];
    struct panel *detail; /* belongs to the panel, so that rows can share one */
};

struct panel {
    const struct panel_type *type;
    ARRAY(struct row) rows;
    ARRAY(struct panel *) details;
};

/* The new row, with no figures. Valid until the next is added. */
struct row *panel_add(struct panel *panel, const char *name);
/* The table that a row opens, made when it is first asked for. */
struct panel *panel_detail(struct panel *panel, struct row *row);
/* NULL when there is none. */
const struct row *panel_find(const struct panel *panel, const char *name);
size_t panel_column_count(const struct panel *panel);
void panel_free(struct panel *panel);

struct panel_view {
    const struct row **items;
    size_t count, capacity;
};

/* The rows that hold `filter` in any letter case, by falling figures of a column. Free `items`. */
struct panel_view panel_view(const struct panel *panel, size_t column, const char *filter);
/* Writes an empty line, the heading and the rows. With a `width`, methods are cut from the left. */
void panel_write(const struct panel *panel, struct panel_view view, size_t column, size_t width,
                 FILE *file);
