#include "live/screen.h"

#include "model/memory.h"
#include "output/text.h"

#include <curses.h>
#include <string.h>

enum {
    HEADER_FIGURE_LINES = 3,
    LINES_PER_WRAP = 12,
    TABLE_HEAD_LINES = 2,
    LEAST_FOCUS_ROWS = 6,
    MAX_SIDE_ROWS = 6,
    ESCAPE_DELAY_MS = 25
};

static SCREEN *terminal;
static int next_line;

bool screen_open(struct error *error)
{
    terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return error_set(
            error, "this terminal is unknown. Set TERM, or pipe the output to get plain text.");
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    return true;
}

void screen_close(void)
{
    endwin();
    delscreen(terminal);
}

bool screen_take_keys(struct browser *browser, const struct snapshot *snapshot)
{
    bool any = false;
    for (int key; (key = getch()) != ERR; any = true)
        if (key != KEY_RESIZE)
            browser_key(browser, snapshot, key, (size_t)LINES / 2);
    return any;
}

/* What is too long wraps, and is then wiped by the lines that follow. */
static void put_line(const char *text, int size, attr_t look)
{
    if (next_line >= LINES)
        return;
    move(next_line, 0);
    clrtobot();
    addnstr(text, size);
    mvchgat(next_line, 0, -1, look, 0, NULL);
    if (++next_line < LINES) {
        move(next_line, 0);
        clrtobot();
    }
}

/* Draws a table's rows around `cursor`, which is SIZE_MAX for a table without it. */
static void put_table(const struct panel *panel, struct panel_view view, size_t column, size_t rows,
                      size_t cursor)
{
    size_t first = cursor != SIZE_MAX && cursor >= rows ? cursor - rows + 1 : 0;
    view.items += first;
    view.count = view.count - first < rows ? view.count - first : rows;
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    must(file);
    panel_write(panel, view, column, (size_t)COLS, file);
    must(fclose(file) == 0);
    size_t line = 0;
    for (const char *at = text, *end; (end = strchr(at, '\n')); at = end + 1, line++) {
        bool is_cursor = line >= TABLE_HEAD_LINES && line - TABLE_HEAD_LINES + first == cursor;
        put_line(at, (int)(end - at),
                 line == 1   ? A_BOLD | (cursor != SIZE_MAX ? A_UNDERLINE : 0)
                 : is_cursor ? A_REVERSE
                             : A_NORMAL);
    }
    free(text);
}

static int rows_left(void)
{
    return LINES - 1 - next_line - TABLE_HEAD_LINES;
}

static void put_opened(struct browser *browser, const struct snapshot *snapshot)
{
    struct panel_view view;
    const struct panel *panel = browser_focus(browser, snapshot, &view);
    struct buffer title = {0};
    buffer_printf(&title, "%s: ", panel ? panel->type->title : "Nothing in this period");
    text_plain(&title, browser->opened[browser->opened_count - 1].name);
    put_line("", -1, A_NORMAL);
    put_line(buffer_string(&title), -1, A_BOLD);
    if (panel && rows_left() > 0)
        put_table(panel, view, 0, (size_t)rows_left(), browser->cursor);
    buffer_free(&title);
    free((void *)view.items);
}

/* The other tables get a few rows each where there is room, and the chosen one the rest. */
static void put_panels(struct browser *browser, const struct snapshot *snapshot)
{
    struct panel_view views[PANEL_COUNT];
    int rows[PANEL_COUNT] = {0}, others = 0, left = rows_left();
    for (int id = 0; id < PANEL_COUNT; id++) {
        if (id == (int)browser->panel)
            browser_focus(browser, snapshot, &views[id]);
        else
            views[id] =
                panel_view(&snapshot->panels[id], browser->sort_columns[id], browser->filter);
        others += id != (int)browser->panel && views[id].count;
    }
    int fair = (left - others * TABLE_HEAD_LINES) / (others + 2);
    fair = fair < 2 ? 2 : fair > MAX_SIDE_ROWS ? MAX_SIDE_ROWS : fair;
    for (int id = 0; id < PANEL_COUNT; id++) {
        int wanted = views[id].count < (size_t)fair ? (int)views[id].count : fair;
        if (id != (int)browser->panel && wanted &&
            left - wanted - TABLE_HEAD_LINES >= LEAST_FOCUS_ROWS)
            left -= (rows[id] = wanted) + TABLE_HEAD_LINES;
    }
    rows[browser->panel] = left;
    for (int id = 0; id < PANEL_COUNT; id++) {
        if (rows[id] > 0)
            put_table(&snapshot->panels[id], views[id], browser->sort_columns[id], (size_t)rows[id],
                      id == (int)browser->panel ? browser->cursor : SIZE_MAX);
        free((void *)views[id].items);
    }
}

/* A warning ends with its remedy, so it may wrap. */
static void put_warning(const char *text, int size)
{
    int most_lines = next_line + 1 + LINES / LINES_PER_WRAP;
    if (next_line >= LINES)
        return;
    mvaddnstr(next_line, 0, text, size);
    next_line = getcury(stdscr) < most_lines ? getcury(stdscr) + 1 : most_lines;
    if (move(next_line, 0) == OK)
        clrtobot();
}

/* Of the warnings after the figures there is room for the last, which is about losses if any. */
static void put_header(const char *text)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        if (next_line < HEADER_FIGURE_LINES && next_line < LINES)
            put_line(text, (int)(end - text), next_line ? A_NORMAL : A_BOLD);
        else if (!end[1])
            put_warning(text, (int)(end - text));
}

static void put_tabs(const struct browser *browser, const struct snapshot *snapshot)
{
    move(next_line++, 0);
    for (int id = 0; id < PANEL_COUNT && next_line < LINES; id++) {
        attrset(id == (int)browser->panel ? A_REVERSE : A_NORMAL);
        printw(" %d %s ", id + 1, snapshot->panels[id].type->title);
    }
    attrset(A_NORMAL);
}

static void put_footer(const struct browser *browser)
{
    struct buffer text = {0};
    buffer_text(&text, browser->is_paused ? " PAUSED " : "");
    if (browser->is_typing || *browser->filter)
        buffer_printf(&text, " Filter: %s%s ", browser->filter, browser->is_typing ? "_" : "");
    buffer_text(&text, browser->is_typing
                           ? " Enter keep  Esc clear"
                           : " Tab table  Enter open  Esc back  s sort  / filter  p pause  q quit");
    next_line = LINES - 1;
    put_line(buffer_string(&text), -1, A_REVERSE);
    buffer_free(&text);
}

void screen_draw(struct browser *browser, const struct snapshot *snapshot)
{
    erase();
    next_line = 0;
    put_header(snapshot->header ? snapshot->header : "Waiting for the first samples...\n");
    if (snapshot->header) {
        put_tabs(browser, snapshot);
        if (browser->opened_count)
            put_opened(browser, snapshot);
        else
            put_panels(browser, snapshot);
    }
    put_footer(browser);
    refresh();
}
