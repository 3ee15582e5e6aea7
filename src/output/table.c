#include "output/table.h"

#include "model/memory.h"
#include "output/text.h"

#include <string.h>

static void add_figure(struct table *table, const char *text, size_t size)
{
    int *width = &table->widths[table->column++];
    if (*width < (int)size)
        *width = (int)size;
    buffer_append(&table->cells, text, size);
    buffer_byte(&table->cells, 0);
}

void table_figure(struct table *table, const char *text)
{
    add_figure(table, text, strlen(text));
}

void table_share(struct table *table, double part, double whole)
{
    char text[32];
    snprintf(text, sizeof text, "%.1f%%", whole > 0 ? 100 * part / whole : 0);
    table_figure(table, text);
}

void table_name(struct table *table, const char *name)
{
    buffer_byte(&table->cells, '\n');
    text_plain(&table->cells, name);
    buffer_byte(&table->cells, 0);
    table->column = 0;
}

void table_heading(struct table *table, const char *titles)
{
    for (const char *tab; (tab = strchr(titles, '\t')); titles = tab + 1)
        add_figure(table, titles, (size_t)(tab - titles));
    table_name(table, titles);
}

void table_write(struct table *table, FILE *file)
{
    fputc('\n', file);
    table_write_rows(table, file);
}

void table_write_rows(struct table *table, FILE *file)
{
    must(!table->cells.failed);
    size_t column = 0;
    for (size_t at = 0; at < table->cells.size;) {
        const char *cell = (const char *)table->cells.bytes + at;
        at += strlen(cell) + 1;
        if (*cell == '\n') {
            fprintf(file, "  %s\n", cell + 1);
            column = 0;
        } else {
            fprintf(file, "  %*s", table->widths[column++], cell);
        }
    }
    buffer_free(&table->cells);
    *table = (struct table){0};
}
