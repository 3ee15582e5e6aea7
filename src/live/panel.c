#include "live/panel.h"

#include "model/memory.h"
#include "output/table.h"
#include "output/text.h"

#include <string.h>

enum {
    FIGURE_WIDTH = 9, /* the same in every period, so that columns stand still */
    STATE_WIDTH = 11,
    LEAST_NAME_BYTES = 16
};

struct row *panel_add(struct panel *panel, const char *name)
{
    struct row row = {.name = strdup(name)};
    must(row.name && array_push(&panel->rows, row));
    return &panel->rows.items[panel->rows.count - 1];
}

struct panel *panel_detail(struct panel *panel, struct row *row)
{
    if (!row->detail) {
        row->detail = allocate(1, sizeof *row->detail);
        row->detail->type = panel->type->detail;
        must(array_push(&panel->details, row->detail));
    }
    return row->detail;
}

const struct row *panel_find(const struct panel *panel, const char *name)
{
    for (size_t i = 0; i < panel->rows.count; i++)
        if (strcmp(panel->rows.items[i].name, name) == 0)
            return &panel->rows.items[i];
    return NULL;
}

size_t panel_column_count(const struct panel *panel)
{
    size_t count = 0;
    while (count < PANEL_MAX_COLUMNS && panel->type->columns[count].title)
        count++;
    return count;
}

void panel_free(struct panel *panel)
{
    for (size_t i = 0; i < panel->rows.count; i++) {
        struct row *row = &panel->rows.items[i];
        free(row->name);
        free(row->state);
        free(row->note);
    }
    for (size_t i = 0; i < panel->details.count; i++) {
        panel_free(panel->details.items[i]);
        free(panel->details.items[i]);
    }
    array_free(&panel->rows);
    free((void *)panel->details.items);
    *panel = (struct panel){.type = panel->type};
}

static int compare_rows(const void *left_row, const void *right_row, void *column)
{
    const struct row *left = *(const struct row *const *)left_row;
    const struct row *right = *(const struct row *const *)right_row;
    int order = ORDER(right->figures[*(size_t *)column], left->figures[*(size_t *)column]);
    for (size_t i = 0; i < PANEL_MAX_COLUMNS && !order; i++)
        order = ORDER(right->figures[i], left->figures[i]);
    return order ? order : strverscmp(left->name, right->name);
}

struct panel_view panel_view(const struct panel *panel, size_t column, const char *filter)
{
    struct panel_view view = {0};
    for (size_t i = 0; i < panel->rows.count; i++) {
        const struct row *row = &panel->rows.items[i];
        if (strcasestr(row->name, filter) || (row->note && strcasestr(row->note, filter)) ||
            (row->state && strcasestr(row->state, filter)))
            must(array_push(&view, row));
    }
    if (view.count && !panel->type->keeps_order)
        qsort_r((void *)view.items, view.count, sizeof(const struct row *), compare_rows, &column);
    return view;
}

static void add_cell(struct table *table, const char *text, int width, bool is_marked)
{
    struct buffer cell = {0};
    text_plain(&cell, text);
    buffer_text(&cell, is_marked ? "*" : "");
    table->widths[table->column] =
        table->widths[table->column] > width ? table->widths[table->column] : width;
    table_figure(table, buffer_string(&cell));
    buffer_free(&cell);
}

/* No character is wider in columns than it is long in bytes. */
static void add_name(struct table *table, const struct row *row, size_t room)
{
    struct buffer name = {0};
    const char *text = row->name;
    size_t size = strlen(text);
    if (size > room) {
        for (text += size - room + 1; (*text & 0xc0) == 0x80;)
            text++;
        buffer_text(&name, "…");
    }
    buffer_printf(&name, "%s%s%s", text, row->note ? "  " : "", row->note ? row->note : "");
    table_name(table, buffer_string(&name));
    buffer_free(&name);
}

void panel_write(const struct panel *panel, struct panel_view view, size_t column, size_t width,
                 FILE *file)
{
    const struct panel_type *type = panel->type;
    size_t columns = panel_column_count(panel), used = 2 + columns * (2 + FIGURE_WIDTH);
    size_t room = !width || !type->names_methods    ? SIZE_MAX
                  : width > used + LEAST_NAME_BYTES ? width - used
                                                    : LEAST_NAME_BYTES;
    struct table table = {0};
    for (size_t i = 0; i < columns; i++)
        add_cell(&table, type->columns[i].title, FIGURE_WIDTH, width && columns > 1 && i == column);
    if (type->has_state)
        add_cell(&table, "State", STATE_WIDTH, false);
    table_name(&table, type->name_title);
    for (size_t at = 0; at < view.count; at++) {
        const struct row *row = view.items[at];
        for (size_t i = 0; i < columns; i++) {
            if (type->columns[i].unit == FIELD_REAL)
                table_share(&table, row->figures[i], 1);
            else
                table_figure(&table, amount_of(row->figures[i], type->columns[i].unit).text);
        }
        if (type->has_state)
            add_cell(&table, row->state ? row->state : "", STATE_WIDTH, false);
        add_name(&table, row, room);
    }
    table_write(&table, file);
}
