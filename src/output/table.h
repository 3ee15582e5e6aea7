/* Text tables: figures aligned to the right, then a name, which may be of any width. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

#include <stdio.h>

enum {
    TABLE_MAX_COLUMNS = 10
};

/* Zeroed, it is empty. The first row is the heading. */
struct table {
    struct buffer cells; /* each ends with a NUL; a row's name starts with a newline */
    int widths[TABLE_MAX_COLUMNS];
    size_t column;
};

/* ASCII only. */
void table_figure(struct table *table, const char *text);
/* "12.5%" */
void table_share(struct table *table, double part, double whole);
/* Ends the row. The name is escaped. */
void table_name(struct table *table, const char *name);
/* A whole row, from "Self\tTotal\tMethod". */
void table_heading(struct table *table, const char *titles);
/* Writes the table, and empties it. */
void table_write_rows(struct table *table, FILE *file);
/* The same, after an empty line. */
void table_write(struct table *table, FILE *file);
