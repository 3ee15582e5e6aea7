#include "live/browser.h"

#include "model/memory.h"

#include <curses.h>
#include <string.h>

enum {
    ESCAPE = 27,
    DELETE = 127
};

const struct panel *browser_focus(struct browser *browser, const struct snapshot *snapshot,
                                  struct panel_view *view)
{
    const struct panel *panel = &snapshot->panels[browser->panel];
    if (browser->opened_count) {
        /* A frame in any opened table is a method, whose callers come next. */
        const struct panel *source =
            browser->opened_count > 1 ? &snapshot->panels[PANEL_METHODS] : panel;
        const struct row *row = panel_find(source, browser->opened[browser->opened_count - 1].name);
        panel = row ? row->detail : NULL;
    }
    *view = (struct panel_view){0};
    if (panel)
        *view = browser->opened_count
                    ? panel_view(panel, 0, "")
                    : panel_view(panel, browser->sort_columns[browser->panel], browser->filter);
    if (browser->cursor >= view->count)
        browser->cursor = view->count ? view->count - 1 : 0;
    return panel;
}

static void close_row(struct browser *browser)
{
    browser->opened_count--;
    browser->cursor = browser->opened[browser->opened_count].cursor;
    free(browser->opened[browser->opened_count].name);
}

void browser_free(struct browser *browser)
{
    while (browser->opened_count)
        close_row(browser);
}

static void open_row(struct browser *browser, const struct snapshot *snapshot)
{
    struct panel_view view;
    browser_focus(browser, snapshot, &view);
    if (view.count && browser->opened_count < BROWSER_MAX_OPENED) {
        char *name = strdup(view.items[browser->cursor]->name);
        must(name);
        browser->opened[browser->opened_count].name = name;
        browser->opened[browser->opened_count++].cursor = browser->cursor;
        browser->cursor = 0;
    }
    free((void *)view.items);
}

static void choose_panel(struct browser *browser, int panel)
{
    browser_free(browser);
    browser->panel = (enum panel_id)(panel % PANEL_COUNT);
    browser->cursor = 0;
}

static bool erases(int key)
{
    return key == KEY_BACKSPACE || key == DELETE || key == '\b';
}

static void type(struct browser *browser, int key)
{
    size_t size = strlen(browser->filter);
    if (key == '\n' || key == ESCAPE) {
        browser->is_typing = false;
        size = key == ESCAPE ? 0 : size;
    } else if (erases(key)) {
        while (size && (browser->filter[--size] & 0xc0) == 0x80)
            continue;
    } else if (key >= ' ' && key < KEY_MIN && size + 1 < sizeof browser->filter) {
        browser->filter[size++] = (char)key;
    }
    browser->filter[size] = 0;
    browser->cursor = 0;
}

static void move_cursor(struct browser *browser, int key, size_t page_rows)
{
    size_t step = key == KEY_NPAGE || key == KEY_PPAGE ? page_rows
                  : key == KEY_HOME || key == KEY_END  ? INT32_MAX
                                                       : 1;
    if (key == KEY_DOWN || key == 'j' || key == KEY_NPAGE || key == KEY_END)
        browser->cursor += step;
    else if (key == KEY_UP || key == 'k' || key == KEY_PPAGE || key == KEY_HOME)
        browser->cursor -= step < browser->cursor ? step : browser->cursor;
}

void browser_key(struct browser *browser, const struct snapshot *snapshot, int key,
                 size_t page_rows)
{
    size_t *column = &browser->sort_columns[browser->panel];
    if (browser->is_typing) {
        type(browser, key);
    } else if (key == 'q' || !snapshot->header) {
        browser->is_done = key == 'q';
    } else if (key == 'p' || key == ' ') {
        browser->is_paused = !browser->is_paused;
    } else if (key == 's') {
        *column = (*column + 1) % panel_column_count(&snapshot->panels[browser->panel]);
    } else if (key == '/') {
        browser_free(browser);
        browser->is_typing = true;
    } else if (key == '\t' || key == KEY_BTAB) {
        choose_panel(browser, (int)browser->panel + (key == '\t' ? 1 : PANEL_COUNT - 1));
    } else if (key >= '1' && key < '1' + PANEL_COUNT) {
        choose_panel(browser, key - '1');
    } else if (key == '\n' || key == KEY_RIGHT) {
        open_row(browser, snapshot);
    } else if (key == ESCAPE || key == KEY_LEFT || erases(key)) {
        if (browser->opened_count)
            close_row(browser);
        else
            browser->filter[0] = 0;
    } else {
        move_cursor(browser, key, page_rows);
    }
}
