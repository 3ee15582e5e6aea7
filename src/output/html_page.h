/* Writes a page: its code, then tables of numbers, then one JSON object with everything else.
 * page/profile.js reads them. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"

#include <jansson.h>
#include <stdio.h>

enum {
    TABLE_MAX_COLUMNS = 8
};

/* A JSON array that tables refer to by position, with each distinct item once. Item 0 is "none". */
struct page_list {
    struct intern keys;
    json_t *items; /* belongs to the page's `data` */
};

struct page {
    FILE *file;
    struct buffer text;
    json_t *data;
    struct page_list methods, threads, labels, texts;

    int64_t last_row[TABLE_MAX_COLUMNS];
};

void page_begin(struct page *page, FILE *file);
/* Writes `data`, and frees everything. */
void page_end(struct page *page);

/* These take over the value, and end the command if memory ran out in making it. */
void page_set(json_t *object, const char *key, json_t *value);
void page_append(json_t *array, json_t *value);

/* A table is called NAME, or PREFIX-NAME. All its rows have the same length. */
void page_table_begin(struct page *page, const char *prefix, const char *name);
void page_table_number(struct page *page, uint64_t number);
void page_table_row(struct page *page, const int64_t *numbers, size_t count);
#define page_table_add(page, ...)                                                                  \
    page_table_row(page, (const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__})))
void page_table_end(struct page *page);

/* Positions in the page's lists. */
uint32_t page_text(struct page *page, const char *text);
uint32_t page_thread(struct page *page, const struct catalog *catalog, uint32_t thread);
uint32_t page_labels(struct page *page, const struct catalog *catalog, uint32_t labels);

/* The table "frames", with a row for each function. Functions of one name are one method. */
void page_write_functions(struct page *page, const struct functions *functions);

/* Tables hold times in microseconds since the profile's start. */
static inline int64_t page_time(const struct profile *profile, int64_t time_ns)
{
    return (time_ns - profile->start_ns) / 1000;
}
